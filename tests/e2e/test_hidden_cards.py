import contextlib
import dataclasses

import pytest
from tests.e2e.leaks import Exchange, Search, exchanges
from tests.e2e.party import reason_of
from tests.e2e.wire import Wire

from taheet_client.frames import TRAILERS, frame
from taheet_proto.table.v1 import room_pb2, table_pb2

WATCH = "/taheet.table.v1.TableService/WatchRoom"


@pytest.mark.both_transports
async def test_nobody_receives_a_card_that_they_could_not_see(players):
    wires = [await players.enter_async_context(Wire(players.url)) for _ in range(5)]
    *seated, spectator = viewers = [await players.guest(url=wire.url) for wire in wires]
    party = await players.party(seated, stages=2, spectators_allowed=True)
    watching = await players.table(spectator, party.room_id)

    async def pry():
        """Every way that there is to be sent the room again."""
        for viewer in viewers:
            async with viewer.table(party.room_id):
                pass
            request = table_pb2.WatchRoomRequest(room_id=party.room_id, after_event=0)
            async with contextlib.aclosing(viewer.stream(request, table_pb2.WatchRoomResponse)) as stream:
                await anext(stream)
            await viewer.matchmaking.status()
            await viewer.lounges.get(party.lounge.code)
            await reason_of(viewer.history.replay(party.room_id))
            await reason_of(viewer.history.review(party.room_id))
        # A refusal must not tell a card that someone holds from one that is burnt.
        anothers = next(table for table in party.tables if table is not party.mover and table.state.hand)
        assert await reason_of(party.mover.play(anothers.state.hand[0])) == "CARD_NOT_HELD"
        assert await reason_of(party.mover.hint()) == "NOT_PRACTICE"

    for stage in (1, 2):
        await pry()
        for accept in (False, True):
            await party.step()
            await party.ask(stage)
            await party.answer(accept)
        await pry()
        while party.state.stage == stage and not party.state.over:
            await party.step()
    await watching.until(lambda state: state.over)

    replay = await (await players.guest()).history.replay(party.room_id)
    received = dict(zip([0, 1, 2, 3, None], map(exchanges, wires), strict=True))
    for seat, everything in received.items():
        search = Search(replay, seat).through(everything)
        assert search.leaks == []
        assert search.cards_seen > 100

    # The search can fail: what one seat rightly got would be a leak to any other viewer.
    for seat in (1, None):
        leaks = " ".join(Search(replay, seat).through(received[0]).leaks)
        assert "StageStarted.hand" in leaks and "Snapshot.hand" in leaks and "TurnStarted.legal" in leaks
    assert "RequestAnswered.cards" in " ".join(Search(replay, 0).through(received[1]).leaks)
    for name, body in planted_leaks(replay).items():
        assert Search(replay, 0).through([dataclasses.replace(Exchange(WATCH), body=body)]).leaks, name


def planted_leaks(replay):
    stage = replay.stages[0]
    hidden, dealt = stage.hands[1].cards[0], stage.events[0].number

    def message(**fields):
        return frame(table_pb2.WatchRoomResponse(**fields).SerializeToString())

    return {
        "a card before it is played": message(
            events=[{"number": dealt, "turn_started": {"legal": [hidden]}}]
        ),
        "a card in a name": message(snapshot={"event_number": dealt, "room": {"name": f"has {hidden}"}}),
        "a seed for a hash": message(snapshot={"room": room_pb2.Room(seed_hashes=[stage.seed])}),
        "a seed in a name": message(snapshot={"room": {"name": stage.seed.hex()}}),
        "an unknown field": frame(b"\xfa\x01\x02" + hidden.encode()),
        "a card in a refusal": frame(f"grpc-message: seat%201%20has%20{hidden}".encode(), TRAILERS),
    }
