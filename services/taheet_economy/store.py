"""Reading and writing the ledger.

No two transactions can deadlock, because all take their locks in one order: escrows, pools or a grant
first, then wallets, each kind in one statement sorted by id. That statement is an upsert, so it locks a row
that does not exist yet as surely as one that does, and it returns the row as the last commit left it.
"""

import json
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import fields
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Executable, Table, and_, bindparam, case, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_economy.escrow import Escrow, State, Terms
from taheet_economy.ledger import Cause, Entry, Grant, Ledger, withholding_id
from taheet_economy.pool import Award, Fee, FeeRequest, Pool, PoolState
from taheet_economy.schema import OPEN_POOL, entries, escrows, fees, grants, pools, wallets
from taheet_economy.wallet import Wallet
from taheet_match.kinds import RoomKind
from taheet_platform.database import Database
from taheet_platform.statements import AnyRow, lock_rows


class HistoryLine(NamedTuple):
    entry: Entry
    reason: str
    #: The room or the tournament, if the entry is of winnings that were withheld.
    withheld_in: str
    tournament_id: str


class Transaction:
    def __init__(self, database: Database, connection: AsyncConnection) -> None:
        self._insert = database.insert
        self._connection = connection

    @asynccontextmanager
    async def escrows(self, room_ids: Iterable[str]) -> AsyncIterator[dict[str, Escrow]]:
        """The rooms' escrows, locked until the commit. What the block changes is written when it ends."""
        rows = await lock_rows(
            self._connection, escrows, [_escrow_row(Escrow(room_id)) for room_id in sorted(set(room_ids))]
        )
        found = {row.room_id: _escrow(row) for row in rows}
        yield found
        changed = [found[row.room_id] for row in rows if found[row.room_id] != _escrow(row)]
        await self._update(escrows, [_escrow_row(escrow) for escrow in changed])
        if unknown := [escrow.room_id for escrow in found.values() if escrow.state is State.UNKNOWN]:
            await self._connection.execute(delete(escrows).where(escrows.c.room_id.in_(unknown)))

    @asynccontextmanager
    async def pools(self, tournament_ids: Iterable[str]) -> AsyncIterator[dict[str, Pool]]:
        """As `escrows`, for tournaments. A pool's lock is also that of its fees."""
        rows = await lock_rows(
            self._connection, pools, [_pool_row(Pool(each)) for each in sorted(set(tournament_ids))]
        )
        found = {row.tournament_id: _pool(row) for row in rows}
        yield found
        changed = [found[row.tournament_id] for row in rows if found[row.tournament_id] != _pool(row)]
        await self._update(pools, [_pool_row(pool) for pool in changed])

    @asynccontextmanager
    async def fees(self, asked: Sequence[FeeRequest] | Pool) -> AsyncIterator[dict[str, Fee]]:
        """Those asked for, known or not, or all that a pool holds. Changes are written at the end."""
        if isinstance(asked, Pool):
            found: dict[str, Fee] = {}
            wanted = and_(fees.c.tournament_id == asked.tournament_id, fees.c.state == State.HELD)
        else:
            found = {each.fee_id: Fee(each.fee_id, each.tournament_id, each.player_id) for each in asked}
            wanted = fees.c.fee_id.in_(found)
        rows = await self._connection.execute(select(fees).where(wanted).order_by(fees.c.fee_id))
        found |= {row.fee_id: Fee(**{**row._mapping, "state": State(row.state)}) for row in rows}
        before = {key: fee.state for key, fee in found.items()}
        yield found
        changed = [fee for key, fee in found.items() if fee.state is not before[key]]
        if added := [_row(fee) for fee in changed if before[fee.fee_id] is State.UNKNOWN]:
            await self._connection.execute(insert(fees), added)
        await self._update(fees, [_row(fee) for fee in changed if before[fee.fee_id] is not State.UNKNOWN])

    @asynccontextmanager
    async def ledger(self, player_ids: Iterable[str], now_ms: int) -> AsyncIterator[Ledger]:
        """The players' wallets, locked until the commit. What the block changes is written when it ends."""
        rows = await lock_rows(
            self._connection, wallets, [_row(Wallet(player_id)) for player_id in sorted(set(player_ids))]
        )
        ledger = Ledger(map(_wallet, rows), now_ms)
        yield ledger
        changed = [
            ledger.wallets[row.player_id] for row in rows if ledger.wallets[row.player_id] != _wallet(row)
        ]
        await self._update(wallets, [_row(wallet) for wallet in changed])
        if ledger.entries:
            await self._connection.execute(insert(entries), [_row(entry) for entry in ledger.entries])
        if ledger.withheld:
            common = {"operator_address": "", "created_at_ms": now_ms}
            await self._connection.execute(insert(grants), [_row(each) | common for each in ledger.withheld])

    async def opened_before(self, player_ids: Collection[str], at_ms: int) -> set[str]:
        if not player_ids:
            return set()
        first = entries.c.account.in_(player_ids), entries.c.number == 1, entries.c.created_at_ms <= at_ms
        return set(await self._connection.scalars(select(entries.c.account).where(*first)))

    async def forget_reasons(self, player_ids: Collection[str]) -> None:
        """An operator's words may name the player."""
        theirs = select(entries.c.cause_id).where(
            entries.c.account.in_(player_ids), entries.c.cause == Cause.GRANT
        )
        await self._connection.execute(update(grants).where(grants.c.grant_id.in_(theirs)).values(reason=""))

    async def add_grant(
        self, grant: Grant, operator_address: str, action_id: str, now_ms: int
    ) -> Grant | None:
        """Record a grant, or return the one that has its id already."""
        adding = self._insert(grants).values(
            **_row(grant),
            operator_address=operator_address,
            action_id=action_id or None,
            created_at_ms=now_ms,
        )
        if await self._connection.scalar(adding.on_conflict_do_nothing().returning(grants.c.grant_id)):
            return None
        row = (
            await self._connection.execute(select(grants).where(grants.c.grant_id == grant.grant_id))
        ).one()
        return Grant(row.grant_id, row.player_id, row.coins, row.reason)

    async def _update(self, table: Table, rows: list[dict[str, Any]]) -> None:
        (key,) = table.primary_key
        for row in rows:
            row["key"] = row.pop(key.name)
        if rows:
            await self._connection.execute(_updating(table), rows)


@cache
def _updating(table: Table) -> Executable:
    (key,) = table.primary_key
    return update(table).where(key == bindparam("key"))


@asynccontextmanager
async def transaction(database: Database) -> AsyncIterator[Transaction]:
    async with database.write() as connection:
        yield Transaction(database, connection)


async def read_wallets(connection: AsyncConnection, player_ids: Collection[str]) -> dict[str, Wallet]:
    rows = await connection.execute(select(wallets).where(wallets.c.player_id.in_(player_ids)))
    return {row.player_id: _wallet(row) for row in rows}


async def read_history(
    connection: AsyncConnection, player_id: str, before: int | None, limit: int
) -> list[HistoryLine]:
    """Newest first."""
    of_its_grant = and_(entries.c.cause == Cause.GRANT, grants.c.grant_id == entries.c.cause_id)
    of_its_fee = and_(entries.c.cause != Cause.GRANT, fees.c.fee_id == entries.c.cause_id)
    won_in = case((entries.c.cause == Cause.SETTLEMENT, entries.c.cause_id), else_=grants.c.room_id)
    tournament_id = func.coalesce(fees.c.tournament_id, pools.c.tournament_id).label("tournament_id")
    query = (
        select(entries, grants.c.reason, grants.c.room_id, tournament_id)
        .outerjoin(grants, of_its_grant)
        .outerjoin(fees, of_its_fee)
        .outerjoin(pools, pools.c.tournament_id == won_in)
        .where(entries.c.account == player_id)
    )
    if before is not None:
        query = query.where(entries.c.number < before)
    rows = await connection.execute(query.order_by(entries.c.number.desc()).limit(limit))
    return [
        HistoryLine(_entry(row), row.reason or "", row.room_id or "", row.tournament_id or "") for row in rows
    ]


async def read_room_entries(connection: AsyncConnection, room_id: str, player_id: str) -> dict[Cause, Entry]:
    """Coins that were withheld are under GRANT."""
    causes = (Cause.HOLD, Cause.SETTLEMENT, Cause.REFUND, Cause.GRANT)
    cause_ids = room_id, withholding_id(room_id, player_id)
    rows = await connection.execute(
        select(entries).where(
            entries.c.cause_id.in_(cause_ids), entries.c.cause.in_(causes), entries.c.account == player_id
        )
    )
    # An operator may have given a grant a room's id.
    return {
        Cause(row.cause): _entry(row) for row in rows if (row.cause, row.cause_id) != (Cause.GRANT, room_id)
    }


async def rooms_to_check(connection: AsyncConnection, now_ms: int, limit: int) -> list[str]:
    due = select(escrows.c.room_id).where(escrows.c.check_at_ms <= now_ms)
    return list(await connection.scalars(due.order_by(escrows.c.check_at_ms).limit(limit)))


async def open_holds(connection: AsyncConnection) -> tuple[int, int, int | None]:
    """How many rooms have a hold, their coins, and when the oldest was taken."""
    people = func.length(escrows.c.players) - func.length(func.replace(escrows.c.players, " ", "")) + 1
    coins = func.sum(escrows.c.stake * escrows.c.stages * people)
    query = select(func.count(), coins, func.min(escrows.c.held_at_ms)).where(
        escrows.c.check_at_ms.is_not(None)
    )
    rooms, held, oldest = (await connection.execute(query)).one()
    return rooms, int(held or 0), oldest


async def fees_held(connection: AsyncConnection) -> int:
    return int(await connection.scalar(select(func.sum(pools.c.held)).where(OPEN_POOL)) or 0)


async def overdue_pools(connection: AsyncConnection, now_ms: int, limit: int) -> list[str]:
    due = select(pools.c.tournament_id).where(OPEN_POOL, pools.c.refund_at_ms <= now_ms)
    return list(await connection.scalars(due.order_by(pools.c.refund_at_ms).limit(limit)))


def _row(record: Wallet | Entry | Grant | Pool | Fee) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _wallet(row: AnyRow) -> Wallet:
    return Wallet(**row._mapping)


def _entry(row: AnyRow) -> Entry:
    values = {field.name: row._mapping[field.name] for field in fields(Entry)}
    values["cause"] = Cause(row.cause)
    return Entry(**values)


def _escrow(row: AnyRow) -> Escrow:
    terms = row.kind and Terms(
        RoomKind(row.kind), row.stake, row.stages, frozenset(row.players.split()), row.bots
    )
    return Escrow(row.room_id, State(row.state), terms, row.held_at_ms, row.check_at_ms, row.closed_at_ms)


def _escrow_row(escrow: Escrow) -> dict[str, Any]:
    terms = escrow.terms
    return {
        "room_id": escrow.room_id,
        "state": escrow.state,
        "kind": terms and terms.kind,
        "stake": terms and terms.stake,
        "stages": terms and terms.stages,
        "players": terms and " ".join(sorted(terms.players)),
        "bots": terms and terms.bots,
        "held_at_ms": escrow.held_at_ms,
        "check_at_ms": escrow.check_at_ms,
        "closed_at_ms": escrow.closed_at_ms,
    }


def _pool(row: AnyRow) -> Pool:
    awards = tuple(Award(*each) for each in json.loads(row.awards))
    return Pool(**{**row._mapping, "state": PoolState(row.state), "awards": awards})


def _pool_row(pool: Pool) -> dict[str, Any]:
    return _row(pool) | {"awards": json.dumps(pool.awards)}
