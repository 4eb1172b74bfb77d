"""HistoryService, answered by its own process, by a worker on its behalf, and by a worker that has none."""

from contextlib import AsyncExitStack

import pytest
from tests.table.gateway import PLAYERS, STRANGER, TOKEN

from taheet_launcher.ports import free_port
from taheet_platform.harness import running
from taheet_platform.refusals import Refusal
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.table.v1 import history_pb2 as pb
from taheet_proto.table.v1.history_pb2_grpc import HistoryServiceStub
from taheet_table.history import handlers, replays, reviews
from taheet_table.history.service import DEFINITION
from taheet_table.history.settings import HistorySettings
from taheet_table.names import Names


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path / 'table.db'}"


@pytest.fixture(autouse=True)
def no_accounts(monkeypatch):
    async def of(self, player_ids):
        return dict.fromkeys(player_ids, "Layla")

    monkeypatch.setattr(Names, "of", of)


def asking(gateway, seat):
    stub, caller = HistoryServiceStub(gateway.peer.channel), Caller(player_id=PLAYERS[seat])
    methods = {
        pb.ListMatchesRequest: stub.ListMatches,
        pb.GetReplayRequest: stub.GetReplay,
        pb.GetReviewRequest: stub.GetReview,
    }
    return lambda request: gateway.peer.call(methods[type(request)], request, caller=caller, timeout=30)


async def test_a_worker_passes_history_on_to_its_process_and_does_not_stand_in_for_it(worker, database_url):
    port = free_port()
    settings = HistorySettings(
        port=port,
        service_token=TOKEN,
        database_url=database_url,
        accounts_address=f"127.0.0.1:{free_port()}",
        nats_url=f"nats://127.0.0.1:{free_port()}",
    )
    async with AsyncExitStack() as history, worker(history_address=f"127.0.0.1:{port}") as gateway:
        await history.enter_async_context(running(DEFINITION, settings))
        room_id, ask = await gateway.played_out(await gateway.open(bots=1)), asking(gateway, 0)
        replay = await ask(pb.GetReplayRequest(room_id=room_id))
        assert [(seat.display_name, seat.bot_number) for seat in replay.room.seats][1:] == [
            ("Layla", 0),
            ("", 13),
        ]
        assert replay.stages[0].events[-1].HasField("match_ended")
        assert [match.room_id for match in (await ask(pb.ListMatchesRequest())).matches] == [room_id]
        review = await ask(pb.GetReviewRequest(room_id=room_id))
        assert review.HasField("own_plays") and review.own_plays == 0
        await history.aclose()
        with pytest.raises(Refusal, match="UNAVAILABLE"):
            await ask(pb.GetReplayRequest(room_id=room_id))


async def test_a_long_match_costs_more_of_the_limit_and_a_refused_caller_has_nothing_played(
    worker, monkeypatch
):
    async with worker() as gateway:
        room_id = await gateway.played_out(await gateway.open())
        request, ask = pb.GetReplayRequest(room_id=room_id), asking(gateway, 0)
        for _ in range(3):
            assert (await ask(request)).stages
        monkeypatch.setattr(handlers, "BYTES_PER_COST", 1)
        monkeypatch.delattr(replays, "replay")
        monkeypatch.delattr(reviews, "replay")
        with pytest.raises(Refusal, match="RATE_LIMITED"):
            await ask(request)
        monkeypatch.setattr(handlers, "BYTES_PER_COST", 2000)
        with pytest.raises(Refusal, match="NOT_SEATED"):
            await asking(gateway, STRANGER)(pb.GetReviewRequest(room_id=room_id))
