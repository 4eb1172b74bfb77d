"""A match's public facts as protobuf messages."""

from taheet_bots import Hint, Level
from taheet_match.commands import Mover
from taheet_match.scoring import CloseReason, Outcome, Result, StageResult
from taheet_match.terms import Speed, Terms
from taheet_proto.game.v1 import game_pb2
from taheet_proto.table.v1 import room_pb2
from taheet_rules import seed_hash

SPEEDS = {speed: game_pb2.Speed.Value(f"SPEED_{speed.name}") for speed in Speed}
LEVELS = {level: game_pb2.BotLevel.Value(f"BOT_LEVEL_{level.name}") for level in Level}
MOVERS = {mover: room_pb2.Mover.Value(f"MOVER_{mover.name}") for mover in Mover}
_OUTCOMES = {outcome: game_pb2.Outcome.Value(f"OUTCOME_{outcome.name}") for outcome in Outcome}
_CLOSE_REASONS: dict[CloseReason | None, game_pb2.CloseReason.ValueType] = {
    each: game_pb2.CloseReason.Value(f"CLOSE_REASON_{each.name}") for each in CloseReason
}


def seat_messages(terms: Terms) -> list[game_pb2.Seat]:
    return [
        game_pb2.Seat(bot=LEVELS[seat.bot], bot_number=seat.bot_number)
        if seat.bot
        else game_pb2.Seat(player_id=seat.player_id, display_name=seat.name)
        for seat in terms.seats
    ]


def room_message(terms: Terms) -> room_pb2.Room:
    return room_pb2.Room(
        room_id=terms.room_id,
        kind=terms.kind.number,
        name=terms.name,
        seats=seat_messages(terms),
        stages=len(terms.seeds),
        speed=SPEEDS[terms.speed],
        stake=terms.stake,
        turn_ms=terms.timings.turn_ms,
        spectators_allowed=terms.spectators_allowed,
        seed_hashes=[seed_hash(seed) for seed in terms.seeds],
    )


def stage_result_message(result: StageResult) -> game_pb2.StageResult:
    tallies = [game_pb2.Tally(**tally._asdict()) for tally in result.tallies]
    return game_pb2.StageResult(
        order=result.order, tallies=tallies, coins=result.coins, cut_short=result.cut_short
    )


def result_message(terms: Terms, result: Result) -> game_pb2.MatchResult:
    return game_pb2.MatchResult(
        room_id=terms.room_id,
        kind=terms.kind.number,
        outcome=_OUTCOMES[result.outcome],
        seats=seat_messages(terms),
        stake=terms.stake,
        stages=[stage_result_message(stage) for stage in result.stages],
        standings=[game_pb2.Standing(**standing._asdict()) for standing in result.standings()],
        opened_at_ms=terms.opened_at_ms,
        finished_at_ms=result.finished_at_ms,
        load_test=terms.load_test,
        close_reason=_CLOSE_REASONS.get(result.close_reason, game_pb2.CLOSE_REASON_UNSPECIFIED),
        voided_by_staff=result.voided_by_staff,
    )


def hint_message(hint: Hint) -> room_pb2.Hint:
    return room_pb2.Hint(card=str(hint.card), reason=hint.reason, seat=hint.seat, suit=hint.suit or "")
