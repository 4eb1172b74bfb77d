"""An archived match with all hands face up."""

import asyncio

from taheet_match import journal, views
from taheet_match.events import RequestAnswered, StageStarted
from taheet_match.match import Match
from taheet_match.messages import result_message, room_message
from taheet_match.scoring import Result
from taheet_match.terms import Terms
from taheet_proto.table.v1 import history_pb2 as pb
from taheet_table.fair_play.choices import Choice, choices_in
from taheet_table.replaying import PAUSE_SECONDS, replay

LINES_PER_SLICE = 20


async def face_up(terms: Terms, archived_journal: bytes) -> pb.GetReplayResponse:
    match, response = Match.open(terms), pb.GetReplayResponse(room=room_message(terms))
    async for number, event in replay(match, archived_journal):
        if isinstance(event, StageStarted):
            hands = [pb.Hand(cards=views.card_names(hand)) for hand in event.hands]
            response.stages.add(seed=terms.seeds[event.stage - 1], hands=hands)
        if response.stages:
            message = response.stages[-1].events.add(number=number)
            views.describe(message, event, terms)
            if isinstance(event, RequestAnswered):
                views.reveal(message, event, event.asker)
    assert match.result is not None
    response.result.CopyFrom(result_message(terms, match.result))
    return response


async def choices_of(terms: Terms, archived_journal: bytes) -> tuple[Result, list[Choice]]:
    match, choices = Match.open(terms), []
    for number, found in enumerate(choices_in(match, journal.unpack(archived_journal)), 1):
        choices += found
        if number % LINES_PER_SLICE == 0:
            await asyncio.sleep(PAUSE_SECONDS)
    assert match.result is not None
    return match.result, choices
