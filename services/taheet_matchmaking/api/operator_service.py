"""The handlers of MatchmakingOperatorService."""

import re
from dataclasses import dataclass

from pydantic import ValidationError

from taheet_matchmaking.api.messages import CLOCKED_SPEEDS, maintenance_message, queue_message, read_enum
from taheet_matchmaking.queues.ticket_queue import TicketQueue
from taheet_matchmaking.queues.waits import DAY_MS
from taheet_matchmaking.seating.live_settings import Action, LiveSettings
from taheet_matchmaking.seating.peers import SPEEDS
from taheet_matchmaking.seating.room import Speed
from taheet_matchmaking.settings import MOST_QUEUES, QUEUE_ID, MatchmakingSettings, Queue, lowest_stake_first
from taheet_platform.clock import Clock
from taheet_platform.refusals import invalid
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.matchmaking.v1 import matchmaking_pb2
from taheet_proto.matchmaking.v1 import operator_pb2 as pb

USUAL_DAYS = 30
MOST_DAYS = 366
LONGEST_MAINTENANCE_DAYS = 30


@dataclass(frozen=True)
class OperatorHandlers:
    """Its reads go to the database, so an operator sees their change whichever replica answers."""

    settings: MatchmakingSettings
    clock: Clock
    live: LiveSettings
    tickets: TicketQueue

    async def get_maintenance_mode(
        self, request: pb.GetMaintenanceModeRequest, caller: Caller
    ) -> pb.GetMaintenanceModeResponse:
        await self.live.refresh()
        return pb.GetMaintenanceModeResponse(
            maintenance=maintenance_message(self.live.maintenance),
            last_change=_last_change(self.live.choices.maintenance_set),
        )

    async def set_maintenance_mode(
        self, request: pb.SetMaintenanceModeRequest, caller: Caller
    ) -> pb.SetMaintenanceModeResponse:
        action, end_ms = self._action(caller), request.expected_end_ms
        if request.on and end_ms and not 0 < end_ms - action.at_ms <= LONGEST_MAINTENANCE_DAYS * DAY_MS:
            raise invalid("expected_end_ms", f"must be within the next {LONGEST_MAINTENANCE_DAYS} days, or 0")
        await self.live.set_maintenance(action, on=request.on, expected_end_ms=end_ms)
        return pb.SetMaintenanceModeResponse(maintenance=maintenance_message(self.live.maintenance))

    async def get_queues(self, request: pb.GetQueuesRequest, caller: Caller) -> pb.GetQueuesResponse:
        await self.live.refresh()
        choices = self.live.choices
        return pb.GetQueuesResponse(
            queues=self._on_offer(),
            default_queues=map(_terms, self.settings.queues),
            replaced=bool(choices.queues),
            version=choices.queues_version,
            last_change=_last_change(choices.queues_set),
        )

    async def set_queues(self, request: pb.SetQueuesRequest, caller: Caller) -> pb.SetQueuesResponse:
        if len(request.queues) > MOST_QUEUES:
            raise invalid("queues", f"must be at most {MOST_QUEUES}")
        asked = tuple(_read_queue(f"queues[{number}]", each) for number, each in enumerate(request.queues))
        try:
            queues = lowest_stake_first(asked)
        except ValueError as error:
            raise invalid("queues", f"cannot be used: {error}") from None
        await self.live.set_queues(self._action(caller), queues, request.version)
        return pb.SetQueuesResponse(queues=self._on_offer(), version=self.live.choices.queues_version)

    async def get_queue_wait_chart(
        self, request: pb.GetQueueWaitChartRequest, caller: Caller
    ) -> pb.GetQueueWaitChartResponse:
        if request.days > MOST_DAYS:
            raise invalid("days", f"must be at most {MOST_DAYS}")
        if request.queue_id and not re.fullmatch(QUEUE_ID, request.queue_id):
            raise invalid("queue_id", "is not the id of a queue")
        await self.tickets.waits.flush()
        days, queue_ids = await self.tickets.waits.last_days(request.days or USUAL_DAYS, request.queue_id)
        return pb.GetQueueWaitChartResponse(
            days=[
                pb.QueueWaitDay(
                    starts_at_ms=each.day * DAY_MS,
                    seated=each.seated,
                    abandoned=each.abandoned,
                    mean_wait_ms=each.mean_ms,
                    median_wait_ms=each.percentile_ms(50),
                    p95_wait_ms=each.percentile_ms(95),
                )
                for each in days
            ],
            queue_ids=queue_ids,
        )

    def _action(self, caller: Caller) -> Action:
        return Action(caller.action_id, caller.operator_name, self.clock.now_ms())

    def _on_offer(self) -> list[matchmaking_pb2.Queue]:
        waiting_in = self.tickets.matcher.waiting_in
        return [
            queue_message(queue, self.live.bots_after_ms(queue), waiting_in(queue, load_test=False))
            for queue in self.live.queues
        ]


def _read_queue(field: str, terms: pb.QueueTerms) -> Queue:
    speed = read_enum(f"{field}.speed", terms.speed, CLOCKED_SPEEDS, Speed.NORMAL)
    given = {"id": terms.queue_id.strip(), "seats": terms.seats, "stake": terms.stake}
    try:
        return Queue.model_validate(given | {"stages": terms.stages or 1, "speed": speed.value})
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("id",):
            raise invalid(f"{field}.queue_id", "must be 1 to 32 lowercase letters, digits, - and _") from None
        raise invalid(f"{field}.{fault['loc'][0]}", fault["msg"].removeprefix("Input ")) from None


def _terms(queue: Queue) -> pb.QueueTerms:
    speed = SPEEDS[Speed(queue.speed)]
    return pb.QueueTerms(
        queue_id=queue.id, seats=queue.seats, stake=queue.stake, stages=queue.stages, speed=speed
    )


def _last_change(action: Action | None) -> pb.LastChange | None:
    return pb.LastChange(operator_name=action.operator_name, at_ms=action.at_ms) if action else None
