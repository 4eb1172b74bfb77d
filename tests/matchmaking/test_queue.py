import asyncio
import math
from collections import Counter

import pytest
from prometheus_client import REGISTRY
from tests.matchmaking.replicas import POSTGRESQL_IS_SLOW, refused, seat_all
from tests.support.waiting import eventually

from taheet_matchmaking.queues import line, matcher
from taheet_platform.ids import new_id
from taheet_platform.refusals import Common
from taheet_proto.game.v1 import game_pb2 as game
from taheet_proto.matchmaking.v1 import matchmaking_pb2 as pb
from taheet_proto.matchmaking.v1 import reason_pb2

pytestmark = POSTGRESQL_IS_SLOW


async def test_four_players_are_seated_led_back_and_freed_by_the_result(replica, peers):
    players = replica.players(4)
    (room_id,) = {ticket.room_id for ticket in await seat_all(players)}
    room = peers.rooms[room_id]
    assert (room.kind, room.stake, room.stages) == (game.ROOM_KIND_RANKED, 50, 1)
    assert {seat.display_name for seat in room.seats} == {player.caller.display_name for player in players}
    status = await players[0].status()
    assert (status.room_id, status.room_kind) == (room_id, game.ROOM_KIND_RANKED)
    with refused("ALREADY_IN_ROOM", room_id=room_id):
        await players[0].queue()
    with refused("ALREADY_IN_ROOM", room_id=room_id):
        await players[0].host()

    peers.refuse["resolve_rooms"] = Common.UNAVAILABLE
    peers.finish(room_id)

    async def free():
        return await players[0].status() == pb.GetStatusResponse()

    await eventually(free)


async def test_a_player_can_queue_again_before_the_result_has_come(replica, peers):
    players = replica.players(2)
    first, _ = await seat_all(players, "duel")
    peers.finish(first.room_id, announce=False)
    second, _ = await seat_all(players, "duel")
    assert second.state == pb.TICKET_STATE_SEATED and second.room_id != first.room_id


async def test_a_ticket_is_made_once_shows_progress_and_is_its_owners_alone(replica):
    player, other = replica.players(2)
    ticket = await player.queue()
    assert (ticket.queue_id, ticket.waiting, ticket.rating_window >= 150) == ("quick", 1, True)
    assert ticket.bots_at_ms == ticket.created_at_ms + 3_600_000
    assert (
        await player.call("CreateTicket", ticket_id=ticket.ticket_id)
    ).ticket.created_at_ms == ticket.created_at_ms
    assert (await player.status()).ticket.ticket_id == ticket.ticket_id
    with refused("ALREADY_QUEUED", ticket_id=ticket.ticket_id):
        await player.queue("duel")
    with refused("ID_IN_USE"):
        await other.call("CreateTicket", ticket_id=ticket.ticket_id)
    with refused("TICKET_NOT_FOUND"):
        await other.cancel(ticket)
    with refused("TICKET_NOT_FOUND"):
        await other.outcome(ticket)
    with refused("TICKET_NOT_FOUND"):
        await other.outcome(pb.Ticket(ticket_id=new_id()))
    with refused("QUEUE_NOT_FOUND"):
        await other.queue("\0")
    with refused("INVALID_FIELD", field="ticket_id"):
        await other.call("CreateTicket", ticket_id="mine")

    async def counted():
        return (await other.call("ListQueues")).queues[0].waiting == 1

    await eventually(counted)
    first = await other.call("ListQueues", page_size=2)
    last = await other.call("ListQueues", page_token=first.next_page_token)
    assert [(queue.queue_id, queue.bots_fill) for queue in [*first.queues, *last.queues]] == [
        ("quick", True),
        ("duel", True),
        ("classic", False),
    ]
    assert (
        (await player.cancel(ticket)).state
        == (await player.cancel(ticket)).state
        == pb.TICKET_STATE_CANCELLED
    )
    assert (await player.queue()).state == pb.TICKET_STATE_WAITING


async def test_players_meet_their_own_rating_and_load_tests_only_each_other(replica, peers):
    weak, strong, load = replica.players(2), replica.players(2), replica.players(2, load_test=True)
    peers.ratings.update({player.id: 9000 for player in strong})
    players = [player for trio in zip(weak, strong, load, strict=True) for player in trio]
    tickets = [await player.queue("duel") for player in players]
    for pair, player, ticket in zip((weak, strong, load), players, tickets, strict=False):
        room_id = (await player.outcome(ticket)).room_id
        assert peers.people_in(room_id) == {each.id for each in pair}
        assert peers.rooms[room_id].load_test == (pair is load)


async def test_hard_bots_fill_only_the_lowest_stake_and_not_for_a_player_at_the_limit(start, peers):
    replica = await start(bots_after_seconds=0)
    high, limited, newly_limited, alone = replica.players(4)
    peers.at_limit |= {limited.id, newly_limited.id}
    waiting = {high: await high.queue("classic"), limited: await limited.queue()}
    peers.refuse["check_players"] = Common.UNAVAILABLE
    waiting[newly_limited] = await newly_limited.queue()
    room = peers.rooms[(await alone.seat()).room_id]
    assert Counter(seat.bot for seat in room.seats) == {0: 1, game.BOT_LEVEL_HARD: 3}
    for player in waiting:
        ticket = (await player.status()).ticket
        assert (ticket.state, ticket.bots_at_ms) == (pb.TICKET_STATE_WAITING, 0)


async def test_whoever_cannot_cover_the_stake_is_told_and_the_others_keep_their_place(replica, peers):
    broke, spender, patient, late = replica.players(4)
    peers.coins[broke.id] = 149
    with refused("CANNOT_COVER_STAKE", needed="150"):
        await broke.queue("duel")
    spent = await spender.queue("duel")
    peers.coins[spender.id] = 0
    kept = await patient.queue("duel")
    spent = await spender.outcome(spent)
    assert (spent.state, spent.refusal) == (pb.TICKET_STATE_REFUSED, reason_pb2.REASON_CANNOT_COVER_STAKE)
    room_id = (await late.seat("duel")).room_id
    seated = await patient.outcome(kept)
    assert (seated.room_id, seated.created_at_ms) == (room_id, kept.created_at_ms)


async def test_a_ticket_that_nobody_watches_expires_and_a_watched_one_does_not(start):
    there, gone = (await start(ticket_expiry_seconds=2)).players(2)
    watched = await there.queue()
    watching = asyncio.create_task(there.outcome(watched))
    left = await gone.queue()

    async def expired():
        return (
            await gone.call("CreateTicket", ticket_id=left.ticket_id)
        ).ticket.state == pb.TICKET_STATE_EXPIRED

    await eventually(expired)
    lapse = (await gone.status()).lapse
    assert (lapse.ticket_id, lapse.reason) == (left.ticket_id, reason_pb2.REASON_ABSENT)
    assert (await gone.outcome(left)).refusal == reason_pb2.REASON_ABSENT
    await gone.cancel(await gone.queue())
    assert await gone.status() == pb.GetStatusResponse()
    await there.cancel(watched)
    assert (await watching).state == pb.TICKET_STATE_CANCELLED


async def test_a_full_queue_refuses_new_tickets_as_retryable(start):
    first, second = (await start(max_waiting_tickets=1)).players(2)
    await first.queue()

    async def counted():
        return (await first.call("ListQueues")).queues[0].waiting

    await eventually(counted)
    with refused("OVERLOADED"):
        await second.queue()


async def test_practice_needs_only_table_and_is_apart_from_the_queue(replica, peers):
    player, other = replica.players(2)
    peers.refuse.update(dict.fromkeys(["check_players", "hold_stakes", "get_ratings"], Common.UNAVAILABLE))
    ticket = await player.queue()
    asked = {
        "request_id": new_id(),
        "seats": 13,
        "stages": 2,
        "speed": game.SPEED_INSTANT,
        "turn_clock": True,
    }
    room_id = (await player.call("StartPractice", **asked, bot_level=game.BOT_LEVEL_EASY)).room_id
    room = peers.rooms[room_id]
    assert (room.kind, room.stake, room.stages, room.practice_clock) == (game.ROOM_KIND_PRACTICE, 0, 2, True)
    assert [seat.bot for seat in room.seats] == [0] + [game.BOT_LEVEL_EASY] * 12
    assert (await player.call("StartPractice", **asked)).room_id == room_id
    assert (await other.call("StartPractice", **asked)).room_id != room_id
    status = await player.status()
    assert (status.practice_room_id, status.ticket.ticket_id) == (room_id, ticket.ticket_id)
    for field, value in {"seats": 14, "stages": 10, "speed": 9, "bot_level": 9, "request_id": ""}.items():
        with refused("INVALID_FIELD", field=field):
            await player.call("StartPractice", **asked | {field: value})
    peers.refuse["open_rooms"] = Common.OVERLOADED
    with refused("OVERLOADED"):
        await player.call("StartPractice", request_id=new_id())


async def test_an_unfinished_practice_is_kept_for_whoever_asks(replica, peers):
    player, asked = replica.player(), {"request_id": new_id(), "keep_unfinished": True}
    first, repeat = [await player.call("StartPractice", **asked) for _ in range(2)]
    assert first == repeat and not first.resumed
    kept = await player.call("StartPractice", request_id=new_id(), keep_unfinished=True)
    assert (kept.room_id, kept.resumed, len(peers.rooms)) == (first.room_id, True, 1)
    assert (await player.call("StartPractice", request_id=new_id())).room_id != first.room_id


@pytest.mark.parametrize("released_table", [False, True])
async def test_statuses_asked_for_together_share_their_calls_to_table(
    replica, peers, released_table, monkeypatch
):
    # A call that timed out would be sent again, and counted twice.
    for module in ("seating.peers", "api.status"):
        monkeypatch.setattr(f"taheet_matchmaking.{module}.BRIEF_SECONDS", 30)
    peers.released_table, players = released_table, replica.players(60)
    started = await asyncio.gather(
        *(each.call("StartPractice", request_id=new_id()) for each in players[:20])
    )
    await seat_all(players[20:22], "duel")
    statuses = await asyncio.gather(*(player.status(passive=True) for player in players))
    assert [each.practice_room_id for each in statuses] == [each.room_id for each in started] + [""] * 40
    assert [bool(each.room_id) for each in statuses[19:23]] == [False, True, True, False]
    assert not peers.calls["resolve_rooms"]
    assert peers.calls["find_practice"] == 60 if released_table else peers.calls["find_practice"] < 30


async def test_only_a_status_asked_for_in_person_keeps_a_ticket(start):
    there, gone = (await start(ticket_expiry_seconds=2)).players(2)
    await there.queue(), await gone.queue()

    async def lapsed():
        assert (await there.status()).HasField("ticket")
        return (await gone.status(passive=True)).HasField("lapse")

    await eventually(lapsed)
    assert (await there.status()).HasField("ticket")


async def test_after_an_outage_players_get_the_full_time_to_come_back(replica, clock):
    player = replica.player()
    ticket = await player.queue()
    sweeper, states = replica.ticket_sweeper(ticket_expiry_seconds=22), []
    for clock.skipped in range(600, 630, 5):
        await sweeper.sweep()
        states.append((await player.call("CreateTicket", ticket_id=ticket.ticket_id)).ticket.state)
    assert states[:4] == [pb.TICKET_STATE_WAITING] * 4 and states[-1] == pb.TICKET_STATE_EXPIRED


def depth_gauge(queue_id):
    return REGISTRY.get_sample_value("taheet_queue_depth", {"queue": queue_id})


async def test_a_line_longer_than_a_page_is_counted_whole(start, monkeypatch):
    monkeypatch.setattr(line, "TICKETS_PER_PAGE", 3)
    monkeypatch.setattr(matcher, "BUSY_SECONDS", 0.02)
    players = (await start(queues=[{"id": "crowd", "seats": 13, "stake": 1}])).players(11)
    tickets = await asyncio.gather(*(player.queue() for player in players))
    await eventually(lambda: depth_gauge("crowd") == 11)
    await asyncio.gather(
        *(player.cancel(ticket) for player, ticket in zip(players[2:], tickets[2:], strict=True))
    )
    await eventually(lambda: depth_gauge("crowd") == 2)


async def test_a_gauge_that_is_no_longer_read_shows_no_number(replica, clock):
    def gauges():
        return [depth_gauge("quick"), REGISTRY.get_sample_value("taheet_lounges", {"state": "open"})]

    await eventually(lambda: gauges() == [0, 0])
    await replica.crash()
    clock.skipped = 61
    assert all(map(math.isnan, gauges()))
