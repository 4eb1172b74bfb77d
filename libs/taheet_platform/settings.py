"""The settings that every service has. Each is read from `TAHEET_<NAME>`."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

MIN_TOKEN_LENGTH = 16
_ADDRESS = "`host:port`, where the host may resolve to many replicas, or several `ip:port` with commas."


def _site_url(url: str) -> str:
    url = url.strip().rstrip("/")
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment):
        raise ValueError("must be a URL such as https://taheet.example")
    return url


#: Where a browser finds one of our sites, with no slash at the end. It may be empty.
SiteUrl = Annotated[str, AfterValidator(_site_url)]


class DatabaseSettings(BaseSettings):
    """All that `taheet migrate` needs."""

    model_config = SettingsConfigDict(env_prefix="TAHEET_", env_ignore_empty=True, hide_input_in_errors=True)

    database_url: SecretStr = Field(
        SecretStr(""), description="`sqlite:///PATH`, or a `postgresql://` URL with libpq's usual options."
    )
    database_password: SecretStr = Field(
        SecretStr(""), description="PostgreSQL's password, when it is kept out of the URL."
    )
    database_pool_size: int = Field(5, ge=3, description="The most connections that one process opens.")
    database_statement_seconds: float = Field(
        10,
        gt=0,
        description="How long PostgreSQL may take over a statement before its connection counts as dead.",
    )
    database_wait_seconds: float = Field(
        60, ge=0, description="How long a starting process waits for its database before it gives up."
    )


class ServiceSettings(DatabaseSettings):
    host: str = Field("127.0.0.1", description="The address to listen on; `*` is every one, IPv4 and IPv6.")
    port: int = Field(8080, ge=0, le=65535, description="The port for gRPC, or the gateway's for gRPC-web.")
    admin_port: int = Field(
        0,
        ge=0,
        le=65535,
        description="The private port for /metrics, /livez and /readyz; 0 takes a free one.",
    )
    service_token: SecretStr = Field(
        min_length=MIN_TOKEN_LENGTH, description="The credential that services show each other."
    )
    service_token_also: SecretStr = Field(
        SecretStr(""), description="Another credential that is accepted and never shown, while it is rotated."
    )
    operator_token: SecretStr = Field(
        SecretStr(""),
        description="The operators' shared token, of 16 characters or more, which acts as an administrator. "
        "Only the gateway and accounts need it. Without it, only named operators are let in.",
    )
    tls_cert_file: str = Field(
        "", description="This service's certificate. With the next two, gRPC between services is mutual TLS."
    )
    tls_key_file: str = Field("", description="That certificate's key.")
    tls_ca_file: str = Field("", description="The authority that signs every service's certificate.")
    tls_server_name: str = Field("taheet", description="The DNS name that every service's certificate bears.")
    migrate_on_start: bool = Field(
        True, description="Migrate the database when starting. If off, wait for `taheet migrate` to do it."
    )
    nats_url: SecretStr = Field(
        SecretStr("nats://127.0.0.1:4222"), description="NATS servers, with commas; `tls://` asks for TLS."
    )
    nats_user: str = Field("", description="The NATS user, if the server asks for one.")
    nats_password: SecretStr = Field(SecretStr(""), description="That user's password.")
    nats_credentials_file: str = Field("", description="A NATS `.creds` file, in place of a user.")
    nats_ca_file: str = Field("", description="The certificate authority that signed NATS's certificate.")
    nats_replicas: int = Field(1, ge=1, le=5, description="How many copies JetStream keeps of each event.")
    nats_max_bytes: int = Field(
        256 * 2**20, ge=2**20, description="The stream's size, past which its oldest events are dropped."
    )
    catch_up_seconds: float = Field(
        10,
        gt=0,
        description="How often a consumer looks for results that NATS lost. For bans and deletions it waits "
        "six times as long.",
    )
    accounts_address: str = Field("", description=f"Where accounts listens: {_ADDRESS}")
    matchmaking_address: str = Field("", description="The same for matchmaking.")
    table_address: str = Field("", description="The same for the table workers.")
    history_address: str = Field(
        "", description="The same for history. Without it, the table workers answer for history themselves."
    )
    economy_address: str = Field("", description="The same for economy.")
    ranking_address: str = Field("", description="The same for ranking.")
    social_address: str = Field("", description="The same for social.")
    rate_limits: Literal["on", "off"] = Field(
        "on", description="`off` lifts rate limits, for local load tests."
    )
    drain_delay_seconds: float = Field(
        0,
        ge=0,
        description="After SIGTERM, how long to keep serving while load balancers stop sending calls.",
    )
    drain_seconds: float = Field(
        20, gt=0, description="The longest that the drain after that delay may take."
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field("info", description="The least to log.")
    otlp_endpoint: str = Field(
        "",
        description="An OTLP/gRPC receiver such as `http://collector:4317`, in place of `OTEL_*` variables.",
    )
    trace_sample_ratio: float = Field(0.01, ge=0, le=1, description="The share of calls that are traced.")

    @field_validator("operator_token", "service_token_also")
    @classmethod
    def _check_token(cls, token: SecretStr) -> SecretStr:
        if 0 < len(token.get_secret_value().strip()) < MIN_TOKEN_LENGTH:
            raise ValueError(f"must be at least {MIN_TOKEN_LENGTH} characters")
        return token

    @property
    def bind_host(self) -> str | None:
        """The host as asyncio's `create_server` takes it."""
        return None if self.host in ("*", "::") else self.host
