"""How a whole tournament opens, starts and ends. The rules that take a draft need all its entries."""

from collections.abc import Mapping

from taheet_matchmaking.tournaments.draft import Draft, Tidings
from taheet_matchmaking.tournaments.entering import PAYING_MS, turn_away
from taheet_matchmaking.tournaments.standings import prizes_for, ranked
from taheet_matchmaking.tournaments.tournament import (
    MINUTE_MS,
    SHOWN,
    Cancellation,
    EntryState,
    State,
    Terms,
    Tournament,
)

#: A tournament that could not start within this is cancelled, as its players will have gone.
LATE_MS = 15 * MINUTE_MS
START_BY_HAND_MS = 120 * MINUTE_MS
#: How often one in play is looked at unasked. An arena seats at each look; results wake a knockout.
LOOK_MS = 2_000


def announced(tournament_id: str, terms: Terms, starts_at_ms: int, now_ms: int) -> Tournament:
    """With no time, it is started by hand."""
    check_in_at_ms = max(now_ms, starts_at_ms - terms.check_in_minutes * MINUTE_MS)
    return Tournament(
        tournament_id,
        terms,
        check_in_at_ms,
        starts_at_ms,
        ends_at_ms=0 if starts_at_ms else now_ms + START_BY_HAND_MS,
        state=State.CHECK_IN if check_in_at_ms == now_ms else State.SCHEDULED,
    )


def due_at_ms(tournament: Tournament, now_ms: int) -> int | None:
    times = [now_ms + PAYING_MS] if tournament.paying else []
    if tournament.state is State.SCHEDULED:
        times.append(tournament.check_in_at_ms)
    elif tournament.state is State.CHECK_IN:
        start_ms = tournament.starts_at_ms or tournament.ends_at_ms
        times.append(start_ms if start_ms > now_ms else now_ms + LOOK_MS)
    elif tournament.state is State.RUNNING or tournament.tables_open:
        times.append(now_ms + LOOK_MS)
    if tournament.seat_at_ms is not None and tournament.seat_at_ms > now_ms:
        times.append(tournament.seat_at_ms)
    return min(times, default=None)


def clock_has_struck(tournament: Tournament, now_ms: int, *, paused: bool) -> bool:
    """Whether `follow_clock` has something to do."""
    if tournament.state is State.SCHEDULED:
        return now_ms >= tournament.check_in_at_ms
    if tournament.state is not State.CHECK_IN:
        return False
    if not tournament.starts_at_ms:
        return now_ms >= tournament.ends_at_ms
    return now_ms >= tournament.starts_at_ms + (LATE_MS if paused else 0)


def follow_clock(draft: Draft) -> None:
    tournament = draft.tournament
    too_late_ms = tournament.starts_at_ms + LATE_MS if tournament.starts_at_ms else tournament.ends_at_ms
    if draft.now_ms >= too_late_ms:
        cancel(draft, Cancellation.NOT_STARTED)
    elif tournament.state is State.SCHEDULED:
        # After an outage its players still get a little time to check in.
        tournament.state = State.CHECK_IN
        tournament.starts_at_ms = max(tournament.starts_at_ms, draft.now_ms + MINUTE_MS // 2)
        draft.tell(Tidings.STARTING, draft.having(EntryState.ENTERED))
    elif tournament.active < tournament.terms.min_entrants:
        cancel(draft, Cancellation.TOO_FEW)
    else:
        start(draft)


def start(draft: Draft) -> None:
    tournament = draft.tournament
    tournament.state, tournament.starts_at_ms, tournament.ends_at_ms = State.RUNNING, draft.now_ms, 0
    tournament.last_result_ms = draft.now_ms
    draft.note("tournament", "started")
    if tournament.knockout:
        _drop_idle(draft, EntryState.ENTERED)
        for entry in draft.having(EntryState.WAITING):
            entry.round = 1
    else:
        tournament.ends_at_ms = draft.now_ms + tournament.terms.arena_minutes * MINUTE_MS
        for entry in draft.having(EntryState.WAITING):
            entry.ready_at_ms = draft.now_ms


def cancel(draft: Draft, why: Cancellation) -> None:
    """Players at a table are let go when its match ends."""
    draft.tell(Tidings.CANCELLED, draft.having(*SHOWN))
    _end(draft, State.CANCELLED)
    draft.tournament.cancellation = why


def finish(draft: Draft) -> None:
    tournament = draft.tournament
    decided = any(entry.final_place for entry in draft.entries.values()) or not tournament.knockout
    if not (decided and any(entry.took_part and not entry.removed for entry in draft.entries.values())):
        cancel(draft, Cancellation.TOO_FEW)
        return
    _drop_idle(draft, EntryState.ENTERED, EntryState.WAITING, EntryState.RESTING)
    _end(draft, State.FINISHED)
    placed = [(place, entry) for place, entry in ranked(draft.entries.values()) if place]
    prizes = prizes_for([place for place, _ in placed], tournament.terms.prize_percents, tournament.pool)
    for (place, entry), prize in zip(placed, prizes, strict=True):
        entry.place, entry.prize = place, prize
    if tournament.settled:
        draft.tell(Tidings.RESULT, (entry for _, entry in placed))


def settle(draft: Draft, withheld: Mapping[str, int] | None) -> None:
    """Economy has closed the pool: paid, with what it withheld from each winner, or else refunded."""
    draft.tournament.settled = True
    placed = [entry for entry in draft.having(EntryState.DONE) if entry.place]
    for entry in placed:
        if withheld is None:
            entry.prize = 0
        else:
            entry.withheld = withheld.get(entry.player_id, 0)
    draft.tell(Tidings.RESULT, placed)


def _drop_idle(draft: Draft, *states: EntryState) -> None:
    for entry in draft.having(EntryState.PAYING):
        turn_away(draft, entry)
    for entry in draft.having(*states):
        if not entry.took_part:
            draft.give_back(entry, EntryState.MISSED)
            draft.note("entry", "missed")


def _end(draft: Draft, state: State) -> None:
    tournament = draft.tournament
    tournament.state, tournament.ends_at_ms = state, draft.now_ms
    tournament.settled = not tournament.has_coins
    draft.note("tournament", state)
    _drop_idle(draft)
    for entry in draft.having(EntryState.ENTERED, EntryState.WAITING, EntryState.RESTING):
        draft.move(entry, EntryState.DONE)
