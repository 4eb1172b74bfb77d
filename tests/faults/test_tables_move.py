"""A match outlives the worker that ran it."""

import asyncio
import signal

import pytest
from tests.support.waiting import eventually

from taheet_launcher.postgres import run_sql
from taheet_proto.economy.v1.economy_pb2 import STAKE_STATE_REFUNDED
from taheet_proto.game.v1.game_pb2 import OUTCOME_VOIDED
from taheet_proto.table.v1 import room_pb2

pytestmark = pytest.mark.slow
on_both_engines = pytest.mark.parametrize("harmed", ["postgresql", "sqlite"], indirect=True)


@on_both_engines
async def test_a_killed_workers_match_goes_on_with_its_moves_its_open_request_and_its_clocks(world):
    match = await world.lounge()
    await match.play(7)
    asker = await match.next_player()
    giver = match.seat(asker.state.neighbour("right"))
    request = await asker.request_cards(giver.state.seat)
    await match.read_until(lambda state: state.request)
    deadline, hand = match.state.request.deadline_at_ms, giver.state.hand[:]

    owner = await world.owner_of(match)
    async with world.down(owner):
        await match.read_until(lambda state: not state.request or state.request.deadline_at_ms > deadline)
        assert match.state.request.request == request
        # Nobody could answer until the takeover, and that time is given back.
        assert match.state.request.deadline_at_ms > deadline
        assert (heir := await world.owner_of(match)) != owner
        assert "evicted a worker that has died" in world.system.log(heir)

        await giver.answer(accept=True)
        await match.read_until(lambda state: not state.request)
        assert set(hand) <= set(asker.state.hand)
        await match.finish()


@on_both_engines
async def test_a_terminated_worker_hands_its_rooms_over_before_it_ends(world):
    match = await world.ranked()
    await match.play(5)
    owner = await world.owner_of(match)
    playing = asyncio.create_task(match.play(15))
    async with world.down(owner, by=signal.SIGTERM):
        # Had it only died, its leases would stand in its name until they ran out.
        assert owner not in await world.workers.owners()
        await playing
        await world.assert_counted_once(match, await match.finish())


async def test_a_new_worker_takes_its_share_and_no_more_while_matches_run(world):
    matches = [await world.practice() for _ in range(12)]
    await asyncio.gather(*(match.play(2) for match in matches))
    before = await world.workers.owners()

    playing = asyncio.gather(*(match.play(4) for match in matches))
    added = await asyncio.to_thread(world.system.add_table_worker)
    try:
        await eventually(lambda: world.workers.are_even(3), "three even shares")
        after = await world.workers.owners()
        moved = [new for old, new in zip(before, after, strict=True) if new != old]
        assert set(moved) == {added.place.address}
        assert len(moved) <= len(before) // 3 + 1
        await playing
        await asyncio.gather(*(match.finish() for match in matches))
    finally:
        await asyncio.to_thread(added.stop)


@pytest.mark.parametrize(
    ("harmed", "how"), [("postgresql", "stop"), ("sqlite", "stop"), ("sqlite", "kill")], indirect=["harmed"]
)
async def test_every_match_resumes_when_the_whole_system_starts_again(world, how):
    matches = ranked, _, _ = [await world.ranked(), await world.lounge(), await world.practice()]
    await asyncio.gather(*(match.play(4) for match in matches))
    await asyncio.to_thread(world.system.stop if how == "stop" else world.system.launcher.kill)
    await asyncio.to_thread(world.system.start)
    result, *_ = await asyncio.gather(*(match.finish() for match in matches))
    await world.assert_counted_once(ranked, result)


async def test_a_room_that_cannot_be_rebuilt_is_voided_and_refunded_and_no_other_is_harmed(world):
    spoiled = await world.ranked()
    await spoiled.play(4)
    owner = await world.owner_of(spoiled)
    while await world.owner_of(neighbour := await world.practice()) != owner:
        pass
    await neighbour.play(2)

    spoil = "UPDATE taheet_table.journal SET line = '0 play 0 1 2C player' WHERE number = 1 AND room_id = "
    run_sql(world.system.database_url, f"{spoil}'{spoiled.room_id}'")
    async with world.down(owner):
        await spoiled.read_until(lambda state: state.over)
        assert spoiled.state.result.outcome == OUTCOME_VOIDED
        await neighbour.finish()
    for client in spoiled.clients:
        settlement = await client.wallet.settlement(spoiled.room_id, wait=90)
        assert (settlement.state, settlement.coins) == (STAKE_STATE_REFUNDED, 0)
        assert (settlement.wallet.available, settlement.wallet.held) == (1000, 0)
        assert (await client.ranking.profile()).statistics.matches == 0
        await world.until_free(client)


async def test_clients_resume_through_a_killed_gateway_with_no_gap_and_no_repeat(world):
    match = await world.lounge()
    await match.play(5)
    playing = asyncio.create_task(match.play(20))
    await eventually(lambda: len(match.acknowledged) > 6)
    await asyncio.to_thread(world.system.kill, "gateway")
    await playing
    await match.finish()
    for told in match.told.values():
        assert not any(isinstance(update, room_pb2.Snapshot) for _, update in told)
