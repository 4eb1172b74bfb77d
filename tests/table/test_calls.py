"""What players' calls do at a real worker, in rooms that are running and in rooms that have ended."""

from dataclasses import replace

import nats
import pytest
from prometheus_client import REGISTRY
from tests.match.playing import Sitting, terms_for
from tests.support.waiting import eventually
from tests.table.gateway import PLAYERS, STRANGER, TOKEN
from tests.table.storing import store

from taheet_match.commands import Deal, Return
from taheet_match.kinds import RoomKind
from taheet_match.terms import Seat
from taheet_platform.clock import SYSTEM_CLOCK, Clock, now_ms
from taheet_platform.notices import subject_of
from taheet_platform.service import CannotStart
from taheet_proto.api.v1.notice_pb2 import TOPIC_STATUS, TOPIC_TURN, Notice
from taheet_proto.game.v1 import game_pb2
from taheet_proto.game.v1.game_pb2 import ROOM_KIND_PRACTICE
from taheet_proto.table.v1 import room_pb2, table_pb2
from taheet_proto.table.v1.internal_pb2 import FindPracticeRequest
from taheet_table.api.link_reader import LinkReader
from taheet_table.api.table_calls import TableCalls
from taheet_table.cluster.address import advertised_address
from taheet_table.settings import TableSettings


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path / 'table.db'}"


def first_out_of_a_practice():
    """A Practice match of two stages with very slow bots, played until its person is the first out."""
    for seed in range(100):
        terms = terms_for(
            "pbbb", kind=RoomKind.PRACTICE, stages=2, seed=seed, bot_pause_ms=10**6, stage_pause_ms=10**6
        )
        table = Sitting(replace(terms, seats=(Seat.of_person(PLAYERS[0]), *terms.seats[1:])))
        table.apply(Deal())
        while not table.match.stage.out:
            table.wait()
        if table.match.stage.out == (0,):
            return table
    raise AssertionError("the person was never the first out")


def abandoned(times):
    """A slow Lounge match in which seat 0 has lost its seat to the stand-in that many times."""
    terms = terms_for("ppp", turn_ms=10**6, bot_pause_ms=10**6, request_ms=10**6)
    table = Sitting(replace(terms, seats=(*map(Seat.of_person, PLAYERS[:2]), terms.seats[2])))
    table.wait()
    for _ in range(times):
        table.apply(Return(0))
        while not table.match.seats[0].stand_in:
            table.wait() if table.match.stage.turn == 0 else table.play(str(min(table.match.stage.legal)))
    return table


def rebuilds():
    return REGISTRY.get_sample_value("taheet_ended_rooms_rebuilt_total")


def test_a_call_with_no_handler_stops_the_worker_from_starting():
    handlers = TableCalls(TableSettings(service_token=TOKEN), SYSTEM_CLOCK, None).handlers()
    del handlers[table_pb2.SayRequest]
    with pytest.raises(CannotStart, match=r"TableService\.Say needs a handler"):
        LinkReader(handlers)


@pytest.mark.parametrize(
    ("host", "advertised", "address"),
    [
        ("*", "fd00::7", "[fd00::7]:9"),
        ("*", "[fd00::7]", "[fd00::7]:9"),
        ("::1", "", "[::1]:9"),
        ("*", "t-0", "t-0:9"),
    ],
)
def test_a_worker_names_an_address_that_can_be_dialled(host, advertised, address):
    settings = TableSettings(service_token=TOKEN, host=host, advertise_host=advertised, port=9)
    assert advertised_address(settings) == address


@pytest.mark.parametrize("host", ["*", "0.0.0.0", "::"])
def test_a_worker_that_listens_everywhere_must_be_told_its_address(host):
    with pytest.raises(CannotStart, match="TAHEET_ADVERTISE_HOST"):
        advertised_address(TableSettings(service_token=TOKEN, host=host))


async def test_a_resumed_stream_leaves_the_seat_with_the_stand_in_and_an_act_takes_it_back(worker):
    async def stood_in(room_id, **options):
        await gateway.watch(room_id, 0, **options)
        return (await gateway.watch(room_id, 1))[1].seats[0].stand_in

    async with worker() as gateway:
        once, twice, asking = [await store(gateway.database, abandoned(times)) for times in (1, 2, 1)]
        assert await stood_in(once, after_event=1)
        assert not await stood_in(once)
        assert await stood_in(twice), "opening the room afresh works only once"
        assert await gateway.call(0, return_to_seat={"room_id": twice}) == "OK"
        assert not await stood_in(twice, after_event=1)
        assert await gateway.call(0, request_cards={"room_id": asking, "giver": 1, "request_id": "a"}) == "OK"
        assert not await stood_in(asking, after_event=1)


async def test_players_are_told_of_their_practice_room_and_of_turns_that_they_are_not_watching(
    worker, nats_url
):
    async def heard(seat):
        return Notice.FromString((await inboxes[seat].next_msg(timeout=30)).data)

    async with await nats.connect(nats_url) as bus, worker(nats_url=nats_url, gather_seconds=600) as gateway:
        inboxes = [await bus.subscribe(subject_of(player)) for player in PLAYERS[:2]]
        await bus.flush()
        await eventually(
            lambda: gateway.service.bus.broadcast("taheet_test", b""), "the worker to reach NATS"
        )
        room_id = await gateway.open()
        watches = [(await gateway.watch(room_id, seat))[0] for seat in (0, 1)]
        (turn,) = await eventually(lambda: gateway.events(watches[0], "turn_started"))
        absent = 1 - turn.seat
        await gateway.cancel(watches[absent])
        await gateway.call(turn.seat, play_card={"room_id": room_id, "turn": 1, "card": "AS"})
        assert await heard(absent) == Notice(topic=TOPIC_TURN, room_id=room_id)

        practice = await gateway.open(ROOM_KIND_PRACTICE)
        assert await heard(0) == Notice(topic=TOPIC_STATUS)
        found = await gateway.peer.call(
            gateway.stub.FindPractice, FindPracticeRequest(player_ids=PLAYERS[:2])
        )
        assert found.room_ids == [practice, ""]
        await gateway.call(0, leave_room={"room_id": practice})
        assert await heard(0) == Notice(topic=TOPIC_STATUS)
        assert inboxes[1].pending_msgs == 0


async def test_an_idle_practice_room_says_when_it_will_close_and_then_why_it_did(worker, monkeypatch):
    def own_turns():
        return [turn for turn in gateway.events(watch, "turn_started") if turn.seat == 0]

    async with worker(practice_idle_seconds=1.5, pause_scale=0) as gateway:
        # Time is held until the player has acted, or a slow start would close the room first.
        with monkeypatch.context() as patch:
            now = now_ms()
            patch.setattr(Clock, "now_ms", lambda _: now)
            room_id = await gateway.open(ROOM_KIND_PRACTICE)
            watch, snapshot = await gateway.watch(room_id)
            assert snapshot.room.seats[1].bot_number == 13
            (first,) = await eventually(own_turns)
            now += 100
            assert await gateway.call(0, return_to_seat={"room_id": room_id}) == "OK"
        (later,) = [each.snapshot.turn for each in gateway.updates[watch][1:] if each.HasField("snapshot")]
        assert later.turn == first.turn and later.closes_at_ms > first.closes_at_ms > 0
        (ended,) = await eventually(lambda: gateway.events(watch, "match_ended"))
        assert ended.result.close_reason == game_pb2.CLOSE_REASON_IDLE
        assert ended.result.finished_at_ms >= later.closes_at_ms
        assert ended.result.seats[1].bot_number == 13


async def test_skipping_ahead_takes_out_the_pauses_of_one_stage_once_the_player_is_out(worker):
    async with worker() as gateway:
        room_id = await store(gateway.database, first_out_of_a_practice())
        (watch, _), (_, snapshot) = await gateway.watch(room_id), await gateway.watch(room_id)
        assert await gateway.call(0, skip_ahead={"room_id": room_id, "stage": 2}) == "OK"
        assert (await gateway.watch(room_id))[1].event_number == snapshot.event_number
        assert await gateway.call(0, skip_ahead={"room_id": room_id, "stage": 1}) == "OK"
        await eventually(lambda: gateway.events(watch, "stage_ended"), "the stage to end")
        assert (await gateway.watch(room_id))[1].phase == room_pb2.PHASE_BETWEEN_STAGES
        assert (
            await gateway.call(0, skip_ahead={"room_id": await gateway.open(), "stage": 1}) == "NOT_PRACTICE"
        )


async def test_an_ended_room_is_rebuilt_once_and_only_for_someone_who_may_be_in_it(worker):
    async with worker() as gateway:
        room_id = await gateway.played_out(await gateway.open())
        before, card = rebuilds(), {"room_id": room_id, "turn": 1, "card": "2S"}
        assert await gateway.call(STRANGER, play_card=card) == "NOT_SEATED"
        assert await gateway.call(STRANGER, watch={"room_id": room_id}) == "NOT_SEATED"
        assert rebuilds() == before
        sent = [await gateway.send(0, play_card=card) for _ in range(40)]
        assert {await gateway.outcome(each) for each in sent} == {"MATCH_OVER"}
        watch, snapshot = await gateway.watch(room_id)
        assert (snapshot.result.outcome, await gateway.outcome(watch)) == (game_pb2.OUTCOME_FINISHED, "OK")
        watch, _ = await gateway.watch(room_id, after_event=snapshot.event_number - 10)
        last = gateway.events(watch, "card_played")[-1]
        again = {"room_id": room_id, "turn": last.turn, "card": last.card}
        assert await gateway.call(last.seat, play_card=again) == "OK"
        assert rebuilds() == before + 1


async def test_one_player_can_have_only_a_few_ended_rooms_rebuilt_at_once(worker):
    async with worker() as gateway:
        leaves = []
        for _ in range(7):
            await gateway.watch(room_id := await gateway.open(ROOM_KIND_PRACTICE))
            leaves.append({"room_id": room_id})
            await gateway.call(0, leave_room=leaves[-1])
        sent = [await gateway.send(0, leave_room=leave) for leave in leaves]
        assert [await gateway.outcome(each) for each in sent] == ["OK"] * 5 + ["RATE_LIMITED"] * 2
