"""A worker that its callers reach, and that cannot reach the database."""

import asyncio
from urllib.parse import urlsplit

import pytest
from tests.support.relay import relay_to
from tests.support.waiting import eventually

from taheet_platform.ids import new_id
from taheet_platform.refusals import Refusal
from taheet_proto.table.v1 import internal_pb2 as pb

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)]


async def test_it_refuses_what_another_could_answer_without_waiting_for_the_database(worker, database_url):
    port = urlsplit(database_url).port
    async with relay_to(port) as relay:
        # Whatever waited for the database would outlast the calls.
        url = f"{database_url.replace(f':{port}', f':{relay.port}')}?connect_timeout=600"
        async with worker(database_url=url, lease_seconds=3, database_statement_seconds=600) as gateway:
            stub = gateway.stub
            calls = {
                stub.ResolveRooms: pb.ResolveRoomsRequest(room_ids=[new_id()]),
                stub.FindPractice: pb.FindPracticeRequest(player_id=new_id()),
                stub.ListResults: pb.ListResultsRequest(),
            }

            async def ask(call):
                try:
                    async with asyncio.timeout(2):
                        await call
                except Refusal as refusal:
                    return refusal.reason
                except TimeoutError:
                    return "silence"
                return "OK"

            async def all_answer(expected):
                asking = [gateway.peer.call(*each, timeout=60, attempts=1) for each in calls.items()]
                return set(await asyncio.gather(*map(ask, [gateway.open(), *asking]))) == {expected}

            relay.stop_answering()
            relay.go_silent()
            await eventually(lambda: all_answer("UNAVAILABLE"), "the refusals", 20)
            relay.answer_again()
            relay.break_connections()
            await eventually(lambda: all_answer("OK"), "the answers")
