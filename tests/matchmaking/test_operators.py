"""Maintenance, the queues that operators change, and the chart of waits."""

import asyncio

import nats
import pytest
from prometheus_client import REGISTRY
from tests.matchmaking.replicas import POSTGRESQL_IS_SLOW, refused, seat_all
from tests.support.waiting import eventually

from taheet_matchmaking.queues.waits import DAY_MS, Waits
from taheet_matchmaking.seating import live_settings
from taheet_matchmaking.storage import schema
from taheet_platform.ids import new_id
from taheet_platform.notices import subject_of
from taheet_platform.refusals import Refusal
from taheet_proto.game.v1 import game_pb2 as game
from taheet_proto.matchmaking.v1 import matchmaking_pb2 as pb
from taheet_proto.matchmaking.v1 import reason_pb2

pytestmark = POSTGRESQL_IS_SLOW

QUICK = {"queue_id": "quick", "seats": 4, "stake": 50}
CHEAP = {"queue_id": "cheap", "seats": 2, "stake": 5, "speed": game.SPEED_FAST}


@pytest.fixture(autouse=True)
def quick_refresh(monkeypatch):
    monkeypatch.setattr(live_settings, "REFRESH_SECONDS", 0.05)


async def test_maintenance_starts_no_match_on_any_replica_and_costs_nobody_their_place(start, peers, clock):
    there, here = await start(), await start()
    operator, (waiter, host, guest, learner, late) = there.operator(), here.players(5)
    rivals = here.players(2)
    ticket, lounge = await waiter.queue(), await guest.join(await host.host())
    seated = asyncio.create_task(waiter.outcome(ticket))
    old = await rivals[1].join(await rivals[0].host())
    running = (await rivals[0].on(old, "StartLounge")).room_id
    practice = {"request_id": new_id()}
    unfinished = (await learner.call("StartPractice", **practice)).room_id
    end_ms = clock.now_ms() + 600_000
    on = (
        await operator.call("SetMaintenanceMode", on=True, expected_end_ms=end_ms, reason="why")
    ).maintenance
    assert (await late.status_when(lambda it: it.HasField("maintenance"))).maintenance == on
    fresh = await start(bots_after_seconds=0)
    assert (await fresh.player().call("GetMaintenance")).maintenance == on

    for attempt in (
        late.queue,
        late.host,
        lambda: late.call("StartPractice", request_id=new_id(), keep_unfinished=True),
        lambda: learner.call("StartPractice", request_id=new_id()),
        lambda: host.on(lounge, "StartLounge"),
    ):
        with refused("MAINTENANCE", expected_end_ms=str(end_ms)):
            await attempt()
    assert (await learner.call("StartPractice", **practice)).room_id == unfinished
    assert (await learner.call("StartPractice", request_id=new_id(), keep_unfinished=True)).resumed
    assert (await rivals[0].on(old, "StartLounge")).room_id == running
    peers.finish(running)
    await rivals[0].on(old, "Rematch"), await rivals[1].on(old, "Rematch")
    with refused("MAINTENANCE"):
        await rivals[0].on(old, "StartLounge")

    async def counted():
        return (await fresh.player().call("ListQueues")).queues[0].waiting

    # The replica whose bots are due has looked at the ticket, and left it.
    await eventually(counted)
    paused = (await waiter.call("CreateTicket", ticket_id=ticket.ticket_id)).ticket
    assert (paused.state, paused.paused, paused.bots_at_ms) == (pb.TICKET_STATE_WAITING, True, 0)
    assert set(peers.rooms) == {running, unfinished} and not peers.holds

    await operator.call("SetMaintenanceMode", on=False, reason="done")
    assert (await seated).state == pb.TICKET_STATE_SEATED
    await host.status_when(lambda it: not it.HasField("maintenance"))
    assert peers.people_in((await host.on(lounge, "StartLounge")).room_id) == {host.id, guest.id}
    last = (await operator.call("GetMaintenanceMode")).last_change
    assert (last.operator_name, last.at_ms > on.since_ms) == ("huda", True)
    logged = {action.action_id for action in peers.operator_log.actions if getattr(action, "changes", False)}
    assert {row.action_id for row in await here.store.read(schema.LIVE_SETTINGS.select())} == logged


async def test_those_who_wait_and_the_gateways_are_told_of_maintenance(start, nats_url):
    replica, heard = await start(nats_url=nats_url), set()
    waiter, host = replica.players(2)
    streams = [
        waiter.stream("WatchTicket", ticket_id=(await waiter.queue()).ticket_id),
        host.watch(await host.host()),
    ]
    await asyncio.gather(*map(anext, streams))
    await eventually(lambda: replica.service.bus.connected)

    async def hear(message):
        heard.add(message.subject)

    async with await nats.connect(nats_url) as connection:
        await connection.subscribe(subject_of("*"), cb=hear)
        await connection.flush()
        await replica.operator().call("SetMaintenanceMode", on=True, reason="why")
        await eventually(lambda: heard >= {subject_of(each) for each in (waiter.id, host.id, "everyone")})


async def test_new_queues_hold_on_every_replica_and_only_tickets_for_other_terms_end(start, peers):
    operator, replica = (await start()).operator(), await start()
    kept, dropped, repriced = replica.players(3)
    tickets = [await kept.queue("quick"), await dropped.queue("duel"), await repriced.queue("classic")]
    before = await operator.call("GetQueues")
    dearer = {"queue_id": "classic", "seats": 4, "stake": 200, "stages": 3}
    change = {"queues": [dearer, QUICK, CHEAP], "version": before.version, "reason": "why"}
    after = await operator.call("SetQueues", **change)
    assert [(it.queue_id, it.bots_fill) for it in after.queues] == [
        ("cheap", True),
        ("quick", False),
        ("classic", False),
    ]
    assert (await operator.call("SetQueues", **change)).version == after.version == before.version + 1
    room = peers.rooms[(await seat_all(replica.players(2), "cheap"))[0].room_id]
    assert (room.stake, room.speed) == (5, game.SPEED_FAST)
    for player, ticket in zip((dropped, repriced), tickets[1:], strict=True):
        assert (await player.outcome(ticket)).refusal == reason_pb2.REASON_QUEUE_NOT_FOUND
    assert (await kept.status()).ticket.state == pb.TICKET_STATE_WAITING
    with refused("QUEUE_NOT_FOUND"):
        await dropped.queue("duel")
    repeat = await dropped.call("CreateTicket", ticket_id=tickets[1].ticket_id, queue_id="duel")
    assert repeat.ticket.state == pb.TICKET_STATE_REFUSED
    assert REGISTRY.get_sample_value("taheet_queue_depth", {"queue": "cheap"}) is not None

    with refused("QUEUES_CHANGED"):
        await operator.call("SetQueues", queues=[QUICK], version=before.version, reason="why")
    assert (await operator.call("GetQueues")).replaced
    await operator.call("SetQueues", version=after.version, reason="why")
    back = await replica.operator().call("GetQueues")
    assert not back.replaced and back.default_queues == before.default_queues
    assert [it.queue_id for it in back.queues] == ["quick", "duel", "classic"]


async def test_of_two_operators_who_edited_the_same_queues_one_is_refused(start):
    operators = [(await start()).operator() for _ in range(2)]
    calls = (
        operator.call("SetQueues", queues=[queue], version=1, reason="why")
        for operator, queue in zip(operators, (QUICK, CHEAP), strict=True)
    )
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    assert [each.reason for each in outcomes if isinstance(each, Refusal)] == ["QUEUES_CHANGED"]


async def test_an_operators_mistake_is_named_and_changes_nothing(replica, clock):
    operator = replica.operator()
    for field, value in {"queue_id": "Quick", "seats": 14, "stake": 0, "stages": 10, "speed": 4}.items():
        with refused("INVALID_FIELD", field=f"queues[1].{field}"):
            await operator.call("SetQueues", queues=[CHEAP, QUICK | {field: value}], reason="why")
    for queues in ([QUICK, QUICK], [QUICK | {"queue_id": f"q{number}"} for number in range(101)]):
        with refused("INVALID_FIELD", field="queues"):
            await operator.call("SetQueues", queues=queues, reason="why")
    for end_ms in (-1, clock.now_ms() // 1000 + 600, clock.now_ms() + 31 * DAY_MS):
        with refused("INVALID_FIELD", field="expected_end_ms"):
            await operator.call("SetMaintenanceMode", on=True, expected_end_ms=end_ms, reason="why")
    for field, value in {"days": 367, "queue_id": "\0"}.items():
        with refused("INVALID_FIELD", field=field):
            await operator.call("GetQueueWaitChart", **{field: value})
    assert await replica.store.read(schema.LIVE_SETTINGS.select()) == []


async def test_the_chart_adds_up_every_replicas_waits_by_day_without_load_tests(replica, clock):
    clock.skipped = (DAY_MS - clock.now_ms() % DAY_MS) / 1000 + 60
    await seat_all(replica.players(2) + replica.players(2, load_test=True), "duel")
    quitter = replica.player()
    await quitter.cancel(await quitter.queue())
    yesterday_ms = clock.now_ms() - DAY_MS
    for first in (1, 2):
        elsewhere = Waits(replica.store)
        for seconds in range(first, 101, 2):
            elsewhere.seated("gone", yesterday_ms, seconds * 1000)
        await elsewhere.flush()
    chart = await replica.operator().call("GetQueueWaitChart", days=3)
    assert [(day.seated, day.abandoned) for day in chart.days] == [(0, 0), (100, 0), (2, 1)]
    assert chart.queue_ids == ["duel", "gone", "quick"]
    yesterday = chart.days[1]
    assert (yesterday.starts_at_ms, yesterday.mean_wait_ms) == (yesterday_ms // DAY_MS * DAY_MS, 50_500)
    assert (yesterday.median_wait_ms, yesterday.p95_wait_ms) == pytest.approx((50_000, 95_000), rel=0.25)
    duels = (await replica.operator().call("GetQueueWaitChart", queue_id="duel")).days
    assert [(day.seated, day.abandoned) for day in duels] == [(0, 0)] * 29 + [(2, 0)]
