"""The handlers of MatchmakingService."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass

from taheet_match.kinds import RoomKind
from taheet_matchmaking.api import messages
from taheet_matchmaking.api.messages import lounge_message, player_of
from taheet_matchmaking.api.status import StatusReader
from taheet_matchmaking.lounges.lounge import LoungeState
from taheet_matchmaking.practice import Practice, practice_room
from taheet_matchmaking.queues.ticket import Ticket, TicketState
from taheet_matchmaking.queues.ticket_queue import TicketQueue, own
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.live_settings import LiveSettings
from taheet_matchmaking.seating.peers import BOT_LEVELS, SPEEDS
from taheet_matchmaking.seating.presence import Presence
from taheet_matchmaking.seating.room import BotLevel, Speed
from taheet_matchmaking.settings import MatchmakingSettings, Queue
from taheet_platform.clock import Clock
from taheet_platform.ids import checked_id
from taheet_platform.paging import page_size, page_token, read_page_token
from taheet_platform.refusals import Refusal, invalid
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.matchmaking.v1 import matchmaking_pb2 as pb

_TICKET_STATES = {state: pb.TicketState.Value(f"TICKET_STATE_{state.name}") for state in TicketState}
_UINT32_MAX = 2**32 - 1


@dataclass(frozen=True)
class MatchmakingHandlers:
    settings: MatchmakingSettings
    live: LiveSettings
    clock: Clock
    practice: Practice
    tickets: TicketQueue
    statuses: StatusReader
    presence: Presence

    async def start_practice(
        self, request: pb.StartPracticeRequest, caller: Caller
    ) -> pb.StartPracticeResponse:
        room = practice_room(
            player_of(caller),
            checked_id("request_id", request.request_id),
            messages.read_seats("seats", request.seats),
            messages.read_stages("stages", request.stages),
            messages.read_enum("speed", request.speed, SPEEDS, Speed.NORMAL),
            messages.read_enum("bot_level", request.bot_level, BOT_LEVELS, BotLevel.MEDIUM),
            clock=request.turn_clock,
        )
        room_id = await self.practice.start(room, keep_unfinished=request.keep_unfinished)
        return pb.StartPracticeResponse(room_id=room_id, resumed=room_id != room.room_id)

    async def list_queues(self, request: pb.ListQueuesRequest, caller: Caller) -> pb.ListQueuesResponse:
        (start,) = read_page_token(request.page_token, int) or (0,)
        if start < 0:
            raise invalid("page_token", "is not one that this list gave out")
        end = start + page_size(request.page_size)
        return pb.ListQueuesResponse(
            queues=[self._queue(queue, caller) for queue in self.live.queues[start:end]],
            next_page_token=page_token(end) if end < len(self.live.queues) else "",
        )

    async def create_ticket(self, request: pb.CreateTicketRequest, caller: Caller) -> pb.CreateTicketResponse:
        ticket_id = checked_id("ticket_id", request.ticket_id)
        ticket = await self.tickets.enter(player_of(caller), ticket_id, request.queue_id)
        return pb.CreateTicketResponse(ticket=self._ticket(ticket))

    async def watch_ticket(
        self, request: pb.WatchTicketRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchTicketResponse]:
        ticket_id, tick = checked_id("ticket_id", request.ticket_id), self.settings.ticket_tick_seconds
        async with aclosing(self.tickets.watchers.follow(ticket_id, tick)) as versions:
            async for version in versions:
                ticket = own(version, caller.player_id)
                # Making the ticket vouched for its player, so one that is seated quickly costs no write.
                if not ticket.final and self.clock.now_ms() - ticket.created_at_ms > tick * 500:
                    self.presence.saw(caller.player_id)
                yield pb.WatchTicketResponse(ticket=self._ticket(ticket))
                if ticket.final:
                    return
        raise Refusal(Reason.TICKET_NOT_FOUND)

    async def cancel_ticket(self, request: pb.CancelTicketRequest, caller: Caller) -> pb.CancelTicketResponse:
        ticket = await self.tickets.cancel(caller.player_id, checked_id("ticket_id", request.ticket_id))
        return pb.CancelTicketResponse(ticket=self._ticket(ticket))

    async def get_status(self, request: pb.GetStatusRequest, caller: Caller) -> pb.GetStatusResponse:
        status = await self.statuses.of(caller.player_id, passive=request.passive)
        response = pb.GetStatusResponse(
            practice_room_id=status.practice_room_id,
            maintenance=messages.maintenance_message(self.live.maintenance),
        )
        ticket, lounge = status.ticket, status.lounge
        if ticket and ticket.state is TicketState.SEATED:
            response.room_id, response.room_kind = ticket.room_id or "", RoomKind.RANKED.number
        elif ticket and not ticket.final:
            response.ticket.CopyFrom(self._ticket(ticket))
        if lounge and caller.player_id in lounge.occupants:
            response.lounge.CopyFrom(lounge_message(lounge, caller.player_id))
            if lounge.state is LoungeState.PLAYING:
                response.room_id, response.room_kind = lounge.room_id or "", RoomKind.LOUNGE.number
        if status.tournament_id:
            response.tournament_id = status.tournament_id
            if status.room_id:
                response.room_id, response.room_kind = status.room_id, RoomKind.LOUNGE.number
        if status.rematch:
            response.rematch.CopyFrom(lounge_message(status.rematch, caller.player_id))
        if status.finished_lounge:
            response.finished_lounge.CopyFrom(lounge_message(status.finished_lounge, caller.player_id))
        if lapse := status.lapse:
            response.lapse.CopyFrom(
                pb.Lapse(
                    ticket_id=lapse.place.ticket_id or "",
                    lounge_id=lapse.place.lounge_id or "",
                    reason=messages.reason_of(lapse.reason),
                    at_ms=lapse.at_ms,
                )
            )
        return response

    def _queue(self, queue: Queue, caller: Caller) -> pb.Queue:
        waiting = self.tickets.matcher.waiting_in(queue, load_test=caller.load_test)
        return messages.queue_message(queue, self.live.bots_after_ms(queue), waiting)

    def _ticket(self, ticket: Ticket) -> pb.Ticket:
        waited_ms = min(
            max((ticket.ended_at_ms or self.clock.now_ms()) - ticket.created_at_ms, 0), _UINT32_MAX
        )
        message = pb.Ticket(
            ticket_id=ticket.ticket_id,
            queue_id=ticket.queue.id,
            state=_TICKET_STATES[ticket.state],
            room_id=(ticket.room_id or "") if ticket.state is TicketState.SEATED else "",
            refusal=messages.reason_of(ticket.reason),
            created_at_ms=ticket.created_at_ms,
            waited_ms=waited_ms,
        )
        if ticket.state is TicketState.WAITING:
            message.waiting = max(
                1, self.tickets.matcher.waiting_in(ticket.queue, load_test=ticket.player.load_test)
            )
            message.rating_window = min(self.tickets.matcher.window.after(waited_ms), _UINT32_MAX)
            message.paused = self.live.maintenance is not None
            bots_after_ms = self.live.bots_after_ms(ticket.queue)
            if bots_after_ms is not None and ticket.may_meet_bots and not message.paused:
                message.bots_at_ms = ticket.created_at_ms + bots_after_ms
        return message
