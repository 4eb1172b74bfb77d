"""Economy against the table: every stake is held for a room, and ends in one settlement or one refund."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_audit.ledger import ROOM_CAUSES
from taheet_audit.reading import AnyRow, pages
from taheet_audit.report import Check, Report
from taheet_audit.rooms import Room, RoomOutcome, known_rooms
from taheet_economy.escrow import State
from taheet_economy.ledger import HOUSE, Cause
from taheet_economy.schema import entries, escrows

# One room's entries: by cause and account, the change to the available and to the held coins.
Moves = dict[tuple[str, str], tuple[int, int]]


async def check_stakes(economy: AsyncConnection, rooms: Sequence[Room], report: Report) -> None:
    """From the table's side: what should economy have for these rooms?"""
    room_ids = [room.room_id for room in rooms]
    found = {
        row.room_id: row
        for row in await economy.execute(select(escrows).where(escrows.c.room_id.in_(room_ids)))
    }
    moves = await moves_of(economy, room_ids)
    for room in rooms:
        escrow = found.get(room.room_id)
        if room.practice:
            if escrow or moves[room.room_id]:
                report.find(Check.PRACTICE_TRACE, room.room_id, "economy has a record of this Practice room")
        elif room.outcome is RoomOutcome.OPEN:
            _check_open(room, escrow, moves[room.room_id], report)
        else:
            _check_ended(room, escrow, moves[room.room_id], report)


async def check_escrows_without_a_room(
    economy: AsyncConnection, table: AsyncConnection, report: Report
) -> None:
    """From economy's side: an escrow whose room never opened can only be refunded, or about to be."""
    async for page in pages(economy, select(escrows)):
        opened, barred = await known_rooms(table, [escrow.room_id for escrow in page])
        orphans = [escrow for escrow in page if escrow.room_id not in opened]
        moves = await moves_of(economy, [escrow.room_id for escrow in orphans])
        for escrow in orphans:
            if escrow.state == State.HELD:
                detail = "stakes are stranded: they are held for a room that never opened"
                report.unfinished(escrow.held_at_ms or 0, Check.HOLD, escrow.room_id, detail)
            elif escrow.state != State.REFUNDED:
                report.find(
                    Check.SETTLEMENT, escrow.room_id, "it is settled, but the table has no such match"
                )
                continue
            elif escrow.room_id not in barred:
                report.find(Check.HOLD, escrow.room_id, "it is refunded, but the table would still open it")
            compare_moves(escrow.room_id, moves[escrow.room_id], _unplayed(escrow), Check.HOLD, report)


def _check_open(room: Room, escrow: AnyRow | None, moves: Moves, report: Report) -> None:
    if escrow is None:
        if room.stake:
            report.unfinished(
                room.since_ms, Check.HOLD, room.room_id, "it plays for a stake that is not held"
            )
    elif escrow.state != State.HELD:
        report.find(Check.SETTLEMENT, room.room_id, f"it is {escrow.state}, but its match is still running")
    else:
        compare_moves(room.room_id, moves, _unplayed(escrow), Check.HOLD, report)


def _check_ended(room: Room, escrow: AnyRow | None, moves: Moves, report: Report) -> None:
    due = State.SETTLED if room.outcome is RoomOutcome.FINISHED else State.REFUNDED
    if escrow is None or escrow.state == State.HELD:
        report.unfinished(room.since_ms, Check.SETTLEMENT, room.room_id, f"the match is over but not {due}")
        if escrow:
            compare_moves(room.room_id, moves, _unplayed(escrow), Check.HOLD, report)
    elif escrow.state != due:
        report.find(Check.SETTLEMENT, room.room_id, f"it should be {due} but is {escrow.state}")
    elif due is State.REFUNDED:
        compare_moves(room.room_id, moves, _unplayed(escrow), Check.SETTLEMENT, report)
    else:
        expected = _any_settlement(escrow, moves) if room.removed else _played(room)
        report.settled_matches += compare_moves(room.room_id, moves, expected, Check.SETTLEMENT, report)


def _unplayed(escrow: AnyRow) -> Moves:
    """The entries of an escrow that is held or refunded."""
    expected: Moves = {}
    for player_id in (escrow.players or "").split():
        coins = (escrow.stake or 0) * (escrow.stages or 0)
        expected[Cause.HOLD, player_id] = -coins, coins
        if escrow.state == State.REFUNDED:
            expected[Cause.REFUND, player_id] = coins, -coins
    return expected


def _played(room: Room) -> Moves:
    """The entries of a settled match, from the table's own figures and none of economy's."""
    if not room.stake:
        return {}
    won: Counter[str] = Counter()
    for stage in room.result.stages:
        for seat, coins in zip(room.result.seats, stage.coins, strict=False):
            won[seat.player_id or HOUSE] += coins
    expected: Moves = {}
    for account, coins in won.items():
        held = 0 if account == HOUSE else room.stake * len(room.result.stages)
        expected[Cause.SETTLEMENT, account] = held + coins, -held
        if held:
            expected[Cause.HOLD, account] = -held, held
    return expected


def _any_settlement(escrow: AnyRow, moves: Moves) -> Moves:
    """With the match removed, who won is taken from the ledger. Each hold is freed, and no coin is made."""
    expected = _unplayed(escrow) if escrow.stake else {}
    to_pay = sum(held for _, held in expected.values())
    for (_, account), (_, held) in list(expected.items()):
        paid = max(0, moves.get((Cause.SETTLEMENT, account), (0, 0))[0])
        expected[Cause.SETTLEMENT, account] = paid, -held
        to_pay -= paid
    if to_pay or (Cause.SETTLEMENT, HOUSE) in moves:
        expected[Cause.SETTLEMENT, HOUSE] = to_pay, 0
    return expected


def compare_moves(room_id: str, found: Moves, expected: Moves, check: Check, report: Report) -> bool:
    for cause, account in sorted(found.keys() | expected.keys()):
        has, wants = found.get((cause, account)), expected.get((cause, account))
        if has != wants:
            report.find(
                check, room_id, f"the {cause} of {account} should be {_words(wants)} but is {_words(has)}"
            )
            return False
    return True


def _words(change: tuple[int, int] | None) -> str:
    return "absent" if change is None else "{:+} available and {:+} held".format(*change)


async def moves_of(economy: AsyncConnection, room_ids: Sequence[str]) -> defaultdict[str, Moves]:
    moves: defaultdict[str, Moves] = defaultdict(dict)
    query = select(entries).where(entries.c.cause_id.in_(room_ids), entries.c.cause.in_(ROOM_CAUSES))
    for row in await economy.execute(query):
        moves[row.cause_id][row.cause, row.account] = row.available_change, row.held_change
    return moves
