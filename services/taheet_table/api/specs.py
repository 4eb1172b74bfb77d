"""A room as another service asks for it, checked and turned into terms."""

from random import Random

from taheet_match.kinds import RoomKind
from taheet_match.messages import LEVELS, SPEEDS
from taheet_match.terms import Seat, Speed, Terms
from taheet_platform.ids import checked_id
from taheet_platform.refusals import invalid
from taheet_proto.game.v1 import game_pb2
from taheet_proto.table.v1.internal_pb2 import RoomSpec
from taheet_rules import MAX_SEATS, MIN_SEATS, SEED_BYTES
from taheet_table.settings import TableSettings

MAX_STAGES = 9

_SPEED_OF = {number: speed for speed, number in SPEEDS.items()} | {game_pb2.SPEED_UNSPECIFIED: Speed.NORMAL}
_LEVEL_OF = {number: level for level, number in LEVELS.items()}


def terms_of(spec: RoomSpec, settings: TableSettings, now: int, random: Random) -> Terms:
    """Checks the spec and draws the secret seeds."""
    kind, speed = RoomKind.of(spec.kind), _SPEED_OF.get(spec.speed)
    if kind is None:
        raise invalid("kind", "must be Practice, Lounge or Ranked")
    practice = kind is RoomKind.PRACTICE
    if speed is None or (speed is Speed.INSTANT and not practice):
        raise invalid("speed", "must be relaxed, normal or fast, or in Practice instant")
    if not 1 <= spec.stages <= MAX_STAGES:
        raise invalid("stages", f"must be from 1 to {MAX_STAGES}")
    if spec.stake < 0 or (practice and spec.stake):
        raise invalid("stake", "must be 0 in Practice and never negative")
    seats = tuple(_seat_of(seat) for seat in spec.seats)
    people = [seat.player_id for seat in seats if seat.bot is None]
    if not MIN_SEATS <= len(seats) <= MAX_SEATS:
        raise invalid("seats", f"must number from {MIN_SEATS} to {MAX_SEATS}")
    if not people or len(set(people)) < len(people) or (practice and len(people) > 1):
        raise invalid("seats", "must hold a person, nobody twice, and in Practice only one")
    return Terms(
        room_id=checked_id("room_id", spec.room_id),
        kind=kind,
        seats=seats,
        seeds=tuple(random.randbytes(SEED_BYTES) for _ in range(spec.stages)),
        speed=speed,
        timings=settings.timings(speed, clock=spec.practice_clock or not practice),
        opened_at_ms=now,
        stake=spec.stake,
        name=spec.name,
        spectators_allowed=spec.spectators_allowed and kind is RoomKind.LOUNGE,
        load_test=spec.load_test,
    )


def _seat_of(seat: game_pb2.Seat) -> Seat:
    if seat.bot in _LEVEL_OF:
        if seat.bot_number > MAX_SEATS:
            raise invalid("bot_number", f"must be at most {MAX_SEATS}")
        return Seat.of_bot(_LEVEL_OF[seat.bot], seat.bot_number)
    return Seat.of_person(checked_id("player_id", seat.player_id), seat.display_name)
