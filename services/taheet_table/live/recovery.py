"""From what the database holds of an open room back to its match, or to a void if that cannot be done."""

from contextlib import suppress

from taheet_match import journal
from taheet_match.kinds import RoomKind
from taheet_match.match import Match
from taheet_match.messages import result_message
from taheet_match.scoring import Outcome, Result
from taheet_match.terms import Terms, without_names
from taheet_proto.game.v1 import game_pb2
from taheet_table.storage.commits import Ending
from taheet_table.storage.rooms import StoredRoom


def running_match(stored: StoredRoom) -> Match:
    """Raises TooNew for a room of a later release, and any other error for one that is damaged."""
    terms = Terms.from_json(stored.terms)
    if [number for number, _ in stored.entries] != list(range(len(stored.entries))):
        raise ValueError("the journal has a gap")
    match = journal.rebuild(terms, stored.lines)
    if match.result is not None or terms.room_id != stored.room_id:
        raise ValueError("the journal is not that of this open room")
    return match


def void_ending(stored: StoredRoom, now: int) -> Ending:
    """Keeps the journal for whoever looks into it. The terms may be unreadable; a refund needs only an id."""
    kind = RoomKind(stored.kind) if stored.kind in list(RoomKind) else RoomKind.LOUNGE
    kept, people = without_names(stored.terms), []
    result = game_pb2.MatchResult(kind=kind.number, outcome=game_pb2.OUTCOME_VOIDED, finished_at_ms=now)
    with suppress(Exception):
        terms = Terms.from_json(stored.terms).named({})
        result, kept = result_message(terms, Result(Outcome.VOIDED, now)), terms.to_json()
        people = terms.people
    result.room_id, result.voided_by_staff = stored.room_id, stored.to_void
    encoded, packed = result.SerializeToString(), journal.pack(stored.lines)
    return Ending(stored.room_id, kind, Outcome.VOIDED, now, people, kept, encoded, packed, "")
