"""Lounges in the database."""

from collections.abc import Collection
from dataclasses import replace

import sqlalchemy as sa
from pydantic import TypeAdapter

from taheet_matchmaking.lounges.codes import Address
from taheet_matchmaking.lounges.lounge import Lounge, LoungeState
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.places import Place, Places
from taheet_matchmaking.storage.schema import FORMER_CODES, INVITATIONS, LOUNGES, PAST_PLAYERS
from taheet_matchmaking.storage.store import Store
from taheet_matchmaking.storage.transaction import LockedRows, Row, Transaction
from taheet_matchmaking.storage.walk import Position
from taheet_platform.paging import in_order
from taheet_platform.statements import among_keys

_LOUNGE = TypeAdapter(Lounge)
_BY_ID = sa.select(*LOUNGES.c["lounge_id", "document"]).where(among_keys(LOUNGES.c.lounge_id))
_BY_CODE = sa.select(*LOUNGES.c["code", "document"]).where(among_keys(LOUNGES.c.code))
_BY_FORMER_CODE = (
    sa.select(FORMER_CODES.c.code, LOUNGES.c.document).join(LOUNGES).where(among_keys(FORMER_CODES.c.code))
)
_BY_AUTHOR = sa.select(*LOUNGES.c["title_by", "lounge_id"]).where(among_keys(LOUNGES.c.title_by))
_PAST = sa.union_all(
    sa.select(*INVITATIONS.c["player_id", "lounge_id"], sa.literal_column("0").label("at_ms")).where(
        among_keys(INVITATIONS.c.player_id)
    ),
    sa.select(*PAST_PLAYERS.c["player_id", "lounge_id", "finished_at_ms"]).where(
        among_keys(PAST_PLAYERS.c.player_id)
    ),
).order_by(sa.desc("at_ms"))


class LoungeRows(LockedRows[Lounge]):
    table = LOUNGES

    def __init__(self, transaction: Transaction) -> None:
        super().__init__(transaction)
        self.places = transaction.part(Places)
        self._invitations: dict[str, str] = {}
        self._former_codes: dict[str, str] = {}
        self._past_players: set[tuple[str, str]] = set()

    @staticmethod
    def read(row: Row) -> Lounge:
        lounge = _LOUNGE.validate_json(row.document)
        # Release 0.1.0 stores no numbers.
        numbered = all(member.number for member in (*lounge.members, *lounge.invited))
        return lounge if numbered else lounge.with_members(lounge.members, lounge.invited)

    def fixed_columns(self, value: Lounge) -> dict[str, object]:
        return {"lounge_id": value.lounge_id, "created_at_ms": value.created_at_ms}

    def changing_columns(self, value: Lounge) -> dict[str, object]:
        return {
            "code": None if value.state is LoungeState.CLOSED else value.code,
            "state": value.state.value,
            "list": _list_name(load_test=value.load_test) if value.on_list else None,
            "room_id": value.room_id,
            "changed_at_ms": self.now_ms,
            "version": value.version,
            "title_by": value.title_by or None,
            "document": _LOUNGE.dump_json(value).decode(),
        }

    def put(self, lounge: Lounge, lapse: Reason | None = None) -> Lounge:
        """Store it, and with it its players' places. Those who lose one are told `lapse`, if it is given."""
        before, place = self.get(lounge.lounge_id), Place(lounge_id=lounge.lounge_id)
        if before is not None and lounge == before:
            return before
        were, are = set(before.occupants if before else ()), set(lounge.occupants)
        for player_id in are - were:
            self.places.require_free(player_id)
        for player_id in are - were:
            self.places.take(player_id, place)
        for player_id in were - are:
            self.places.free(player_id)
            if lapse:
                self.places.note_lapse(player_id, place, lapse)
        if before is not None:
            lounge = replace(lounge, version=before.version + 1)
            self._note_change(before, lounge)
        self._values[lounge.lounge_id] = lounge
        self.transaction.changes.append(lounge)
        # The room's opening, or its failure, follows at once, and one notice will do for both.
        if lounge.state is not LoungeState.STARTING:
            self.transaction.concerned.update(lounge.known, before.known if before else ())
        return lounge

    async def flush(self) -> None:
        await super().flush()
        upsert = self.transaction.upsert
        await upsert(
            INVITATIONS, [{"player_id": p, "lounge_id": key} for p, key in sorted(self._invitations.items())]
        )
        await upsert(
            FORMER_CODES, [{"code": c, "lounge_id": key} for c, key in sorted(self._former_codes.items())]
        )
        finished = {"finished_at_ms": self.now_ms}
        await upsert(
            PAST_PLAYERS,
            [{"player_id": p, "lounge_id": key} | finished for p, key in sorted(self._past_players)],
        )

    def _note_change(self, before: Lounge, lounge: Lounge) -> None:
        key = lounge.lounge_id
        if not before.invited:
            self._invitations |= {member.member_id: key for member in lounge.invited}
        if lounge.code != before.code:
            self._former_codes[before.code] = key
        if lounge.state is LoungeState.FINISHED and before.state is not LoungeState.FINISHED:
            self._past_players |= {(player_id, key) for player_id in lounge.people}


async def lounges_at(store: Store, addresses: Collection[Address]) -> dict[Address, Lounge]:
    """A code leads to the Lounge that has it, or else to the last that had it."""
    by_id = await store.read_keys(_BY_ID, [each.lounge_id for each in addresses if each.lounge_id])
    found = {Address(row.lounge_id): LoungeRows.read(row) for row in by_id}
    for query in (_BY_CODE, _BY_FORMER_CODE):
        by_code = await store.read_keys(
            query, [each.code for each in addresses if each.code and each not in found]
        )
        found |= {Address(code=row.code): LoungeRows.read(row) for row in by_code}
    return found


async def titled_lounges(store: Store, player_ids: Collection[str]) -> list[tuple[str, str]]:
    """Pairs of a player and a Lounge whose title they typed."""
    return [(row.title_by, row.lounge_id) for row in await store.read_keys(_BY_AUTHOR, player_ids)]


async def past_lounges(store: Store, player_ids: Collection[str]) -> list[tuple[str, str]]:
    """Pairs of a player and a Lounge in which they have played, the latest first."""
    return [(row.player_id, row.lounge_id) for row in await store.read_keys(_PAST, player_ids)]


async def listed_lounges(
    store: Store, state: LoungeState | None, before: Position | None, most: int, *, load_test: bool
) -> list[Lounge]:
    """Newest first, from just before a creation time and an id."""
    query = sa.select(LOUNGES.c.document).where(LOUNGES.c.list == _list_name(load_test=load_test))
    if state is not None:
        query = query.where(LOUNGES.c.state == state.value)
    query = in_order(query, [LOUNGES.c.created_at_ms, LOUNGES.c.lounge_id], before).limit(most)
    return [LoungeRows.read(row) for row in await store.read(query)]


def _list_name(*, load_test: bool) -> str:
    return "load_test" if load_test else "public"
