"""Cancels against matches, replicas against each other, and failures at each step of an opening."""

import asyncio
import random
from collections import Counter

import pytest
from prometheus_client import REGISTRY
from tests.matchmaking.replicas import refused, seat_all
from tests.support.waiting import eventually

from taheet_matchmaking.seating import claims, opening
from taheet_matchmaking.seating.claims import Step
from taheet_platform.refusals import Common, Refusal
from taheet_proto.matchmaking.v1 import lounge_pb2
from taheet_proto.matchmaking.v1 import matchmaking_pb2 as pb

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def quick_recovery(monkeypatch):
    """Replicas then also take over openings that are still under way, which must do no harm."""
    monkeypatch.setitem(claims.CHECK_AFTER_MS, Step.OPENING, 50)
    monkeypatch.setitem(claims.CHECK_AFTER_MS, Step.BARRED, 50)
    monkeypatch.setattr(opening, "RECOVER_SECONDS", 0.05)


RECOVERED = "taheet_room_openings_recovered_total"


def seats_by_player(peers):
    return Counter(player_id for room_id in peers.rooms for player_id in peers.people_in(room_id))


async def test_two_replicas_seat_everyone_once(start, peers):
    replicas = [await start(), await start()]
    players = [replicas[number % 2].player() for number in range(120)]
    tickets = await asyncio.gather(*(player.queue() for player in players))
    elsewhere = [player.at(replicas[number // 2 % 2]) for number, player in enumerate(players)]
    seated = await asyncio.gather(*map(lambda player, ticket: player.outcome(ticket), elsewhere, tickets))
    assert seats_by_player(peers) == {player.id: 1 for player in players}
    assert all(
        player.id in peers.people_in(each.room_id) for player, each in zip(players, seated, strict=True)
    )
    assert peers.holds.keys() == peers.rooms.keys()


async def test_a_player_who_enters_everywhere_at_once_gets_one_place(start):
    one, two = await start(), await start()
    lounge = await one.player().host(seats=13)

    async def enter(player):
        tries = [player.queue("classic"), player.at(two).queue(), player.at(two).host(), player.join(lounge)]
        return await asyncio.gather(*tries, return_exceptions=True)

    for outcomes in await asyncio.gather(*map(enter, one.players(10))):
        refusals = [outcome.reason for outcome in outcomes if isinstance(outcome, Refusal)]
        assert len(refusals) == 3 and all(reason.startswith("ALREADY_") for reason in refusals)


async def test_the_last_seat_of_a_lounge_goes_to_one_player(start):
    one, two = await start(), await start()
    lounge = await one.player().host(seats=2)
    joins = [player.join(lounge) for player in one.players(4) + two.players(4)]
    outcomes = await asyncio.gather(*joins, return_exceptions=True)
    assert Counter(getattr(each, "reason", "joined") for each in outcomes) == {"joined": 1, "LOUNGE_FULL": 7}


async def test_a_cancel_that_races_a_match_ends_one_way_only(start, peers):
    one, two = await start(), await start()
    rng = random.Random(4)

    async def waver(player, delay):
        await asyncio.sleep(delay)
        ticket = await player.queue("duel")
        await asyncio.sleep(rng.choice([0, 0.01, 0.05, 0.2]))
        answer = await player.at(two).cancel(ticket)
        return player, answer.state, await player.outcome(ticket)

    results = await asyncio.gather(*(waver(player, rng.random() / 2) for player in one.players(80)))
    seats = seats_by_player(peers)
    for player, answer, final in results:
        cancelled = answer == pb.TICKET_STATE_CANCELLED
        assert final.state == (pb.TICKET_STATE_CANCELLED if cancelled else pb.TICKET_STATE_SEATED)
        assert seats[player.id] == (0 if cancelled else 1)


@pytest.mark.parametrize("opens", [True, False])
async def test_a_cancel_during_the_opening_counts_only_if_the_room_fails(replica, peers, opens):
    held, (player, partner) = peers.stall_after("hold_stakes"), replica.players(2)
    ticket, _ = await player.queue("duel"), await partner.queue("duel")
    await eventually(lambda: peers.holds)
    assert (await player.cancel(ticket)).state == pb.TICKET_STATE_MATCHED
    if not opens:
        peers.refuse["open_rooms"] = Common.OVERLOADED
    held.set()
    assert (await player.outcome(ticket)).state == (
        pb.TICKET_STATE_SEATED if opens else pb.TICKET_STATE_CANCELLED
    )
    await eventually(lambda: len(peers.holds) == opens)


@pytest.mark.parametrize("step", ["hold_stakes", "open_rooms"])
async def test_another_replica_finishes_the_opening_of_one_that_died(start, peers, step):
    doomed, answer = await start(), peers.stall_after(step)
    players = doomed.players(4)
    tickets = [await player.queue() for player in players]
    await eventually(lambda: peers.calls[step])
    await doomed.crash()
    answer.set()
    heir, (room_id,) = await start(), peers.holds
    for player, ticket in zip(players, tickets, strict=True):
        assert (await player.at(heir).outcome(ticket)).room_id == room_id
    assert list(peers.rooms) == list(peers.holds) == [room_id]


async def test_an_opening_left_for_too_long_is_undone_and_refunded(start, peers, monkeypatch):
    doomed, answer = await start(), peers.stall_after("hold_stakes")
    host, guest = doomed.players(2, registered=True)
    lounge = await host.host(stake=10)
    await guest.join(lounge, accepted_stake=10, accepted_stages=1)
    starting = asyncio.create_task(host.on(lounge, "StartLounge"))
    await eventually(lambda: peers.holds)
    await doomed.crash()
    starting.cancel()
    answer.set()
    monkeypatch.setattr(opening, "STALE_MS", 0)
    await guest.at(await start()).sees(lounge, lambda now: now.state == lounge_pb2.LOUNGE_STATE_OPEN)
    await eventually(lambda: not peers.holds)
    assert not peers.rooms


async def test_a_room_whose_answer_was_lost_is_not_opened_again(replica, peers):
    peers.lose_answer["open_rooms"] = Common.UNAVAILABLE
    assert {ticket.room_id for ticket in await seat_all(replica.players(4))} == set(peers.rooms)
    assert len(peers.rooms) == 1


@pytest.mark.parametrize(
    ("fault", "calls", "reason"),
    [
        ("refuse", ["open_rooms"], Common.OVERLOADED),
        ("refuse", ["open_rooms", "resolve_rooms"], Common.UNAVAILABLE),
        ("lose_answer", ["hold_stakes"], Common.UNAVAILABLE),
    ],
    ids=["table is full", "table is away", "economy does not answer"],
)
async def test_tickets_outlast_a_failure_and_pay_one_stake(replica, peers, fault, calls, reason):
    players = replica.players(4)
    # A stake that was left held would make the next hold fail.
    peers.coins.update({player.id: 50 for player in players})
    getattr(peers, fault).update(dict.fromkeys(calls, reason))
    peers.refuse["release_stakes"] = Common.UNAVAILABLE
    seating = asyncio.create_task(seat_all(players))
    await eventually(lambda: peers.calls["resolve_rooms"])
    assert not seating.done()
    getattr(peers, fault).clear()
    peers.refuse.clear()
    (room_id,) = {ticket.room_id for ticket in await seating}
    assert list(peers.rooms) == list(peers.holds) == [room_id]


async def test_a_full_table_leaves_the_lounge_open_for_another_try(replica, peers):
    host, guest = replica.players(2)
    lounge = await guest.join(await host.host())
    peers.refuse["open_rooms"] = Common.OVERLOADED
    with refused("OVERLOADED"):
        await host.on(lounge, "StartLounge")
    peers.refuse.clear()
    starts = await asyncio.gather(*(host.on(lounge, "StartLounge") for _ in range(3)))
    assert {started.room_id for started in starts} == set(peers.rooms) and len(peers.rooms) == 1


async def test_players_are_freed_from_a_room_that_table_has_lost(start, peers, monkeypatch):
    monkeypatch.setitem(claims.CHECK_AFTER_MS, Step.OPEN, 50)
    players = (await start()).players(2)
    await seat_all(players, "duel")
    peers.states.clear()
    await eventually(lambda: not peers.holds)
    assert (await players[0].queue()).state == pb.TICKET_STATE_WAITING


async def test_a_replica_does_not_take_over_a_slow_opening_of_its_own(start, peers, clock, monkeypatch):
    monkeypatch.setattr(opening, "RECOVER_SECONDS", 0.02)
    found_overdue, overdue_rooms = [], opening.overdue_rooms

    async def noting(store):
        found_overdue.extend(found := await overdue_rooms(store))
        return found

    monkeypatch.setattr(opening, "overdue_rooms", noting)
    held, players = peers.stall_after("hold_stakes"), (await start()).players(2)
    seating, recovered = asyncio.create_task(seat_all(players, "duel")), REGISTRY.get_sample_value(RECOVERED)
    await eventually(lambda: peers.holds)
    clock.skipped = 4
    await eventually(lambda: len(found_overdue) > 1)
    held.set()
    assert {ticket.room_id for ticket in await seating} == set(peers.rooms)
    assert REGISTRY.get_sample_value(RECOVERED) == recovered
