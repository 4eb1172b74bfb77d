"""Tournaments: each fee ends in one refund or payout, prizes equal their pool, and nobody is seated twice.

Matchmaking's snapshot is the later one, so whatever economy has done is asked for in it. One tournament's
rows are held in memory at a time.
"""

import json
from collections import Counter
from collections.abc import Sequence

from google.protobuf.message import DecodeError
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_audit.reading import PAGE, AnyRow, rows
from taheet_audit.report import Check, Report
from taheet_audit.stakes import Moves, compare_moves, moves_of
from taheet_economy.escrow import State as FeeState
from taheet_economy.ledger import HOUSE, Cause
from taheet_economy.pool import PoolState
from taheet_economy.schema import fees, pools
from taheet_matchmaking.storage.schema import ENTRIES, TOURNAMENT_TABLES, TOURNAMENTS
from taheet_matchmaking.tournaments.rows import read_entry, read_table, read_tournament
from taheet_matchmaking.tournaments.tournament import Entry, EntryState, State, Table, TableState, Tournament
from taheet_proto.game.v1.game_pb2 import MatchResult
from taheet_table.storage.schema import ARCHIVE


async def check_pools(economy: AsyncConnection, matchmaking: AsyncConnection | None, report: Report) -> None:
    """Economy against itself."""
    async for pool in rows(economy, select(pools)):
        its_fees = await _fees_of(economy, pool.tournament_id)
        for start in range(0, len(its_fees), PAGE):
            page = its_fees[start : start + PAGE]
            moves = await moves_of(economy, [fee.fee_id for fee in page])
            for fee in page:
                _check_fee(pool, fee, moves[fee.fee_id], report)
        if pool.held != (held := sum(fee.coins for fee in its_fees if fee.state == FeeState.HELD)):
            report.find(
                Check.FEE, pool.tournament_id, f"its pool counts {pool.held} as held, and its fees {held}"
            )
        _check_payout(
            pool, its_fees, (await moves_of(economy, [pool.tournament_id]))[pool.tournament_id], report
        )
        known = select(TOURNAMENTS.c.version).where(TOURNAMENTS.c.tournament_id == pool.tournament_id)
        if matchmaking and pool.state != PoolState.REFUNDED and await matchmaking.scalar(known) is None:
            report.find(
                Check.FEE, pool.tournament_id, f"its pool is {pool.state}, but there is no such tournament"
            )
    pooled = select(pools).where(pools.c.tournament_id == fees.c.tournament_id).exists()
    async for fee in rows(economy, select(fees).where(~pooled)):
        report.find(Check.FEE, fee.fee_id, "it belongs to no pool")


async def check_tournaments(
    matchmaking: AsyncConnection, economy: AsyncConnection, table: AsyncConnection, report: Report
) -> None:
    """Matchmaking against economy and the table."""
    async for row in rows(matchmaking, select(TOURNAMENTS.c.tournament_id, TOURNAMENTS.c.document)):
        key = row.tournament_id
        entry_rows = await matchmaking.execute(select(ENTRIES).where(ENTRIES.c.tournament_id == key))
        table_rows = await matchmaking.execute(
            select(TOURNAMENT_TABLES).where(TOURNAMENT_TABLES.c.tournament_id == key)
        )
        try:
            tournament = read_tournament(row.document)
            entries, tables = [*map(read_entry, entry_rows)], [*map(read_table, table_rows)]
        except ValueError:
            report.find(Check.SEAT, key, "the tournament cannot be read")
            continue
        report.tournaments += tournament.state is State.FINISHED
        _check_seats(tournament, tables, report)
        await _check_results(table, tables, report)
        if tournament.has_coins:
            pool = (await economy.execute(select(pools).where(pools.c.tournament_id == key))).first()
            _check_entries(tournament, entries, await _fees_of(economy, key), report)
            _check_ending(tournament, entries, pool, report)


def _check_fee(pool: AnyRow, fee: AnyRow, moves: Moves, report: Report) -> None:
    expected: Moves = {(Cause.HOLD, fee.player_id): (-fee.coins, fee.coins)} if fee.coins else {}
    if fee.coins and fee.state == FeeState.REFUNDED:
        expected[Cause.REFUND, fee.player_id] = fee.coins, -fee.coins
    compare_moves(fee.fee_id, moves, expected, Check.FEE, report)
    if fee.state != FeeState.REFUNDED and (fee.state, pool.state) not in (
        (FeeState.HELD, PoolState.OPEN),
        (FeeState.SETTLED, PoolState.PAID),
    ):
        report.find(Check.FEE, fee.fee_id, f"it is {fee.state}, but its pool is {pool.state}")


def _check_payout(pool: AnyRow, its_fees: Sequence[AnyRow], moves: Moves, report: Report) -> None:
    paid_in: Counter[str] = Counter()
    for fee in its_fees:
        if fee.state == FeeState.SETTLED:
            paid_in[fee.player_id] += fee.coins
    prizes = _prizes(pool)
    expected: Moves = {
        (Cause.SETTLEMENT, each): (prizes.get(each, 0), -paid_in[each]) for each in {*paid_in, *prizes}
    }
    if added := sum(prizes.values()) - paid_in.total():
        expected[Cause.SETTLEMENT, HOUSE] = -added, 0
    compare_moves(pool.tournament_id, moves, expected, Check.PRIZE, report)


def _check_entries(
    tournament: Tournament, entries: Sequence[Entry], its_fees: Sequence[AnyRow], report: Report
) -> None:
    by_player, by_id = {entry.player_id: entry for entry in entries}, {fee.fee_id: fee for fee in its_fees}
    for fee in its_fees:
        entry = by_player.get(fee.player_id)
        if fee.state == FeeState.SETTLED and not (entry and entry.fee_id == fee.fee_id and entry.took_part):
            report.find(Check.FEE, fee.fee_id, "it went into the prizes, but its player did not take part")
        elif fee.state == FeeState.HELD and not (entry and entry.fee_id == fee.fee_id):
            since_ms = max(entry.entered_at_ms, entry.given_back_at_ms) if entry else fee.held_at_ms
            report.unfinished(since_ms, Check.FEE, fee.fee_id, "it is held for an entry that was given up")
    if not tournament.terms.fee or tournament.state is State.CANCELLED:
        return
    for entry in entries:
        found = by_id.get(entry.fee_id)
        paid = found and found.state != FeeState.REFUNDED and found.coins == tournament.terms.fee
        if entry.state is EntryState.PAYING or (entry.counted and not paid):
            detail = f"player {entry.player_id} has an entry whose fee is not held"
            report.unfinished(entry.entered_at_ms, Check.FEE, tournament.tournament_id, detail)


def _check_ending(
    tournament: Tournament, entries: Sequence[Entry], pool: AnyRow | None, report: Report
) -> None:
    key, state = tournament.tournament_id, pool.state if pool else PoolState.OPEN
    due = {State.FINISHED: PoolState.PAID, State.CANCELLED: PoolState.REFUNDED}.get(
        tournament.state, PoolState.OPEN
    )
    if state != due:
        detail = f"the tournament is {tournament.state}, but its pool is {state}"
        if state == PoolState.OPEN:
            report.unfinished(tournament.ends_at_ms, Check.PRIZE, key, detail)
        else:
            report.find(Check.PRIZE, key, detail)
    elif pool and state == PoolState.PAID:
        paid, terms = _prizes(pool), tournament.terms
        whole = terms.fee * sum(entry.took_part for entry in entries) + terms.added_prize
        by_place = [
            entry.prize for entry in sorted(entries, key=lambda it: (not it.place, it.place, -it.prize))
        ]
        if sum(paid.values()) != whole:
            report.find(Check.PRIZE, key, f"its prizes come to {sum(paid.values())}, but its pool to {whole}")
        elif paid != {entry.player_id: entry.prize for entry in entries if entry.prize}:
            report.find(Check.PRIZE, key, "the prizes that were paid are not those of its standings")
        elif by_place != sorted(by_place, reverse=True):
            report.find(Check.PRIZE, key, "a lower place has a larger prize")


def _check_seats(tournament: Tournament, tables: Sequence[Table], report: Report) -> None:
    """In a knockout nobody has two tables in a round, and in an arena nobody has two that are undecided."""
    decided = (TableState.FINISHED, TableState.BYE, TableState.VOIDED)
    counted = (each for each in tables if tournament.knockout or each.state not in decided)
    seats = Counter((each.round, player_id) for each in counted for player_id in each.players)
    through = {(each.round, player_id) for each in tables for player_id in each.through}
    for (number, player_id), count in sorted(seats.items()):
        if count > 1:
            report.find(
                Check.SEAT, tournament.tournament_id, f"player {player_id} has {count} tables at once"
            )
        elif number > 1 and (number - 1, player_id) not in through:
            detail = f"player {player_id} is in round {number}, but did not go through to it"
            report.find(Check.SEAT, tournament.tournament_id, detail)


async def _check_results(table: AsyncConnection, tables: Sequence[Table], report: Report) -> None:
    """A match that ended after the table's snapshot, or that has been removed since, is passed over."""
    finished = [each for each in tables if each.state is TableState.FINISHED]
    for start in range(0, len(finished), PAGE):
        orders = {each.room_id: each.players for each in finished[start : start + PAGE]}
        query = select(*ARCHIVE.c["room_id", "result"]).where(ARCHIVE.c.room_id.in_(orders))
        for room_id, stored in await table.execute(query):
            try:
                result = MatchResult.FromString(stored)
                places = {result.seats[each.seat].player_id: each.place for each in result.standings}
            except (DecodeError, TypeError, IndexError):
                continue  # The check of replays reports it.
            order = [places.get(player_id, 0) for player_id in orders[room_id]]
            if order != sorted(places.values()):
                report.find(
                    Check.SEAT, room_id, "its tournament has another result for it than the table has"
                )


def _prizes(pool: AnyRow) -> dict[str, int]:
    try:
        return {player_id: int(coins) for player_id, coins, _ in json.loads(pool.awards)}
    except (ValueError, TypeError):
        return {}


async def _fees_of(economy: AsyncConnection, tournament_id: str) -> Sequence[AnyRow]:
    return (await economy.execute(select(fees).where(fees.c.tournament_id == tournament_id))).all()
