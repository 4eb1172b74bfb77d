"""Whole matches of each kind, on SQLite and on PostgreSQL."""

import asyncio

import pytest
import sqlalchemy
from sqlalchemy.ext.asyncio import create_async_engine
from tests.e2e.party import Players, any_legal, reason_of, recorded
from tests.support.waiting import eventually

from taheet_client import new_id, stage_records, verify_deals
from taheet_platform.database import schema_of
from taheet_platform.event_tables import FEED_CURSORS
from taheet_proto.economy.v1 import economy_pb2
from taheet_proto.game.v1 import game_pb2
from taheet_proto.table.v1 import room_pb2
from taheet_rules import Record, replay


@pytest.fixture(params=["brisk_system", pytest.param("brisk_postgres_system", marks=pytest.mark.slow)])
def system(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
async def players(system, transport):
    async with Players(system.url, transport) as players:
        yield players


async def play(client, room_id):
    async with client.table(room_id) as table:
        return await table.play_out(any_legal)


async def check_record(client, result, *, seats, stages):
    """The match's record, run through the rules, gives the result that the table announced."""
    assert result.outcome == game_pb2.OUTCOME_FINISHED
    records = stage_records(await client.history.replay(result.room_id))
    assert [check.fault for check in verify_deals(records)] == [None] * stages
    for record, announced in zip(records, result.stages, strict=True):
        stage = replay(Record.from_json(record)).stage
        assert [*stage.out, stage.loser] == list(announced.order)
        assert sorted(announced.order) == list(range(seats))


async def contents(system, service):
    """Every row of a service's database, but for its cursor, which other tests' real matches move."""
    url = system.database_of(service).replace("sqlite:", "sqlite+aiosqlite:")
    engine = create_async_engine(url.replace("postgresql:", "postgresql+asyncpg:"))
    tables = sqlalchemy.MetaData(schema=schema_of(service) if system.database_url else None)
    try:
        async with engine.connect() as connection:
            await connection.run_sync(tables.reflect)
            return {
                table.name: sorted(map(repr, await connection.execute(table.select())))
                for table in tables.tables.values()
                if table.name != FEED_CURSORS.name
            }
    finally:
        await engine.dispose()


@pytest.mark.parametrize(("seats", "stages"), [(2, 1), (4, 2), (13, 1)])
async def test_a_practice_match_is_played_to_its_end(players, seats, stages):
    client = await players.guest()
    result = await play(
        client, await client.matchmaking.practice(seats=seats, stages=stages, speed="instant")
    )
    await check_record(client, result, seats=seats, stages=stages)
    assert sum(bool(seat.bot) for seat in result.seats) == seats - 1


async def test_a_ranked_match_moves_coins_and_ratings(players):
    clients = await players.guests(2)
    before = [(await client.wallet.coins()).available for client in clients]
    ratings = [(await client.ranking.profile()).rating.value for client in clients]
    rooms = await asyncio.gather(*(client.matchmaking.ranked("pair") for client in clients))
    assert rooms[0] == rooms[1]
    assert [(await client.wallet.coins()).held for client in clients] == [100, 100]
    result, _ = await asyncio.gather(*(play(client, rooms[0]) for client in clients))
    await check_record(clients[0], result, seats=2, stages=1)

    loser = result.seats[result.stages[0].order[-1]].player_id
    for client, coins, rating in zip(clients, before, ratings, strict=True):
        sign = -1 if client.player_id == loser else 1
        paid = await client.wallet.settlement(result.room_id)
        assert (paid.state, paid.coins) == (economy_pb2.STAKE_STATE_SETTLED, 100 * sign)
        assert (paid.wallet.available, paid.wallet.held) == (coins + 100 * sign, 0)
        assert (await client.ranking.changes(result.room_id)).applied
        profile = await client.ranking.profile()
        assert (profile.rating.value - rating) * sign > 0
        assert (profile.statistics.matches, profile.statistics.stages_lost) == (1, sign < 0)


async def test_thirteen_people_fill_a_ranked_table(players):
    clients = await players.guests(13)
    rooms = await asyncio.gather(*(client.matchmaking.ranked("crowd") for client in clients))
    assert len(set(rooms)) == 1
    result, *_ = await asyncio.gather(*(play(client, rooms[0]) for client in clients))
    await check_record(clients[0], result, seats=13, stages=1)
    paid = [(await client.wallet.settlement(result.room_id)).coins for client in clients]
    assert (sum(paid), min(paid)) == (0, -100)
    assert len((await clients[0].ranking.changes(result.room_id)).changes) == 13


async def test_a_lounge_match_with_card_requests_and_a_stake(players):
    clients = await players.guests(4)
    for client in clients:
        await client.accounts.register(f"u{new_id()[:12]}", "a long password")
    party = await players.party(clients, stake=30)
    await party.step()

    assert await reason_of(party.tables[0].request_cards(2)) == "NOT_A_NEIGHBOUR"
    assert await party.ask(0, "left") == 3
    assert await reason_of(party.mover.play(party.mover.state.hand[0])) == "REQUEST_PENDING"
    await party.answer(False)
    assert await party.ask(0, "right") == 1
    both = {*party.tables[0].state.hand, *party.tables[1].state.hand}
    await party.answer(True)
    assert (set(party.tables[0].state.hand), party.tables[1].state.hand) == (both, [])

    result = await party.finish()
    await check_record(clients[0], result, seats=4, stages=1)
    assert result.stages[0].order[0] == 1
    answers = recorded(await clients[2].history.replay(party.room_id), room_pb2.RequestAnswered)
    assert [(answer.giver, answer.accepted) for answer in answers] == [(3, False), (1, True)]
    paid = [(await client.wallet.settlement(party.room_id)).coins for client in clients]
    assert paid == list(result.stages[0].coins) and min(paid) == -30
    counted = await clients[0].ranking.changes(party.room_id)
    assert counted.applied and not counted.changes
    assert (await clients[1].ranking.profile()).statistics.first_outs == 1


async def test_practice_leaves_the_databases_of_economy_and_ranking_as_they_were(players, system):
    async def both():
        return [await contents(system, service) for service in ("economy", "ranking")]

    client = await players.guest()
    await client.wallet.get()
    await client.ranking.profile()
    before = await both()
    assert all(before)
    room_id = await client.matchmaking.practice(speed="instant")
    await play(client, room_id)
    await asyncio.sleep(1)
    assert await both() == before

    # Results are applied in order, so once a later real match shows, the Practice one has had its chance.
    await play(client, ranked := await client.matchmaking.ranked("solo"))

    async def ranked_is_in_both():
        return all(ranked in repr(database) for database in await both())

    await eventually(ranked_is_in_both)
    assert room_id not in repr(await both())
    assert (await client.ranking.profile()).statistics.matches == 1
