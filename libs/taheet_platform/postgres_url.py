"""A PostgreSQL URL as a provider prints it, read as libpq would. An option that cannot be kept is refused."""

import ssl
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

from taheet_platform.sockets import GIVE_UP

CONNECT_SECONDS = 5

#: asyncpg reads these as libpq does.
_PASSED_ON = {
    *("host", "port", "dbname", "database", "user", "password", "passfile", "service", "options"),
    *("sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword", "sslcrl", "sslnegotiation"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version", "target_session_attrs", "krbsrvname", "gsslib"),
}
#: With these values, an option asks for what happens anyway.
_ALREADY_SO = {
    "channel_binding": ("disable", "prefer"),
    "client_encoding": ("utf8", "utf-8", "auto"),
    "gssencmode": ("disable", "prefer"),
    "load_balance_hosts": ("disable",),
    "sslcompression": ("0", "1"),
    "sslsni": ("1",),
}


class UnusableDatabase(Exception):
    """The URL, the credentials or the schema's version are wrong, and waiting will not mend it."""


@dataclass(frozen=True, slots=True)
class PostgresUrl:
    #: One URL for each host, with only what asyncpg understands.
    candidates: tuple[str, ...]
    #: For each host.
    connect_seconds: int
    application_name: str
    #: See `sockets.GIVE_UP`.
    socket_limits: dict[str, int]


def read_url(url: str) -> PostgresUrl:
    """Raises UnusableDatabase, whose message never holds the password."""
    place, _, query = url.strip().partition("://")[2].partition("?")
    authority, slash, name = place.partition("/")
    login, at, hosts = authority.rpartition("@")
    try:
        urlsplit(f"//{login}")
        options = dict(parse_qsl(query, keep_blank_values=True))
    except ValueError:
        raise UnusableDatabase("the database URL cannot be read: percent-encode its password") from None
    if "@" in login or "@" in name or "#" in place or any("@" in option for option in options):
        raise UnusableDatabase("the database URL has @, /, ? or # in its password: percent-encode it")
    connect_seconds = _number(options, "connect_timeout") or CONNECT_SECONDS
    fallback_name = options.pop("fallback_application_name", "")
    application_name = options.pop("application_name", fallback_name)
    socket_limits = {option: _number(options, option, usual) for option, usual in GIVE_UP.items()}
    if "," in hosts + options.get("host", ""):
        # libpq would take a standby if it came first, and a service can do nothing with one.
        options.setdefault("target_session_attrs", "read-write")
    _settle_tls(options)
    for option, value in list(options.items()):
        if value.lower() in _ALREADY_SO.get(option, ()):
            del options[option]
        elif option in _ALREADY_SO:
            raise UnusableDatabase(f"the database URL's option {option} cannot be {value!r}")
        elif option not in _PASSED_ON:
            raise UnusableDatabase(f"the database URL has the option {option!r}, which is not supported")
    rest = f"{slash}{name}?{urlencode(options)}".removesuffix("?")
    candidates = tuple(f"postgresql://{login}{at}{host}{rest}" for host in hosts.split(","))
    return PostgresUrl(candidates, connect_seconds, application_name, socket_limits)


def _number(options: dict[str, str], option: str, default: int = 0) -> int:
    value = options.pop(option, "").strip() or str(default)
    if not (value.isascii() and value.isdigit() and len(value) < 10):
        raise UnusableDatabase(f"the database URL's option {option} must be a whole number, not {value!r}")
    return int(value)


def _settle_tls(options: dict[str, str]) -> None:
    if options.get("ssl") == "true":
        del options["ssl"]
        options.setdefault("sslmode", "require")
    if options.get("channel_binding") == "require":
        # asyncpg cannot bind a channel. Checking the server's certificate stops the same man in the middle.
        if options.get("sslmode") == "disable":
            raise UnusableDatabase(
                "the database URL's channel_binding=require needs TLS, not sslmode=disable"
            )
        del options["channel_binding"]
        options["sslmode"] = "verify-full"
        options.setdefault("sslrootcert", "system")
    if options.get("sslrootcert") == "system":
        if options.setdefault("sslmode", "verify-full") != "verify-full":
            raise UnusableDatabase("the database URL's sslrootcert=system needs sslmode=verify-full")
        if (authorities := ssl.get_default_verify_paths().cafile) is None:
            raise UnusableDatabase("sslrootcert=system finds no authorities here: set SSL_CERT_FILE")
        options["sslrootcert"] = authorities
