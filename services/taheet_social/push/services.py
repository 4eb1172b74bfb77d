"""The operators' list of push services. Players supply the endpoints, so nothing else is called."""

import re
from typing import NamedTuple

MAX_ENDPOINT_LENGTH = 2048

# DNS allows no longer label, and the resolver raises for one what the HTTP client does not catch.
_LABEL = r"[a-z0-9-]{{1,63}}"
_ORIGIN = r"(?P<scheme>https?)://(?P<host>{}" + rf"{_LABEL}(?:\.{_LABEL})*)" + r"(?::(?P<port>[0-9]{{1,5}}))?"
_ENTRY = re.compile(_ORIGIN.format(r"(?:\*\.)?") + "/?", re.IGNORECASE | re.ASCII)
# Stricter than any URL parser, so that the HTTP client cannot read another host out of it.
_ENDPOINT = re.compile(_ORIGIN.format("") + r"/[\w.~!$&'()*+,;=:@%/?-]*", re.IGNORECASE | re.ASCII)


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int


def _origin(match: re.Match[str]) -> Origin:
    scheme = match["scheme"].lower()
    return Origin(scheme, match["host"].lower(), int(match["port"] or (443 if scheme == "https" else 80)))


def origin_of(endpoint: str) -> Origin | None:
    """None if it is no plain URL."""
    match = _ENDPOINT.fullmatch(endpoint) if len(endpoint) <= MAX_ENDPOINT_LENGTH else None
    return _origin(match) if match else None


class PushServices:
    def __init__(self, setting: str) -> None:
        """Raises ValueError."""
        self._allowed = []
        for entry in [] if setting.strip().lower() == "off" else setting.replace(",", " ").split():
            if not (match := _ENTRY.fullmatch(entry if "://" in entry else f"https://{entry}")):
                raise ValueError(f"{entry!r} is not a host or an origin")
            self._allowed.append(_origin(match))

    def __bool__(self) -> bool:
        return bool(self._allowed)

    def allow(self, endpoint: str) -> bool:
        origin = origin_of(endpoint)
        return origin is not None and any(
            (each.scheme, each.port) == (origin.scheme, origin.port)
            and (origin.host.endswith(each.host[1:]) if each.host[0] == "*" else origin.host == each.host)
            for each in self._allowed
        )
