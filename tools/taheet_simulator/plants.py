"""Bugs to plant in the real code, which show that the simulator can fail.

A plant replaces some text of one function, in memory and for the length of a run. The services know nothing
of it. If the text is no longer there, the run is refused, so that a plant cannot pass by doing nothing.
"""

import inspect
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from taheet_simulator.core.faults import Fault
from taheet_simulator.core.world import Check


class Plant(NamedTuple):
    summary: str
    #: `module:Class.function`
    function: str
    right: str
    wrong: str
    #: One of these must find it.
    found_by: tuple[Check, ...]
    #: The faults that bring it out. Its runs get only these, so that it shows within seconds.
    needs: tuple[Fault, ...] = ()
    #: The steps at which they must come, if not at any.
    places: tuple[str, ...] = ()


PLANTS = {
    "no-epoch-check": Plant(
        "Journal lines are written whether or not the worker still has its lease.",
        "taheet_table.storage.commits:_append",
        "else _APPEND_SQLITE",
        "else _APPEND_SQLITE.replace('WHERE EXISTS', 'WHERE true OR EXISTS')",
        (Check.OWNER,),
        (Fault.SUSPEND, Fault.CONNECTIONS_REFUSED),
        ("table INSERT INTO journal",),
    ),
    "answer-before-commit": Plant(
        "A batch's answers and events are sent while it is being committed.",
        "taheet_table.live.committer:Committer._store",
        "started = self._clock.monotonic()",
        "started = self._clock.monotonic(); "
        "[link.send(batch.responses.pop(link)) for link in [*batch.responses]]",
        (Check.MOVES,),
        (Fault.STATEMENT_LATE, Fault.STATEMENT_LOST),
        ("table INSERT INTO journal",),
    ),
    "failed-commit-ignored": Plant(
        "A worker goes on after a commit has failed.",
        "taheet_table.live.committer:Committer._store",
        "            raise\n",
        "            return\n",
        (Check.MOVES,),
        (Fault.STATEMENT_LOST,),
        ("table INSERT INTO journal",),
    ),
    "hidden-card-shown": Plant(
        "A stream that resumes gets the missed events as the next seat saw them.",
        "taheet_table.live.audience:Audience._catch_up",
        "private_update(public, missed, seat)",
        "private_update(public, missed, (seat + 1) % len(match.seats))",
        (Check.CARDS,),
        (Fault.STREAM_BROKEN,),
        ("stream WatchRoom",),
    ),
    "result-applied-twice": Plant(
        "Ranking counts a Lounge's result each time that it comes.",
        "taheet_ranking.scorekeeper:Scorekeeper.count",
        "fresh = await writing.claim_matches(matches)",
        "fresh = await writing.claim_matches(matches); "
        "fresh += [each for each in matches if each not in fresh and each.kind == 'lounge']",
        (Check.AUDIT,),
        (Fault.STATEMENT_LOST,),
        ("ranking INSERT INTO feed_cursors",),
    ),
    "stake-never-released": Plant(
        "Economy does not refund a room that was barred from opening.",
        "taheet_economy.recovery:Recovery.resolve",
        "over = (table_pb2.ROOM_STATE_ENDED, table_pb2.ROOM_STATE_BARRED)",
        "over = (table_pb2.ROOM_STATE_ENDED,)",
        (Check.COINS,),
        (Fault.ANSWER_LOST,),
        ("answer HoldStakes",),
    ),
    "refund-without-barring": Plant(
        "Economy refunds an old hold without the table's word that its room is over.",
        "taheet_economy.recovery:Recovery.check_old_holds",
        "await self.resolve(room_ids)",
        "await self._bank.conclude([Ending(each) for each in room_ids])",
        (Check.COINS,),
        (Fault.EVENT_LATE,),
    ),
    "practice-published": Plant(
        "The table lists a Practice result among the real ones.",
        "taheet_table.storage.commits:_archive",
        "if ending.kind.is_real:",
        "if True:",
        (Check.PRACTICE,),
        (Fault.EVENT_LATE,),
    ),
    "no-clock-for-the-absent": Plant(
        "A room's timer is set only while somebody watches it.",
        "taheet_table.live.room:LiveRoom.arm",
        "if due is None:",
        "if due is None or not self.audience:",
        (Check.STALL,),
        (Fault.CRASH,),
        ("table INSERT INTO journal",),
    ),
    "players-freed-on-a-failure": Plant(
        "Matchmaking takes a room for barred when the table has only not answered.",
        "taheet_matchmaking.seating.opening:RoomOpener._open",
        "await self._table.resolve(unopened, bar_missing=True)",
        "dict.fromkeys(unopened, RoomState.BARRED)",
        (Check.SEAT,),
        (Fault.ANSWER_LOST,),
        ("answer OpenRooms",),
    ),
    "no-row-lock": Plant(
        "Matchmaking reads tickets and Lounges without FOR UPDATE before it changes them.",
        "taheet_matchmaking.storage.transaction:LockedRows.lock",
        "execute(statements.lock,",
        "execute(self.table.select().where(among_keys(statements.key)),",
        (Check.SEAT, Check.SETTLES),
        (Fault.STATEMENT_LATE,),
        ("matchmaking INSERT INTO rooms",),
    ),
    "opening-never-finished": Plant(
        "No replica takes over a room that another began to open.",
        "taheet_matchmaking.seating.opening:RoomOpener._take_overdue",
        "if each not in self._in_hand",
        "if False",
        (Check.SETTLES,),
        (Fault.COMMIT_UNANSWERED,),
        ("commit matchmaking rooms",),
    ),
    "entered-without-a-fee": Plant(
        "A player who asks again is admitted to a tournament while their fee is still on its way.",
        "taheet_matchmaking.tournaments.entering:enter",
        "        return entry\n",
        "        entry.state is EntryState.PAYING and admit(draft, entry); return entry\n",
        (Check.COINS,),
        (Fault.CALL_LOST,),
        ("call HoldFees",),
    ),
    "tournament-match-scored-twice": Plant(
        "A replica scores a tournament's table that the other has just scored.",
        "taheet_matchmaking.tournaments.director:Director._advance",
        "if table.state in (TableState.OPENING, TableState.PLAYING):",
        "if True:",
        (Check.TOURNAMENT,),
        (Fault.CALL_LATE,),
        ("answer ResolveRooms",),
    ),
}


class StalePlant(Exception):
    """The code that a plant was made for has changed."""


@contextmanager
def planted(plant: Plant) -> Iterator[None]:
    try:
        function = inspect.unwrap(pkgutil.resolve_name(plant.function))
    except (ImportError, AttributeError) as error:
        raise StalePlant(f"{plant.function} is gone: {error}") from None
    right, source = function.__code__, inspect.getsource(function)
    if (found := source.count(plant.right)) != 1:
        raise StalePlant(f"{plant.function} has {plant.right.strip()!r} {found} times, and not once")
    module = Path(right.co_filename).read_text().replace(source, source.replace(plant.right, plant.wrong))
    codes = _codes_in(compile(module, right.co_filename, "exec"))
    function.__code__ = next(code for code in codes if code.co_qualname == right.co_qualname)
    try:
        yield
    finally:
        function.__code__ = right


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes_in(constant)
