"""What a match does next if no person acts first. Every wait has an end, so nobody can stall a table."""

from random import Random

from taheet_bots import Level, choose
from taheet_match import commands as do
from taheet_match.commands import Command, Mover
from taheet_match.kinds import RoomKind
from taheet_match.match import Match, Phase


def due_at_ms(match: Match, *, all_here: bool) -> int | None:
    """When `next_command` is to be applied; None once the match is over."""
    timings = match.terms.timings
    if match.phase is Phase.PLAYING:
        if match.request is not None:
            giver, asked_at = match.request.giver, match.request.deadline_at_ms - timings.request_ms
            if _bot_of(match, giver):
                return asked_at + timings.bot_pause_ms
            return asked_at if match.seats[giver].declines_requests else match.request.deadline_at_ms
        stage = match.playing()
        assert stage.turn is not None
        if _bot_of(match, stage.turn):
            # Uneven like a person's, and longer before a lead, so that the last trick can be followed.
            beats = 0.7 + match.turn * 37 % 61 / 100 + (0 if stage.table else 1)
            return match.since_ms + round(timings.bot_pause_ms * beats)
        return match.since_ms + (timings.turn_ms or timings.idle_ms)
    if match.phase is Phase.BETWEEN_STAGES:
        return match.since_ms + timings.stage_pause_ms
    if match.phase is Phase.OVER:
        return None
    if all_here:
        return match.since_ms
    return match.since_ms + (timings.idle_ms if match.terms.kind is RoomKind.PRACTICE else timings.gather_ms)


def next_command(match: Match, rng: Random, *, all_here: bool, any_card: bool = False) -> Command:
    """A hard bot is given medium's card here; the caller searches for a better one where `wants_search`.

    With `any_card` no bot is asked, so that a fault in one cannot stall its table.
    """
    if match.phase is not Phase.PLAYING:
        unvisited = match.phase is Phase.GATHERING and match.terms.kind is RoomKind.PRACTICE and not all_here
        return do.Close() if unvisited else do.Deal()
    if (request := match.request) is not None:
        if _bot_of(match, request.giver):
            return do.AnswerRequest(request.giver, request.request, True, Mover.BOT)
        mover = Mover.PLAYER if match.seats[request.giver].declines_requests else Mover.CLOCK
        return do.AnswerRequest(request.giver, request.request, False, mover)
    stage = match.playing()
    assert stage.turn is not None
    bot = _bot_of(match, stage.turn)
    if bot is None and not match.terms.timings.turn_ms:
        return do.Close()
    level = Level.EASY if bot in (None, Level.EASY) else Level.MEDIUM
    card = rng.choice(list(stage.legal)) if any_card else choose(level, stage.view(stage.turn), rng)
    mover = Mover.BOT if bot or match.seats[stage.turn].excused else Mover.CLOCK
    return do.PlayCard(stage.turn, match.turn, card, mover)


def wants_search(match: Match) -> bool:
    """A hard bot is to play and has a choice."""
    stage = match.stage
    if match.phase is not Phase.PLAYING or stage is None or stage.turn is None:
        return False
    return match.terms.seats[stage.turn].bot is Level.HARD and len(stage.legal) > 1


def is_deserted(match: Match) -> bool:
    """Every person has left for good, so the pauses are for nobody."""
    return all(state.left or seat.bot for state, seat in zip(match.seats, match.terms.seats, strict=True))


def _bot_of(match: Match, seat: int) -> Level | None:
    return Level.EASY if match.seats[seat].stand_in else match.terms.seats[seat].bot
