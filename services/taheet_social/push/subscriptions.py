"""Devices' subscriptions. Each belongs to one sign-in, and ends with it."""

import hashlib
from collections.abc import Collection, Sequence

import sqlalchemy as sa

from taheet_platform.refusals import Common, Refusal, invalid
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.social.v1 import push_pb2 as pb
from taheet_social.peers import Accounts
from taheet_social.push.keys import PushKeys
from taheet_social.push.services import PushServices, origin_of
from taheet_social.push.wording import LANGUAGES
from taheet_social.refusals import Reason
from taheet_social.storage.schema import SUBSCRIPTIONS
from taheet_social.storage.store import BATCH, Row, Store

_KINDS = [each for each in pb.PushKind.values() if each]
_ROW = SUBSCRIPTIONS.c


class Subscriptions:
    def __init__(self, store: Store, accounts: Accounts, services: PushServices, keys: PushKeys) -> None:
        self._store = store
        self._accounts = accounts
        self._services = services
        self._keys = keys
        self._revocations_cursor = 0

    async def public_key(self) -> str:
        return (await self._keys.client()).public_key if self._services else ""

    async def of(self, player_id: str) -> list[pb.PushDevice]:
        rows = await self._store.read(SUBSCRIPTIONS.select().filter_by(player_id=player_id))
        return [
            pb.PushDevice(
                device_id=row.session_id,
                push_service=origin.host if (origin := origin_of(row.endpoint)) else "",
                language=row.language,
                kinds=[kind for kind in _KINDS if row.kinds >> kind & 1],
                updated_at_ms=row.updated_at_ms,
            )
            for row in sorted(rows, key=lambda row: -row.updated_at_ms)
        ]

    async def put(self, caller: Caller, request: pb.SetPushSubscriptionRequest) -> None:
        row = await self._checked(request) | {"player_id": caller.player_id, "session_id": caller.session_id}
        if not caller.session_id:
            raise Refusal(Common.TOKEN_EXPIRED)  # One from release 0.1.0. The next names its sign-in.
        # So that a player never has more subscriptions than devices.
        await self.drop_signed_out([caller.player_id])
        same_endpoint = _ROW.endpoint_hash == row["endpoint_hash"]
        holders = [
            each.player_id for each in await self._store.read(SUBSCRIPTIONS.select().where(same_endpoint))
        ]
        async with self._store.changing([caller.player_id, *holders], add=True) as change:
            if caller.player_id not in change.players:
                raise Refusal(Common.TOKEN_REVOKED)
            this_device = (_ROW.player_id == caller.player_id) & (_ROW.session_id == caller.session_id)
            replaced = SUBSCRIPTIONS.delete().where(this_device | same_endpoint)
            before = await change.rows(replaced.returning(_ROW.endpoint_hash, _ROW.paused_until_ms))
            row["paused_until_ms"] = dict((*each,) for each in before).get(row["endpoint_hash"], 0)
            await change.connection.execute(SUBSCRIPTIONS.insert().values(**row, updated_at_ms=change.now_ms))
            await change.update([caller.player_id], tracked=True)
            change.devices |= {caller.player_id, *holders}

    async def drop_device(self, player_id: str, session_id: str) -> None:
        await self._drop([player_id], _ROW.session_id == session_id)

    async def drop_players(self, player_ids: Collection[str]) -> None:
        await self._drop(player_ids, sa.true())

    async def drop(self, rows: Sequence[Row]) -> None:
        if rows:
            await self._drop(
                {row.player_id for row in rows},
                _ROW.endpoint_hash.in_([row.endpoint_hash for row in rows])
                & _ROW.session_id.in_([row.session_id for row in rows]),
            )

    async def drop_signed_out(self, player_ids: Collection[str]) -> set[str]:
        """Returns the hashes of those players' endpoints that remain."""
        rows = await self._store.read(SUBSCRIPTIONS.select().where(_ROW.player_id.in_(player_ids)))
        signed_in = await self._accounts.open_sessions(row.player_id for row in rows) if rows else set()
        await self.drop([row for row in rows if row.session_id not in signed_in])
        return {row.endpoint_hash for row in rows if row.session_id in signed_in}

    async def follow_sign_outs(self) -> None:
        """Sending checks for itself, so this only keeps an endpoint from being stored for long."""
        if await self._store.read(sa.select(_ROW.endpoint_hash).limit(1)):
            revoked, cursor = await self._accounts.revoked_since(self._revocations_cursor)
            player_ids = sorted(revoked)
            for start in range(0, len(player_ids), BATCH):
                await self.drop_signed_out(player_ids[start : start + BATCH])
            self._revocations_cursor = cursor

    async def _drop(self, player_ids: Collection[str], condition: sa.ColumnElement[bool]) -> None:
        async with self._store.changing(player_ids) as change:
            dropping = SUBSCRIPTIONS.delete().where(_ROW.player_id.in_(player_ids), condition)
            change.devices.update(
                row.player_id for row in await change.rows(dropping.returning(_ROW.player_id))
            )

    async def _checked(self, request: pb.SetPushSubscriptionRequest) -> dict[str, object]:
        endpoint, language = request.endpoint.strip(), request.language.strip().lower()[:2] or LANGUAGES[0]
        if not self._services:
            raise Refusal(Reason.PUSH_OFF)
        if origin_of(endpoint) is None:
            raise invalid("endpoint", "must be a URL of at most 2,048 characters")
        if not self._services.allow(endpoint):
            raise Refusal(Reason.PUSH_SERVICE_NOT_ALLOWED)
        if language not in LANGUAGES:
            raise invalid("language", 'must be "ar" or "en"')
        if not set(request.kinds) <= set(_KINDS):
            raise invalid("kinds", "must each be a PushKind")
        p256dh, auth = (await self._keys.client()).checked_keys(request.p256dh, request.auth)
        return {
            "endpoint_hash": hashlib.sha256(endpoint.encode()).hexdigest(),
            "endpoint": endpoint,
            "p256dh": p256dh,
            "auth": auth,
            "language": language,
            "kinds": sum(1 << kind for kind in set(request.kinds)),
        }
