"""Economy or ranking on its real harness, database and NATS, with the test playing table and accounts."""

import json
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

import nats
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from google.protobuf import message_factory
from tests.support.operator_log import OPERATOR, LocalOperatorLog
from tests.support.waiting import eventually

from taheet_launcher.ports import free_port
from taheet_platform import event_tables, harness, migrations
from taheet_platform.bus import STREAM
from taheet_platform.feeds import MATCH_FINISHED
from taheet_platform.peers import Peer
from taheet_platform.refusals import Common, Refusal
from taheet_platform.settings import ServiceSettings
from taheet_proto.accounts.v1 import accounts_pb2, operator_log_pb2
from taheet_proto.accounts.v1 import internal_pb2 as accounts_internal
from taheet_proto.accounts.v1.events_pb2 import PlayerRemoved, PlayerRestored
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.platform.v1 import player_data_pb2
from taheet_proto.table.v1 import internal_pb2 as table_internal

TOKEN = "a-service-token-for-tests"


@asynccontextmanager
async def migrated(definition, database_url):
    database = definition.open_database(definition.settings(service_token=TOKEN, database_url=database_url))
    try:
        await migrations.migrate(database, definition.migrations)
        yield database
    finally:
        await database.close()


async def dump(database):
    """Every row of every table, but for how far the service has read."""
    tables = sa.MetaData()
    async with database.snapshot() as connection:
        await connection.run_sync(tables.reflect)
        return {
            name: sorted(map(tuple, await connection.execute(table.select())), key=repr)
            for name, table in tables.tables.items()
            if name != event_tables.FEED_CURSORS.name
        }


async def schema_differences(database, metadata):
    def compare(connection):
        options = {"include_object": lambda thing, name, *_: name not in event_tables.METADATA.tables}
        return compare_metadata(MigrationContext.configure(connection, opts=options), metadata)

    async with database.read() as connection:
        return await connection.run_sync(compare)


@contextmanager
def refused(reason, **metadata):
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.reason == reason
    assert metadata.items() <= caught.value.metadata.items()


def _page(facts, cursor):
    start = int(cursor or 0)
    fresh = facts[start : start + 200]
    return fresh, str(start + len(fresh) or "")


class Neighbours:
    """What table and accounts know."""

    def __init__(self):
        self.rooms = {}
        self.results = []
        self.changes = []
        self.operator_log = LocalOperatorLog()
        self.names = {}
        self.away = False
        self.resolved = 0

    def open(self, room_id):
        self.rooms[room_id] = table_internal.RoomStatus(room_id=room_id, state=table_internal.ROOM_STATE_OPEN)

    def end(self, result):
        self.rooms[result.room_id] = table_internal.RoomStatus(
            room_id=result.room_id, state=table_internal.ROOM_STATE_ENDED, result=result
        )

    async def resolve_rooms(self, request, caller):
        self._answer_or_refuse()
        self.resolved += 1
        state = (
            table_internal.ROOM_STATE_BARRED if request.bar_missing else table_internal.ROOM_STATE_UNSPECIFIED
        )
        missing = [table_internal.RoomStatus(room_id=room_id, state=state) for room_id in request.room_ids]
        return table_internal.ResolveRoomsResponse(
            rooms=[self.rooms.setdefault(room.room_id, room) for room in missing]
        )

    async def list_results(self, request, caller):
        self._answer_or_refuse()
        fresh, cursor = _page(self.results, request.cursor)
        return table_internal.ListResultsResponse(results=fresh, cursor=cursor)

    async def list_account_changes(self, request, caller):
        self._answer_or_refuse()
        fresh, cursor = _page(self.changes, request.cursor)
        return accounts_internal.ListAccountChangesResponse(
            removals=[each for each in fresh if isinstance(each, PlayerRemoved)],
            restorations=[each for each in fresh if isinstance(each, PlayerRestored)],
            cursor=cursor,
        )

    async def lookup_players(self, request, caller):
        self._answer_or_refuse()
        known = [each for each in request.player_ids if each in self.names]
        return accounts_internal.LookupPlayersResponse(
            players=[accounts_pb2.Player(player_id=each, display_name=self.names[each]) for each in known]
        )

    def _answer_or_refuse(self):
        if self.away:
            raise Refusal(Common.UNAVAILABLE)

    def __getattr__(self, rpc_that_is_never_called):
        return pytest.fail

    async def wire(self, service):
        service.serve(table_internal.DESCRIPTOR.services_by_name["TableInternalService"], self)
        service.serve(accounts_internal.DESCRIPTOR.services_by_name["AccountInternalService"], self)
        service.serve(operator_log_pb2.DESCRIPTOR.services_by_name["OperatorLogService"], self.operator_log)


class Rig:
    def __init__(self, database, neighbours, peer, jetstream, api):
        self.database = database
        self.neighbours = neighbours
        self._peer = peer
        self._jetstream = jetstream
        files = (module.DESCRIPTOR for module in (*api, player_data_pb2))
        services = (service for file in files for service in file.services_by_name.values())
        self._methods = {method.name: method for service in services for method in service.methods}

    async def call(self, name, as_player="", *, operator=False, **fields):
        method = self._methods[name]
        request, response = map(message_factory.GetMessageClass, (method.input_type, method.output_type))
        stub = self._peer.channel.unary_unary(
            f"/{method.containing_service.full_name}/{name}", request.SerializeToString, response.FromString
        )
        caller = Caller(player_id=as_player, operator=operator, operator_credential=OPERATOR * operator)
        return await self._peer.call(stub, request(**fields), caller=caller, timeout=60)

    async def export(self, player_id):
        """Every page, joined."""
        records, token = defaultdict(list), None
        while token != "":
            page = await self.call("ExportPlayerData", player_id=player_id, page_token=token)
            for section in page.sections:
                records[section.name] += map(json.loads, section.json_records)
            token = page.next_page_token
        return records

    async def publish(self, *events, subject=MATCH_FINISHED):
        """As their owner would: into its list, then to NATS."""
        (self.neighbours.results if subject == MATCH_FINISHED else self.neighbours.changes).extend(events)
        await self.announce(*events, subject=subject)

    async def announce(self, *events, subject=MATCH_FINISHED):
        """To NATS alone. Returns when the service has acknowledged them all."""

        async def consumer():
            if not await self._jetstream.streams_info():
                return None
            consumers = await self._jetstream.consumers_info(STREAM)
            return next((each for each in consumers if each.config.filter_subject == subject), None)

        async def drained():
            found = await consumer()
            return found.ack_floor.stream_seq >= last.seq

        await eventually(consumer, "the service to subscribe")
        for event in events:
            payload = event if isinstance(event, bytes) else event.SerializeToString()
            last = await self._jetstream.publish(subject, payload)
        await eventually(drained, "the events to be acknowledged")


@asynccontextmanager
async def rigged(definition, api, database_url, nats_url, **settings):
    neighbours, their_port, own_port = Neighbours(), free_port(), free_port()
    own = definition.settings(
        service_token=TOKEN,
        port=own_port,
        database_url=database_url,
        nats_url=nats_url,
        table_address=f"127.0.0.1:{their_port}",
        accounts_address=f"127.0.0.1:{their_port}",
        **settings,
    )
    async with AsyncExitStack() as stack:
        theirs = harness.Definition("neighbours", ServiceSettings, neighbours.wire)
        await stack.enter_async_context(
            harness.running(theirs, ServiceSettings(service_token=TOKEN, port=their_port))
        )
        service = await stack.enter_async_context(harness.running(definition, own))
        peer, client = Peer(f"127.0.0.1:{own_port}", TOKEN), await nats.connect(nats_url)
        stack.push_async_callback(peer.close)
        stack.push_async_callback(client.close)
        yield Rig(service.database, neighbours, peer, client.jetstream(timeout=30), api)
