"""The rules for entering, checking in and leaving.

Each needs the player's own entry, and checks before it changes anything.

An entry with a fee is stored as paying before economy is asked, so every fee that may be held is known here.
"""

from contextlib import suppress

from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.places import PlaceTaken
from taheet_matchmaking.seating.room import Player
from taheet_matchmaking.tournaments.draft import Draft
from taheet_matchmaking.tournaments.tournament import ACTIVE, AT_TABLE, SHOWN, Entry, EntryState, State
from taheet_platform.refusals import Refusal

#: An entry that is still paying after this is given up: its caller has gone, or economy is away.
PAYING_MS = 15_000


def enter(draft: Draft, player: Player, request_id: str, fee_id: str) -> Entry:
    tournament, entry = draft.tournament, draft.entries.get(player.player_id)
    if entry and entry.state is EntryState.REMOVED:
        raise Refusal(Reason.REMOVED_FROM_TOURNAMENT)
    if entry and (
        entry.state not in (EntryState.WITHDRAWN, EntryState.MISSED) or entry.request_id == request_id
    ):
        return entry
    if not (tournament.upcoming or tournament.takes_latecomers(draft.now_ms)):
        raise Refusal(Reason.TOURNAMENT_CLOSED)
    if tournament.entrants + tournament.paying >= tournament.terms.max_entrants:
        raise Refusal(Reason.TOURNAMENT_FULL)
    entry = draft.entries[player.player_id] = Entry(
        player.player_id, draft.now_ms, player.name, request_id=request_id
    )
    if tournament.terms.fee:
        entry.fee_id = fee_id
        draft.move(entry, EntryState.PAYING)
    else:
        admit(draft, entry)
    return entry


def admit(draft: Draft, entry: Entry) -> None:
    """Its fee, if it has one, is held."""
    draft.move(entry, EntryState.ENTERED)
    draft.note("entry", "entered")
    if check_in_is_open(draft):
        with suppress(PlaceTaken):
            check_in(draft, entry.player_id)


def turn_away(draft: Draft, entry: Entry) -> None:
    """Its fee is not known to be held. The refund also bars a hold that is still on its way."""
    draft.give_back(entry, EntryState.WITHDRAWN)
    entry.request_id = ""


def give_up_unpaid(draft: Draft) -> None:
    """It needs the entries that are paying."""
    for entry in draft.having(EntryState.PAYING):
        if draft.now_ms - entry.entered_at_ms >= PAYING_MS:
            turn_away(draft, entry)


def check_in_is_open(draft: Draft) -> bool:
    tournament = draft.tournament
    # By the clock, so that a player is not refused for the moment that the state takes to follow it.
    due = tournament.state is State.SCHEDULED and draft.now_ms >= tournament.check_in_at_ms
    return due or tournament.state is State.CHECK_IN or tournament.takes_latecomers(draft.now_ms)


def check_in(draft: Draft, player_id: str) -> None:
    entry, tournament = draft.entries.get(player_id), draft.tournament
    if entry is None or entry.state not in SHOWN or entry.removed:
        raise Refusal(Reason.NOT_ENTERED)
    if not check_in_is_open(draft):
        if entry.state in ACTIVE:
            return
        if tournament.upcoming:
            raise Refusal(Reason.CHECK_IN_NOT_OPEN, opens_at_ms=tournament.check_in_at_ms)
        raise Refusal(Reason.TOURNAMENT_CLOSED)
    if entry.state not in ACTIVE:
        draft.move(entry, EntryState.WAITING)
        entry.ready_at_ms = max(entry.ready_at_ms, draft.now_ms)
    entry.leaving = False


def withdraw(draft: Draft, player_id: str) -> None:
    entry = draft.entries.get(player_id)
    if entry is None or draft.tournament.over:
        return
    if entry.state in AT_TABLE:
        entry.leaving = True
    elif entry.state in (EntryState.PAYING, EntryState.ENTERED, EntryState.WAITING, EntryState.RESTING):
        if entry.took_part:
            stand_down(draft, entry)
        else:
            draft.give_back(entry, EntryState.WITHDRAWN)
            draft.note("entry", "withdrawn")


def stand_down(draft: Draft, entry: Entry) -> None:
    """They are not at a table, and are not to be seated."""
    entry.leaving = False
    if entry.removed and not entry.took_part:
        draft.give_back(entry, EntryState.REMOVED)
    elif entry.removed:
        draft.move(entry, EntryState.REMOVED)
    else:
        done = draft.tournament.knockout or draft.tournament.over
        draft.move(entry, EntryState.DONE if done else EntryState.RESTING)


def remove(draft: Draft, player_id: str) -> None:
    """For good, with no place and no prize. A match that they are in plays on."""
    entry = draft.entries.get(player_id)
    if entry is None or entry.removed or draft.tournament.over:
        return
    entry.removed = entry.leaving = True
    draft.note("entry", "removed")
    if entry.state not in AT_TABLE:
        stand_down(draft, entry)


def evict(draft: Draft, player_id: str) -> None:
    """A ban may be lifted, so one who had not begun to play only loses their entry."""
    entry = draft.entries.get(player_id)
    if entry and (entry.took_part or entry.state in AT_TABLE):
        remove(draft, player_id)
    else:
        withdraw(draft, player_id)
