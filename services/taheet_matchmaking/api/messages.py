"""Requests checked and read into matchmaking's own words, and answers written out for their reader."""

from collections.abc import Mapping
from typing import TypeVar

import taheet_text as text
from taheet_matchmaking.lounges.lounge import Lounge, LoungeState, Terms
from taheet_matchmaking.lounges.members import Member
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.codes import show_code
from taheet_matchmaking.seating.live_settings import Maintenance
from taheet_matchmaking.seating.peers import BOT_LEVELS, SPEEDS
from taheet_matchmaking.seating.room import Player, Speed, StakeRefusal
from taheet_matchmaking.settings import SEATS, STAGES, Queue
from taheet_platform.refusals import invalid
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.game.v1 import game_pb2
from taheet_proto.matchmaking.v1 import lounge_pb2, maintenance_pb2, matchmaking_pb2, reason_pb2

Word = TypeVar("Word")

LONGEST_TITLE = 40
CLOCKED_SPEEDS = {speed: number for speed, number in SPEEDS.items() if speed is not Speed.INSTANT}
LOUNGE_STATES = {state: lounge_pb2.LoungeState.Value(f"LOUNGE_STATE_{state.name}") for state in LoungeState}


def player_of(caller: Caller) -> Player:
    return Player(caller.player_id, caller.display_name, caller.registered, caller.load_test)


def read_enum(field: str, number: int, words: Mapping[Word, int], default: Word) -> Word:
    for word, value in words.items():
        if number == value:
            return word
    if number:
        raise invalid(field, f"must be one of {', '.join(map(str, words))}")
    return default


def read_seats(field: str, seats: int) -> int:
    return within(field, seats or 4, SEATS)


def read_stages(field: str, stages: int) -> int:
    return within(field, stages or 1, STAGES)


def read_title(typed: str) -> str:
    try:
        return text.line(typed, LONGEST_TITLE, optional=True)
    except text.BadText as error:
        raise invalid("settings.name", str(error)) from None


def read_terms(settings: lounge_pb2.LoungeSettings, max_stake: int, host: Player) -> Terms:
    title = read_title(settings.name)
    return Terms(
        # Clients send back the title that they were shown, and a name is no title to be checked.
        "" if title == host.name else title,
        read_seats("settings.seats", settings.seats),
        read_stages("settings.stages", settings.stages),
        read_enum("settings.speed", settings.speed, CLOCKED_SPEEDS, Speed.NORMAL),
        within("settings.stake", settings.stake, range(max_stake + 1)),
        settings.listed,
        settings.spectators_allowed,
    )


def reason_of(refusal: Reason | StakeRefusal | None) -> reason_pb2.Reason.ValueType:
    return reason_pb2.Reason.Value(f"REASON_{refusal.name}") if refusal else reason_pb2.REASON_UNSPECIFIED


def maintenance_message(maintenance: Maintenance | None) -> maintenance_pb2.Maintenance | None:
    if maintenance is None:
        return None
    return maintenance_pb2.Maintenance(
        since_ms=maintenance.since_ms, expected_end_ms=maintenance.expected_end_ms
    )


def queue_message(queue: Queue, bots_after_ms: int | None, waiting: int) -> matchmaking_pb2.Queue:
    return matchmaking_pb2.Queue(
        queue_id=queue.id,
        seats=queue.seats,
        stake=queue.stake,
        stages=queue.stages,
        speed=SPEEDS[Speed(queue.speed)],
        bots_fill=bots_after_ms is not None,
        bots_after_ms=bots_after_ms or 0,
        waiting=waiting,
    )


def lounge_message(lounge: Lounge, reader_id: str, given_code: str = "") -> lounge_pb2.Lounge:
    terms, inside = lounge.terms, reader_id in lounge.known
    last_room_id = lounge.room_id if lounge.state is LoungeState.FINISHED else lounge.last_room_id
    begun = lounge.state in (LoungeState.PLAYING, LoungeState.FINISHED)
    return lounge_pb2.Lounge(
        lounge_id=lounge.lounge_id,
        # The list does not give it out, so a host who takes a Lounge off the list makes it private.
        code=show_code(lounge.code) if inside or given_code == lounge.code else "",
        state=LOUNGE_STATES[lounge.state],
        settings=lounge_pb2.LoungeSettings(
            name=terms.name,
            seats=terms.seats,
            stages=terms.stages,
            speed=SPEEDS[terms.speed],
            stake=terms.stake,
            listed=terms.listed,
            spectators_allowed=terms.spectators_allowed,
        ),
        host_id=lounge.host_id,
        members=[_member(member, terms, inside=inside) for member in lounge.members],
        room_id=(lounge.room_id or "") if begun and (inside or terms.spectators_allowed) else "",
        invited=[_member(member, terms, inside=inside) for member in lounge.invited],
        seats_kept_until_ms=lounge.seats_kept_until_ms if lounge.invited else 0,
        version=lounge.version,
        created_at_ms=lounge.created_at_ms,
        last_room_id=(last_room_id or "") if inside else "",
        host_away=lounge.host_away,
    )


def _member(member: Member, terms: Terms, *, inside: bool) -> lounge_pb2.Member:
    return lounge_pb2.Member(
        member_id=member.member_id,
        display_name=member.shown_name,
        bot=BOT_LEVELS[member.bot] if member.bot else game_pb2.BOT_LEVEL_UNSPECIFIED,
        stake_accepted=member.consents or not terms.stake,
        refusal=reason_of(member.obstacle if inside else None),
        bot_number=member.number if member.bot else 0,
    )


def within(field: str, number: int, allowed: range) -> int:
    if number not in allowed:
        raise invalid(field, f"must be from {allowed[0]} to {allowed[-1]}")
    return number
