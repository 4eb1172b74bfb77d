"""History's RPCs. A worker serves them too in a set-up that has no history process."""

from taheet_platform.player_data import serve_player_data
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.platform.v1 import player_data_pb2
from taheet_proto.table.v1 import fair_play_pb2, history_pb2, operator_pb2
from taheet_table.history.flags import FlagHandlers
from taheet_table.history.handlers import HistoryHandlers
from taheet_table.history.matches import FinishedMatches
from taheet_table.history.operators import OperatorHandlers
from taheet_table.history.player_data import PlayerDataHandlers
from taheet_table.names import Names
from taheet_table.storage.archive import Archive
from taheet_table.storage.rooms import RoomStore
from taheet_table.thinking import Thinker


def serve_history(service: Service[ServiceSettings], names: Names, thinker: Thinker) -> None:
    matches = FinishedMatches(Archive(service.database), names)
    for file, handlers in (
        (history_pb2, HistoryHandlers(service, matches, thinker)),
        (operator_pb2, OperatorHandlers(service, matches)),
        (fair_play_pb2, FlagHandlers(service, matches)),
    ):
        for descriptor in file.DESCRIPTOR.services_by_name.values():
            service.serve(descriptor, handlers)
    players = PlayerDataHandlers(matches, RoomStore(service.database))
    serve_player_data(service, players.export_page)
    service.serve(player_data_pb2.DESCRIPTOR.services_by_name["ReportedRoomService"], players)
