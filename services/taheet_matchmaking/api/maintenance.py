"""Telling players of maintenance: when they ask, and when it begins or ends."""

import asyncio

from taheet_matchmaking.api.messages import maintenance_message
from taheet_matchmaking.lounges.lounge import LoungeState
from taheet_matchmaking.lounges.lounges import Lounges
from taheet_matchmaking.queues.ticket_queue import TicketQueue
from taheet_matchmaking.seating import live_settings
from taheet_matchmaking.seating.live_settings import Choices, LiveSettings
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.api.v1.notice_pb2 import TOPIC_STATUS
from taheet_proto.matchmaking.v1 import maintenance_pb2 as pb

# On this notice a gateway reads all its players' statuses again, which takes a while if they are many.
EVERYONE = "everyone"


class MaintenanceHandlers:
    def __init__(
        self, service: Service[ServiceSettings], live: LiveSettings, tickets: TicketQueue, lounges: Lounges
    ) -> None:
        self._service = service
        self._live = live
        self._tickets = tickets
        self._lounges = lounges
        live.on_change.append(self._note_change)

    async def get_maintenance(
        self, request: pb.GetMaintenanceRequest, caller: Caller
    ) -> pb.GetMaintenanceResponse:
        return pb.GetMaintenanceResponse(maintenance=maintenance_message(self._live.maintenance))

    def _note_change(self, before: Choices) -> None:
        if before.maintenance != self._live.maintenance:
            self._service.spawn("tell of maintenance", self._tell())

    async def _tell(self) -> None:
        # The status may be asked of any replica, so they must all know by then.
        await asyncio.sleep(1.5 * live_settings.REFRESH_SECONDS)
        waiting = [ticket.player.player_id for ticket in self._tickets.watchers.watched()]
        for lounge in self._lounges.watchers.watched():
            waiting += lounge.people if lounge.state is LoungeState.OPEN else ()
        self._service.notices.send([EVERYONE, *waiting], TOPIC_STATUS)
