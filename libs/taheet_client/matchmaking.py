"""Practice, the Ranked queues, and where the player is."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator

from taheet_client.channel import Channel, new_id
from taheet_client.choices import BotLevel, Speed, level_value, speed_value
from taheet_client.refusals import Code, Refused
from taheet_proto.matchmaking.v1 import maintenance_pb2, reason_pb2
from taheet_proto.matchmaking.v1 import matchmaking_pb2 as pb

_UNDECIDED = (pb.TICKET_STATE_WAITING, pb.TICKET_STATE_MATCHED)


def seated_room(ticket: pb.Ticket) -> str:
    """The room of a ticket in its final state; a ticket that ended otherwise raises `Refused`."""
    if ticket.state == pb.TICKET_STATE_SEATED:
        return ticket.room_id
    if ticket.state == pb.TICKET_STATE_REFUSED:
        reason = reason_pb2.Reason.Name(ticket.refusal).removeprefix("REASON_")
    else:
        reason = pb.TicketState.Name(ticket.state).replace("_STATE", "")
    raise Refused(Code.FAILED_PRECONDITION, reason, "the ticket ended without a seat")


class Matchmaking:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def practice(
        self,
        *,
        seats: int = 4,
        stages: int = 1,
        speed: Speed = "normal",
        bots: BotLevel = "medium",
        turn_clock: bool = False,
        keep_unfinished: bool = False,
    ) -> str:
        """Open a Practice room and return its id. An unfinished one is replaced, unless it is kept."""
        request = pb.StartPracticeRequest(
            request_id=new_id(),
            seats=seats,
            stages=stages,
            speed=speed_value(speed),
            bot_level=level_value(bots),
            turn_clock=turn_clock,
            keep_unfinished=keep_unfinished,
        )
        return (await self._channel.call(request, pb.StartPracticeResponse)).room_id

    async def ranked(self, queue_id: str = "") -> str:
        """Wait in a queue, the first by default, for a room's id. Cancelling the wait leaves the queue."""
        ticket = await self.create_ticket(queue_id)
        try:
            async for news in self.watch_ticket(ticket.ticket_id):
                ticket = news
        except asyncio.CancelledError:
            # A ticket that nobody watches expires, so this needs no patience.
            with contextlib.suppress(Refused, TimeoutError):
                await asyncio.wait_for(self.cancel_ticket(ticket.ticket_id), 2)
            raise
        return seated_room(ticket)

    async def queues(self) -> AsyncGenerator[pb.Queue, None]:
        """The Ranked queues, lowest stake first."""
        async for page in self._channel.pages(pb.ListQueuesRequest(), pb.ListQueuesResponse):
            for queue in page.queues:
                yield queue

    async def create_ticket(self, queue_id: str = "", *, ticket_id: str | None = None) -> pb.Ticket:
        request = pb.CreateTicketRequest(ticket_id=ticket_id or new_id(), queue_id=queue_id)
        return (await self._channel.call(request, pb.CreateTicketResponse)).ticket

    async def watch_ticket(self, ticket_id: str) -> AsyncGenerator[pb.Ticket, None]:
        """The ticket as it waits, up to and including its final state."""
        stream = self._channel.follow(
            pb.WatchTicketRequest(ticket_id=ticket_id),
            pb.WatchTicketResponse,
            final=lambda reply: reply.ticket.state not in _UNDECIDED,
        )
        async with contextlib.aclosing(stream):
            async for reply in stream:
                yield reply.ticket

    async def cancel_ticket(self, ticket_id: str) -> pb.Ticket:
        """Leave the queue. The ticket's state says which came first, the cancel or the match."""
        request = pb.CancelTicketRequest(ticket_id=ticket_id)
        return (await self._channel.call(request, pb.CancelTicketResponse)).ticket

    async def maintenance(self) -> maintenance_pb2.Maintenance | None:
        """Why no match can start, if none can. It needs no sign-in."""
        request = maintenance_pb2.GetMaintenanceRequest()
        answer = await self._channel.call(request, maintenance_pb2.GetMaintenanceResponse)
        return answer.maintenance if answer.HasField("maintenance") else None

    async def status(self) -> pb.GetStatusResponse:
        """The room, Lounge or queue that the player is in, or else their rematch and what has lapsed."""
        return await self._channel.call(pb.GetStatusRequest(), pb.GetStatusResponse)
