"""HistoryService: lists, replays and reviews of matches that are over."""

from collections.abc import Iterator, Sequence

from taheet_platform import paging
from taheet_platform.buckets import Buckets
from taheet_platform.ids import is_id
from taheet_platform.refusals import Refusal, invalid
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.game.v1 import game_pb2
from taheet_proto.table.v1 import history_pb2 as pb
from taheet_rules import Action, Answer, Play, Request
from taheet_table import journal, views
from taheet_table import room_events as saw
from taheet_table.commands import Mover
from taheet_table.messages import KIND_OF, hint_message, result_message, room_message
from taheet_table.names import Names
from taheet_table.refusals import TableReason
from taheet_table.room import Room
from taheet_table.room_events import Event
from taheet_table.store import Store
from taheet_table.terms import Kind, Terms
from taheet_table.thinking import Thinker, ThinkerBusy

MISTAKES_SHOWN = 5

#: A stage's deal, and its events from the deal on with their numbers.
Played = tuple[saw.StageStarted, list[tuple[int, Event]]]


class HistoryHandlers:
    def __init__(self, store: Store, names: Names, thinker: Thinker, *, rate_limits: bool) -> None:
        self._store = store
        self._names = names
        self._thinker = thinker
        self._rate_limits = rate_limits
        self._reviews = Buckets(per_second=1 / 30, burst=3)
        # A replay runs the whole match again on the loop that also runs tables.
        self._replays = Buckets(per_second=1, burst=20)

    async def list_matches(self, request: pb.ListMatchesRequest, caller: Caller) -> pb.ListMatchesResponse:
        if request.kind and request.kind not in KIND_OF:
            raise invalid("kind", "is not a kind of room")
        size, before = (
            paging.page_size(request.page_size),
            paging.read_page_token(request.page_token, int, str),
        )
        found = await self._store.matches_of(caller.player_id, KIND_OF.get(request.kind), before, size + 1)
        matches = [game_pb2.MatchResult.FromString(result) for result in found[:size]]
        seats = [seat for match in matches for seat in match.seats]
        names = await self._names.of(seat.player_id for seat in seats)
        for seat in seats:
            seat.display_name = names.get(seat.player_id, "")
        token = (
            paging.page_token(matches[-1].finished_at_ms, matches[-1].room_id) if len(found) > size else ""
        )
        return pb.ListMatchesResponse(matches=matches, next_page_token=token)

    async def get_replay(self, request: pb.GetReplayRequest, caller: Caller) -> pb.GetReplayResponse:
        room, stages = await self._played(request.room_id, caller)
        assert room.result is not None
        terms = room.terms.named(await self._names.of(room.terms.people))
        response = pb.GetReplayResponse(room=room_message(terms), result=result_message(terms, room.result))
        for seed, (dealt, events) in zip(terms.seeds, stages, strict=False):
            stage = response.stages.add(
                seed=seed, hands=[pb.Hand(cards=views.card_names(h)) for h in dealt.hands]
            )
            for number, event in events:
                message = stage.events.add(number=number)
                views.describe(message, event, terms)
                if isinstance(event, saw.RequestAnswered):
                    views.reveal(message, event, event.asker)
        return response

    async def get_review(self, request: pb.GetReviewRequest, caller: Caller) -> pb.GetReviewResponse:
        room, stages = await self._played(request.room_id, caller)
        if (seat := room.terms.seat_of(caller.player_id)) is None:
            raise Refusal(TableReason.NOT_SEATED)
        if self._rate_limits:
            self._reviews.take(caller.player_id)
        mistakes = []
        for dealt, events in stages:
            acts = list(_actions([event for _, event in events]))
            try:
                found = await self._thinker.review(
                    dealt.hands,
                    [action for action, _ in acts],
                    lounge=room.terms.kind is Kind.LOUNGE,
                    seat=seat,
                )
            except ThinkerBusy:
                raise Refusal(TableReason.COACH_BUSY) from None
            for mistake in found:
                _, played = acts[mistake.action_index]
                if isinstance(played, saw.CardPlayed) and played.mover is Mover.PLAYER:
                    message = pb.Mistake(
                        stage=dealt.stage,
                        turn=played.turn,
                        played=str(played.card),
                        better=hint_message(mistake.hint),
                        loss_chance_played=mistake.loss_chance_played,
                        loss_chance_better=mistake.loss_chance_better,
                    )
                    mistakes.append(message)
        mistakes.sort(key=lambda each: each.loss_chance_better - each.loss_chance_played)
        return pb.GetReviewResponse(mistakes=mistakes[:MISTAKES_SHOWN])

    async def _played(self, room_id: str, caller: Caller) -> tuple[Room, list[Played]]:
        if self._rate_limits and not caller.load_test:
            self._replays.take(caller.player_id)
        stored = await self._store.find(room_id) if is_id(room_id) else None
        if stored is None:
            raise Refusal(TableReason.ROOM_NOT_FOUND)
        if stored.result is None:
            raise Refusal(TableReason.MATCH_NOT_OVER)
        if game_pb2.MatchResult.FromString(stored.result).outcome == game_pb2.OUTCOME_VOIDED:
            raise Refusal(TableReason.MATCH_VOIDED)
        room = Room.open(Terms.from_json(stored.terms))
        stages: list[Played] = []
        for number, event in enumerate(journal.run(room, journal.unpack(stored.archived_journal or b"")), 1):
            if isinstance(event, saw.StageStarted):
                stages.append((event, []))
            if stages:
                stages[-1][1].append((number, event))
        return room, stages


def _actions(events: Sequence[Event]) -> Iterator[tuple[Action, Event]]:
    for event in events:
        match event:
            case saw.CardPlayed():
                yield Play(event.seat, event.card), event
            case saw.CardsRequested():
                yield Request(event.asker, event.giver), event
            case saw.RequestAnswered():
                yield Answer(event.giver, event.accepted), event
