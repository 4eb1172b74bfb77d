"""Tournaments through the Python client, on the whole system."""

import asyncio

import pytest
from tests.e2e.party import any_legal, reason_of

from taheet_client import Client, new_id
from taheet_proto.economy.v1 import economy_pb2
from taheet_proto.matchmaking.v1 import tournament_operator_pb2 as operator_pb2
from taheet_proto.matchmaking.v1 import tournament_pb2 as pb

pytestmark = pytest.mark.slow


async def take_part(client, tournament_id):
    async for room_id in client.tournaments.rooms(tournament_id):
        async with client.table(room_id) as table:
            await table.play_out(any_legal)


async def settled(client, tournament_id):
    return [now async for now in client.tournaments.watch(tournament_id)][-1]


async def test_friends_play_a_private_knockout_though_one_never_comes_and_another_watches_the_final(players):
    host, absent, fan, *friends = await players.guests(7)
    made = await host.tournaments.host("ليلة الخميس", speed="fast")
    code = made.code.replace(" ", "-")
    key = (await fan.tournaments.get(code=f"https://example.org/tournament/{code}")).tournament_id
    for client in (absent, *friends):
        assert (await client.tournaments.enter(key)).me.state == pb.ENTRANT_STATE_WAITING
    assert await reason_of(absent.lounges.create()) == "ALREADY_IN_TOURNAMENT"

    async def watch_the_final():
        final = await anext(now async for now in fan.tournaments.watch(key) if now.final_room_id)
        async with fan.table(final.final_room_id) as table:
            await table.until(lambda state: state.hand or state.over)
            return table.state

    await host.tournaments.start(key)
    seen, *_ = await asyncio.gather(watch_the_final(), *(take_part(each, key) for each in (host, *friends)))
    end = await settled(fan, key)
    standings = [each async for each in fan.tournaments.standings(key, page_size=4)]
    assert [each.place for each in standings] == [1, 2, 3, 4, 5, 5]
    assert not seen.hand
    assert seen.result.seats[seen.result.standings[0].seat].player_id == end.leaders[0].player_id
    trophies = [trophy for each in (host, absent, *friends) async for trophy in each.tournaments.trophies()]
    assert sorted(each.place for each in trophies) == [1, 2, 3]
    assert not (await absent.matchmaking.status()).tournament_id


async def test_fees_refunds_and_prizes_show_in_the_wallets(players, brisk_system):
    *entrants, leaver = await players.guests(5)
    key, settings = new_id(), pb.TournamentSettings(title="Cup", entry_fee=25, prize_percents=[100])
    async with Client(brisk_system.url, operator_token=brisk_system.credentials.operator) as staff:
        await staff.operator.call(
            operator_pb2.ScheduleTournamentRequest(tournament_id=key, settings=settings, reason="A test"),
            operator_pb2.ScheduleTournamentResponse,
        )
        for client in (leaver, *entrants):
            await client.tournaments.enter(key)
        assert (await leaver.wallet.get()).wallet.held == 25
        await leaver.tournaments.withdraw(key)
        await staff.operator.call(
            operator_pb2.StartTournamentRequest(tournament_id=key, reason="A test"),
            operator_pb2.StartTournamentResponse,
        )
    await asyncio.gather(*(take_part(each, key) for each in entrants))
    await settled(leaver, key)

    async def entries(client):
        found = [each async for each in client.wallet.entries() if each.tournament_id == key]
        return [(each.cause, each.available_change) for each in reversed(found)]

    fee, result = (economy_pb2.CAUSE_ENTRY_FEE, -25), economy_pb2.CAUSE_TOURNAMENT_RESULT
    assert await entries(leaver) == [fee, (economy_pb2.CAUSE_ENTRY_REFUND, 25)]
    assert sorted([await entries(each) for each in entrants]) == [
        *[[fee, (result, 0)]] * 3,
        [fee, (result, 100)],
    ]


@pytest.mark.long
@pytest.mark.timeout(300)
async def test_an_arena_seats_its_players_again_and_a_latecomer_too_until_its_minute_is_up(players):
    host, *friends, late = await players.guests(5)
    key = (await host.tournaments.host(format="arena", arena_minutes=1, seats=2)).tournament_id
    for client in friends:
        await client.tournaments.enter(key)
    await host.tournaments.start(key)
    await late.tournaments.enter(key)
    await asyncio.gather(*(take_part(each, key) for each in (host, *friends, late)))
    assert (await settled(late, key)).state == pb.TOURNAMENT_STATE_FINISHED
    standings = [each async for each in host.tournaments.standings(key)]
    tables = [each async for each in host.tournaments.tables(key)]
    assert len(standings) == 5 and all(each.matches for each in standings)
    assert sum(each.points for each in standings) == len(tables) > 5
