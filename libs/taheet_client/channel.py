"""Calls that look after themselves: tokens, retries, paging and resumed streams."""

import asyncio
import random
import secrets
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import Any

from google.protobuf.message import Message

from taheet_client.refusals import Code, Refused, Unreachable, unreachable
from taheet_client.transport import Response, Transport, revokes_tokens
from taheet_proto.accounts.v1 import accounts_pb2

_MENDED_BY_REFRESH = ("TOKEN_EXPIRED", "TOKEN_INVALID", "TOKEN_REVOKED")
_REFRESH_AGAIN_SECONDS = 60


def new_id() -> str:
    """An id for something that the caller creates, so that asking twice makes it once."""
    return secrets.token_hex(16)


@dataclass(frozen=True, slots=True)
class Patience:
    """How long the client waits, in seconds."""

    attempt: float = 10
    """For the answer to one attempt at a call."""
    call: float = 30
    """For retries to mend a call; 0 turns them off."""
    silence: float = 35
    """For anything at all on a stream. The gateway's heartbeats come more than twice as often."""
    stream: float = 600
    """For a stream that once worked to come back."""


class Backoff:
    """Pauses that double up to two seconds, with jitter so that a crowd does not return at once."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._give_up_at: float | None = None
        self._pause = 0.05

    async def after(self, refusal: Refused) -> None:
        """Wait before the next attempt, or raise `refusal` if there should be none."""
        now = time.monotonic()
        if self._give_up_at is None:
            self._give_up_at = now + self._patience
        if refusal.reason in ("OVERLOADED", "COACH_BUSY"):
            self._pause = 2
        pause = refusal.retry_after + self._pause * random.uniform(0.5, 1)
        if not refusal.retryable or now + pause > self._give_up_at:
            raise refusal
        self._pause = min(self._pause * 2, 2)
        await asyncio.sleep(pause)


class Channel:
    def __init__(self, transport: Transport, patience: Patience, operator_token: str | None) -> None:
        self.transport = transport
        self.patience = patience
        self.account = accounts_pb2.Account()
        self.access_token = ""
        self.refresh_token = ""
        self._refresh_at = 0.0
        self._refreshing = asyncio.Lock()
        self._revoking = asyncio.Lock()
        self._renewal: asyncio.Task[None] | None = None
        self._operator = {"x-taheet-operator": operator_token} if operator_token else {}

    async def close(self) -> None:
        if self._renewal:
            self._renewal.cancel()
        await self.transport.close()

    def adopt(self, account: accounts_pb2.Account, access_token: str, expires_in_ms: int) -> None:
        self.account = account
        self.access_token = access_token
        # The wall clock, because a monotonic one stops while a laptop sleeps.
        self._refresh_at = time.time() + 0.9 * expires_in_ms / 1000

    def forget(self) -> None:
        self.adopt(accounts_pb2.Account(), "", 0)
        self.refresh_token = ""

    async def refresh(self, stale: str, *, patient: bool = True) -> None:
        """Replace the access token `stale`, once however many calls find it stale together."""
        async with self._refreshing:
            if self.access_token == stale:
                request = accounts_pb2.RefreshTokenRequest(refresh_token=self.refresh_token)
                reply = await self.call(
                    request, accounts_pb2.RefreshTokenResponse, signed=False, repeatable=patient
                )
                self.adopt(reply.account, reply.access_token, reply.expires_in_ms)
                self.transport.renew(self._headers(self.access_token))

    async def _refresh_early(self) -> None:
        # The old token may still be good, so a match need not wait for the accounts service to come back.
        self._refresh_at = time.time() + _REFRESH_AGAIN_SECONDS
        try:
            await self.refresh(self.access_token, patient=False)
        except Refused as refusal:
            if not refusal.retryable:
                raise

    def _renew_for_streams(self) -> None:
        """On a socket, a token that is refreshed in time spares the streams their break."""

        async def renew() -> None:
            # If the sign-in has ended, the streams are about to say so.
            with suppress(Refused):
                await self._refresh_early()

        if self.transport.has_socket and (self._renewal is None or self._renewal.done()):
            self._renewal = asyncio.create_task(renew())

    def _headers(self, token: str) -> dict[str, str]:
        return self._operator | ({"authorization": f"Bearer {token}"} if token else {})

    async def attempt(
        self,
        request: Message,
        response_type: type[Response],
        silence: float,
        *,
        signed: bool = True,
        again: bool = False,
    ) -> AsyncGenerator[Response, None]:
        """One attempt, and a second with a new token if the gateway turns the first away unread.

        A call that is sent `again` keeps its token while it can: the first may have ended the sign-in, and
        then only the same token gets the lost answer.
        """
        renewable = signed and bool(self.refresh_token)
        if renewable and not again and time.time() >= self._refresh_at:
            await self._refresh_early()
        for last_try in (not renewable, True):
            token = self.access_token if signed else ""
            headers = self._headers(token)
            answered = False
            try:
                async with aclosing(
                    self.transport.exchange(request, response_type, headers, silence)
                ) as replies:
                    async for reply in replies:
                        if answered and renewable and time.time() >= self._refresh_at:
                            self._renew_for_streams()
                        answered = True
                        yield reply
                return
            except Refused as refusal:
                if not renewable or refusal.reason not in _MENDED_BY_REFRESH or (last_try and not answered):
                    raise
                if answered:
                    # A new password ends this device's streams just before its answer brings new tokens.
                    async with self._revoking:
                        pass
                await self.refresh(token)
                if answered:
                    # Only the caller knows where the stream should go on from.
                    raise Refused(
                        Code.UNAVAILABLE, "UNAVAILABLE", "the stream outlived its token"
                    ) from refusal

    async def call(
        self,
        request: Message,
        response_type: type[Response],
        *,
        signed: bool = True,
        repeatable: bool = True,
        seconds: float = 0,
    ) -> Response:
        """A unary call. One that is not `repeatable` is sent again only if it never left this machine."""
        if not revokes_tokens(request.DESCRIPTOR):
            return await self._call(request, response_type, signed, repeatable, seconds)
        async with self._revoking:
            return await self._call(request, response_type, signed, repeatable, seconds)

    async def _call(
        self, request: Message, response_type: type[Response], signed: bool, repeatable: bool, seconds: float
    ) -> Response:
        backoff = Backoff(self.patience.call)
        seconds = max(seconds, self.patience.attempt)
        again = False
        while True:
            try:
                attempt = self.attempt(request, response_type, seconds, signed=signed, again=again)
                replies = [reply async for reply in attempt]
                if not replies:
                    raise unreachable(f"{self.transport.url} answered with no message")
                return replies[0]
            except Refused as refusal:
                if not repeatable and not (isinstance(refusal, Unreachable) and not refusal.sent):
                    raise
                await backoff.after(refusal)
                again = True

    async def pages(self, request: Any, response_type: type[Response]) -> AsyncGenerator[Response, None]:
        """Fetch a list's pages, each only when the one before has been used."""
        while True:
            page = await self.call(request, response_type)
            yield page
            request.page_token = getattr(page, "next_page_token")  # noqa: B009
            if not request.page_token:
                return

    async def follow(
        self, request: Message, response_type: type[Response], final: Callable[[Response], bool]
    ) -> AsyncGenerator[Response, None]:
        """Follow a stream of whole states, without its heartbeats, up to a `final` one."""
        backoff = Backoff(self.patience.call)
        while True:
            try:
                async with aclosing(self.attempt(request, response_type, self.patience.silence)) as replies:
                    async for reply in replies:
                        if reply.ListFields():
                            backoff = Backoff(self.patience.stream)
                            yield reply
                            if final(reply):
                                return
                raise unreachable("the stream ended early")
            except Refused as refusal:
                await backoff.after(refusal)
