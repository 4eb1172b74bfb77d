"""The settings of the gateway."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Literal

from pydantic import Field, field_validator

from taheet_gateway.app_links import check_asset_links, check_site_association
from taheet_platform.settings import ServiceSettings, SiteUrl

_ORIGIN = re.compile(r"\*|[a-z][a-z0-9+.-]*://[a-z0-9._:\[\]-]+")


class GatewaySettings(ServiceSettings):
    console_port: int = Field(
        0, ge=0, le=65535, description="The port for the operators' console and its calls; 0 is none."
    )
    console_host: str = Field("", description="The address that the console listens on, if not the same.")
    public_operator_calls: Literal["on", "off"] = Field(
        "on", description="`off` takes all operator calls off the public port."
    )
    cors_origins: str = Field(
        "", description="Other sites whose pages may call the API, as `https://host` with commas, or `*`."
    )
    public_url: SiteUrl = Field(
        "", description="Where link previews say that their picture is. Without it, the host that was asked."
    )
    android_asset_links: str = Field(
        "", description="The JSON to serve as `/.well-known/assetlinks.json`, for your own Android app."
    )
    apple_app_site_association: str = Field(
        "",
        description="The JSON to serve as `/.well-known/apple-app-site-association`, for your own iOS app.",
    )
    trusted_proxies: str = Field(
        "", description="Addresses or CIDR networks, with commas, whose `X-Forwarded-For` is believed."
    )
    heartbeat_seconds: float = Field(
        10,
        ge=1,
        description="A stream this quiet is sent an empty message. Keep it at 15 or less: the web client "
        "gives a stream up after 20.",
    )
    call_timeout_seconds: float = Field(
        30, gt=0, description="The longest that a unary call may take; `grpc-timeout` can shorten it."
    )
    request_timeout_seconds: float = Field(
        10, ge=1, description="The time that a request has to arrive in, from its first byte to its last."
    )
    idle_timeout_seconds: float = Field(
        120, ge=1, description="An unused connection is closed after this. Keep it above the load balancer's."
    )
    max_message_bytes: int = Field(16 * 1024, ge=1024, le=2**20, description="The largest request message.")
    max_connections: int = Field(30_000, ge=1, description="One gateway closes connections past this many.")
    stream_buffer_bytes: int = Field(
        128 * 1024,
        ge=4096,
        description="A stream with this much unsent, beyond the kernel's share, is dropped.",
    )
    streams_per_player: int = Field(16, ge=1, description="The most open streams of a player on one gateway.")
    requests_per_second: float = Field(
        30, gt=0, description="The sustained rate of calls for a player, or for an address without a token."
    )
    request_burst: int = Field(150, ge=1, description="How many calls may come at once above that rate.")
    sign_ups_per_hour: float = Field(
        120, gt=0, description="The sustained rate of new guests from one address."
    )
    sign_up_burst: int = Field(60, ge=1, description="How many new guests may come at once from one address.")
    password_calls_per_minute: float = Field(
        20, gt=0, description="The sustained rate of calls that carry a password, from one address."
    )
    password_call_burst: int = Field(60, ge=1, description="How many of those may come at once.")
    mail_calls_per_hour: float = Field(
        60, gt=0, description="The sustained rate of calls that send mail, from one address."
    )
    mail_call_burst: int = Field(40, ge=1, description="How many calls that send mail may come at once.")
    bad_tokens_per_minute: float = Field(
        60, gt=0, description="The sustained rate of calls with a missing or bad token, from one address."
    )
    bad_token_burst: int = Field(60, ge=1, description="How many calls with a bad token may come at once.")
    operator_guesses_per_hour: float = Field(
        60, gt=0, description="The sustained rate of wrong operator credentials from one address."
    )
    operator_guess_burst: int = Field(
        10, ge=1, description="How many wrong operator credentials may come at once."
    )
    overload_move_seconds: float = Field(
        0.15, gt=0, description="A gateway where most moves take longer than this refuses new matches."
    )
    link_batch_ms: float = Field(
        45,
        ge=0,
        le=100,
        description="The longest that a busy gateway gathers moves for a table worker, and calls for "
        "matchmaking.",
    )
    player_reread_seconds: float = Field(
        30,
        gt=0,
        description="How often a watching player's account, wallet and status are read again, in case a "
        "notice was lost. Without NATS it is ten times as often.",
    )
    player_rereads_per_second: float = Field(
        50, gt=0, description="The most players for whom one gateway does that in a second."
    )
    presence_beat_seconds: float = Field(
        10, gt=0, description="How often a gateway tells social that its players are still connected."
    )

    @property
    def origins(self) -> list[str]:
        return _origins(self.cors_origins)

    @property
    def proxy_networks(self) -> list[IPv4Network | IPv6Network]:
        return _networks(self.trusted_proxies)

    @property
    def well_known(self) -> dict[str, str]:
        return {
            "assetlinks.json": self.android_asset_links,
            "apple-app-site-association": self.apple_app_site_association,
        }

    @field_validator("android_asset_links")
    @classmethod
    def _check_asset_links(cls, text: str) -> str:
        if text:
            check_asset_links(text)
        return text

    @field_validator("apple_app_site_association")
    @classmethod
    def _check_site_association(cls, text: str) -> str:
        if text:
            check_site_association(text)
        return text

    @field_validator("cors_origins")
    @classmethod
    def _check_origins(cls, text: str) -> str:
        for origin in _origins(text):
            if not _ORIGIN.fullmatch(origin):
                raise ValueError(f"{origin!r} is not an origin such as https://play.example.com")
        return text

    @field_validator("trusted_proxies")
    @classmethod
    def _check_proxies(cls, text: str) -> str:
        _networks(text)
        return text


def _origins(text: str) -> list[str]:
    return [origin.lower().removesuffix("/") for origin in text.replace(",", " ").split()]


def _networks(text: str) -> list[IPv4Network | IPv6Network]:
    return [_unmapped(ip_network(network, strict=False)) for network in text.replace(",", " ").split()]


def _unmapped(network: IPv4Network | IPv6Network) -> IPv4Network | IPv6Network:
    """Clients' addresses are compared as IPv4 where they are `::ffff:a.b.c.d`."""
    mapped = network.network_address.ipv4_mapped if isinstance(network, IPv6Network) else None
    return network if mapped is None else IPv4Network((mapped, network.prefixlen - 96))
