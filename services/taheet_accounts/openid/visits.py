"""A browser's visit to a provider, from which it comes back to sign in or to link."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts import metrics
from taheet_accounts.openid.identities import Identities, Identity, label_of
from taheet_accounts.openid.provider import Provider
from taheet_accounts.players import names
from taheet_accounts.players.accounts import Accounts
from taheet_accounts.players.erasure import Erasure
from taheet_accounts.players.receipts import Receipts
from taheet_accounts.players.sessions import Sessions, SignedIn
from taheet_accounts.refusals import Reason
from taheet_accounts.storage import players, sanctions
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.player import Bearer, Player
from taheet_accounts.storage.schema import PROVIDER_VISITS as VISITS
from taheet_accounts.storage.store import Store, admit
from taheet_accounts.words.filter import WordFilter
from taheet_platform.refusals import Refusal

VISIT_MS = 10 * 60 * 1000
_OUTCOMES = ("signed_in", "created", "linked")


class Started(NamedTuple):
    url: str
    secret: str


@dataclass(frozen=True)
class Visits:
    store: Store
    accounts: Accounts
    sessions: Sessions
    receipts: Receipts
    identities: Identities
    words: WordFilter
    erasure: Erasure
    providers: Mapping[str, Provider]

    async def start_sign_in(self, provider_id: str, typed_name: str) -> Started:
        name = typed_name and names.display_name(typed_name)
        self.words.check_name(name, "display_name")
        started = await self._start(provider_id)
        async with self.store.database.write() as connection:
            await self._add(connection, started, provider_id, Bearer("", 0, ""), name)
        return started

    async def start_link(self, bearer: Bearer, provider_id: str, password: str) -> Started:
        started = await self._start(provider_id)
        async with self.accounts.proven(bearer, password) as (connection, _):
            await connection.execute(
                VISITS.delete().filter_by(player_id=bearer.player_id, session_id=bearer.session_id)
            )
            await self._add(connection, started, provider_id, bearer, "")
        return started

    async def finish(
        self, secret: str, return_url: str, request_id: str, device_name: str
    ) -> tuple[SignedIn, bool]:
        """The player, and whether they are new."""
        async with self.store.database.read() as connection:
            visit = (await connection.execute(VISITS.select().filter_by(secret_hash=digest(secret)))).first()
        if visit is None or visit.expires_at_ms <= self.store.clock.now_ms():
            return await self._answer_again(secret, request_id)
        provider = self._provider(visit.provider_id)
        try:
            subject, email, verified = await provider.vouch(secret, return_url)
            identity = Identity(
                provider.config.issuer, subject, visit.provider_id, label_of(email), self.store.clock.now_ms()
            )
            await self.erasure.finish_others()
            async with self.store.database.write() as connection:
                signed_in, outcome = await self._admit(connection, visit, identity, verified, device_name)
                if not (
                    await connection.execute(VISITS.delete().filter_by(secret_hash=visit.secret_hash))
                ).rowcount:
                    raise Refusal(Reason.PROVIDER_VISIT_INVALID)
                if request_id:
                    call_hash = digest(outcome, secret, request_id)
                    await self.receipts.leave(connection, call_hash, signed_in.player, signed_in.session_id)
            await self._check_not_banned(signed_in)
        except Refusal as refusal:
            metrics.PROVIDER_VISITS.labels(visit.provider_id, refusal.reason.lower()).inc()
            raise
        self.store.notify(signed_in.player.player_id)
        metrics.PROVIDER_VISITS.labels(visit.provider_id, outcome).inc()
        if outcome == "created":
            metrics.ACCOUNT_CHANGES.labels("created").inc()
        return signed_in, outcome == "created"

    async def _admit(
        self, connection: AsyncConnection, visit: Any, identity: Identity, verified: bool, device_name: str
    ) -> tuple[SignedIn, str]:
        await self.erasure.ban_hashes.check_identity(connection, identity.issuer, identity.subject)
        if visit.player_id:
            player = await admit(
                connection, Bearer(visit.player_id, visit.generation, visit.session_id), lock=True
            )
            return SignedIn(
                await self.identities.link(connection, player, identity), visit.session_id
            ), "linked"
        if holder := await self.identities.holder(connection, identity):
            return await self.sessions.open(connection, holder, device_name), "signed_in"
        if verified:
            await self.erasure.ban_hashes.check_address(connection, identity.label)
        player_id = self.store.new_id()
        player = Player(player_id, visit.display_name or names.guest_name(player_id), identity.linked_at_ms)
        await players.add(connection, player)
        player = await self.identities.link(connection, player, identity)
        return await self.sessions.open(connection, player, device_name), "created"

    async def _check_not_banned(self, signed_in: SignedIn) -> None:
        """A banned player may have no other way to export or delete their data, so they keep the session."""
        if signed_in.player.banned:
            async with self.store.database.read() as connection:
                refusal = await sanctions.ban_refusal(connection, signed_in.player.player_id)
            refusal.metadata["refresh_token"] = signed_in.refresh_token
            raise refusal

    async def _answer_again(self, secret: str, request_id: str) -> tuple[SignedIn, bool]:
        for outcome in _OUTCOMES:
            if earlier := await self.receipts.find(digest(outcome, secret, request_id)):
                signed_in = earlier if outcome == "linked" else await self.receipts.sign_in_again(earlier)
                return signed_in, outcome == "created"
        raise Refusal(Reason.PROVIDER_VISIT_INVALID)

    async def _start(self, provider_id: str) -> Started:
        secret = self.store.new_secret()
        return Started(await self._provider(provider_id).authorization_url(secret), secret)

    async def _add(
        self,
        connection: AsyncConnection,
        started: Started,
        provider_id: str,
        bearer: Bearer,
        display_name: str,
    ) -> None:
        visit = VISITS.insert().values(
            secret_hash=digest(started.secret),
            player_id=bearer.player_id or None,
            generation=bearer.generation,
            session_id=bearer.session_id,
            provider_id=provider_id,
            display_name=display_name,
            expires_at_ms=self.store.clock.now_ms() + VISIT_MS,
        )
        await connection.execute(visit)

    def _provider(self, provider_id: str) -> Provider:
        if provider_id not in self.providers:
            raise Refusal(Reason.PROVIDER_UNKNOWN)
        return self.providers[provider_id]
