"""Lets pages of the configured origins call the API. Tokens travel in headers, never in cookies."""

from collections.abc import Iterable

ANY_ORIGIN = "*"
PREFLIGHT_HEADERS = (
    b"access-control-allow-methods: POST\r\n"
    b"access-control-allow-headers: authorization, connect-protocol-version, connect-timeout-ms,"
    b" content-type, grpc-timeout, traceparent, tracestate, x-grpc-web,"
    b" x-taheet-client-version, x-user-agent\r\n"
    b"access-control-max-age: 7200\r\n"
)


class Origins:
    def __init__(self, allowed: Iterable[str]) -> None:
        self._headers = {origin.encode(): _allow(origin) for origin in allowed}
        self._others = self._headers.get(ANY_ORIGIN.encode(), b"")

    def headers(self, origin: bytes | None) -> bytes:
        """The header lines that let this origin read the answer; none if it may not."""
        return b"" if origin is None else self._headers.get(origin, self._others)


def _allow(origin: str) -> bytes:
    return (
        f"access-control-allow-origin: {origin}\r\nvary: origin\r\n"
        "access-control-expose-headers: grpc-status, grpc-message, grpc-status-details-bin\r\n"
    ).encode()
