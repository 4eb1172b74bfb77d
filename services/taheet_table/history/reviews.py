"""The coach's review of the cards that one person chose in an archived match."""

from dataclasses import dataclass, field

from taheet_match import events as saw
from taheet_match.commands import Mover
from taheet_match.match import Match
from taheet_match.messages import hint_message
from taheet_match.terms import Terms
from taheet_platform.refusals import Refusal
from taheet_proto.table.v1 import history_pb2 as pb
from taheet_rules import Action, Answer, Play, Request
from taheet_table.refusals import TableReason
from taheet_table.replaying import replay
from taheet_table.thinking import Thinker, ThinkerBusy

MISTAKES_SHOWN = 5


@dataclass
class PlayedStage:
    deal: saw.StageStarted
    actions: list[Action] = field(default_factory=list)
    #: The cards that people chose, by their index in `actions`.
    chosen: dict[int, saw.CardPlayed] = field(default_factory=dict)


async def stages_of(terms: Terms, archived_journal: bytes) -> list[PlayedStage]:
    stages: list[PlayedStage] = []
    async for _, event in replay(Match.open(terms), archived_journal):
        match event:
            case saw.StageStarted():
                stages.append(PlayedStage(event))
            case saw.CardPlayed():
                if event.mover is Mover.PLAYER:
                    stages[-1].chosen[len(stages[-1].actions)] = event
                stages[-1].actions.append(Play(event.seat, event.card))
            case saw.CardsRequested():
                stages[-1].actions.append(Request(event.asker, event.giver))
            case saw.RequestAnswered():
                stages[-1].actions.append(Answer(event.giver, event.accepted))
    return stages


async def review(
    thinker: Thinker, stages: list[PlayedStage], seat: int, *, lounge: bool
) -> pb.GetReviewResponse:
    mistakes, own_plays = [], 0
    for stage in stages:
        own = {index: played for index, played in stage.chosen.items() if played.seat == seat}
        if not own:
            continue
        own_plays += len(own)
        try:
            found = await thinker.review(stage.deal.hands, stage.actions, lounge=lounge, seat=seat, only=own)
        except ThinkerBusy:
            raise Refusal(TableReason.COACH_BUSY) from None
        mistakes += [
            pb.Mistake(
                stage=stage.deal.stage,
                turn=played.turn,
                played=str(played.card),
                better=hint_message(mistake.hint),
                loss_chance_played=mistake.loss_chance_played,
                loss_chance_better=mistake.loss_chance_better,
            )
            for mistake in found
            if (played := own.get(mistake.action_index))
        ]
    mistakes.sort(key=lambda each: each.loss_chance_better - each.loss_chance_played)
    return pb.GetReviewResponse(mistakes=mistakes[:MISTAKES_SHOWN], own_plays=own_plays)
