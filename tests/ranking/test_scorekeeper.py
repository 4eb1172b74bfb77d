"""Ratings, seasons and boards on both databases, without the network."""

import asyncio
import random

import pytest
from tests.economy.results import ALI, BADR, BOT, CARA, DINA, finished, numbered
from tests.economy.rig import dump, migrated, schema_differences

from taheet_platform.clock import now_ms
from taheet_ranking import board, schema, store
from taheet_ranking.events import apply_results
from taheet_ranking.scorekeeper import AccountNews, Scorekeeper
from taheet_ranking.seasons import DAY_MS
from taheet_ranking.service import DEFINITION
from taheet_ranking.track_record import Threshold


@pytest.fixture
async def database(database_url):
    async with migrated(DEFINITION, database_url) as database:
        yield database


@pytest.fixture
def keeper(database):
    return Scorekeeper(database, 90, now_ms, Threshold())


async def listed(database, season=1):
    async with database.read() as connection:
        page = await board.top(connection, season, 100)
    assert page.players == len(page.rows)
    return [(row.rank, row.player_id) for row in page.rows]


async def read(database, player_id):
    async with database.read() as connection:
        return await store.read_player(connection, player_id)


async def test_the_migrations_make_the_schema(database):
    assert await schema_differences(database, schema.metadata) == []


async def test_a_result_that_comes_again_in_one_batch_or_a_later_one_changes_nothing(keeper, database):
    result = finished(numbered(1), [ALI, BADR])
    await apply_results(keeper, [result, result])
    once = await dump(database)
    await apply_results(keeper, [result])
    assert await dump(database) == once
    ali = await read(database, ALI)
    assert (ali.statistics.matches, ali.rating_in(1).skill.rating) == (1, 1579)


async def test_repeated_meetings_are_remembered_between_batches(keeper, database):
    for number in range(6):
        await apply_results(keeper, [finished(numbered(number), [ALI, BADR], at_ms=1)])
    async with database.read() as connection:
        history = await store.read_history(connection, ALI, None, 10)
    assert [round(change.weight, 2) for change in history] == [0.25, 0.36, 0.56, 1, 1, 1]


async def test_bots_and_load_tests_stay_off_the_board(keeper, database):
    await apply_results(
        keeper, [finished(numbered(1), [ALI, BOT]), finished(numbered(2), [BADR, CARA], load_test=True)]
    )
    assert await listed(database) == [(1, ALI)]
    assert (await read(database, BADR)).rating_in(1).skill.rating == 1579


async def test_bans_and_deletions_hold_in_whatever_order_the_news_comes(keeper, database):
    await keeper.change_accounts([AccountNews(DINA, 1, deleted=True)])
    await apply_results(keeper, [finished(numbered(1), [DINA, ALI, BADR, CARA])])
    await keeper.change_accounts([AccountNews(ALI, 1, banned=True)])
    assert await listed(database) == [(1, BADR), (2, CARA)]
    await keeper.change_accounts(
        [AccountNews(ALI, 2), AccountNews(ALI, 1, banned=True), AccountNews(DINA, 2)]
    )
    assert await listed(database) == [(1, ALI), (2, BADR), (3, CARA)]


async def test_seasons_roll_over_by_themselves_and_a_late_result_joins_its_own(database):
    first = Scorekeeper(database, 10, lambda: 100 * DAY_MS + 5, Threshold())
    await apply_results(first, [finished(numbered(1), [ALI, BADR], at_ms=101 * DAY_MS)])
    later = Scorekeeper(database, 30, lambda: 145 * DAY_MS, Threshold())
    assert [
        (each.number, each.starts_at_ms // DAY_MS, each.ends_at_ms // DAY_MS)
        for each in await later.seasons()
    ] == [
        (1, 100, 110),
        (2, 110, 140),
        (3, 140, 170),
    ]
    await apply_results(later, [finished(numbered(2), [BADR, ALI], at_ms=141 * DAY_MS)])
    await apply_results(later, [finished(numbered(3), [CARA, DINA], at_ms=110 * DAY_MS - 1)])
    assert await listed(database, 1) == [(1, CARA), (1, ALI), (3, DINA), (3, BADR)]
    assert await listed(database, 2) == []
    assert await listed(database, 3) == [(1, BADR), (2, ALI)]
    async with database.read() as connection:
        (_, ali) = await store.read_match_changes(connection, numbered(2))
    assert ali.rating_before == 1544


async def test_pages_and_ranks_agree_with_sorting_everyone_after_replicas_raced(database_url, database):
    rng = random.Random(5)
    players = [numbered(number) for number in range(60)]
    results = [finished(numbered(number), rng.sample(players, rng.randint(2, 3))) for number in range(45)]

    async def deliver(keeper):
        shuffled = rng.sample(results, len(results))
        for start in range(0, len(shuffled), 9):
            await apply_results(keeper, shuffled[start : start + 9])

    async with migrated(DEFINITION, database_url) as replica:
        await asyncio.gather(
            *(deliver(Scorekeeper(each, 90, now_ms, Threshold())) for each in (database, replica) * 2)
        )

    stored = [await read(database, player_id) for player_id in players]
    assert sum(player.statistics.matches for player in stored) == sum(len(result.seats) for result in results)
    rated = sorted(
        ((each.ratings[1].skill.rating, each.player_id) for each in stored if each.ratings), reverse=True
    )
    expected = [(1 + sum(other > rating for other, _ in rated), player_id) for rating, player_id in rated]
    assert len({rank for rank, _ in expected}) < len(expected), "the board must have ties"

    async with database.read() as connection:
        pages = [await board.top(connection, 1, 7)]
        while pages[-1].last:
            pages.append(await board.top(connection, 1, 7, pages[-1].last))
        assert [(row.rank, row.player_id) for page in pages for row in page.rows] == expected
        for index, (_, player_id) in enumerate(expected):
            page = await board.around(connection, 1, 5, player_id)
            start = min(max(0, index - 2), len(expected) - 5)
            assert [(row.rank, row.player_id) for row in page.rows] == expected[start : start + 5]
            assert (page.last is None) == (start + 5 == len(expected))


async def test_a_place_from_the_first_release_stands_for_its_season_only(keeper, database):
    await apply_results(keeper, [finished(numbered(1), [ALI, BADR])])
    async with database.write() as connection:
        await connection.execute(schema.players.update().values(people_met=None, place_earned_in=None))
    strict = Scorekeeper(database, 90, lambda: now_ms() + 100 * DAY_MS, Threshold(opponents=5))
    await apply_results(strict, [finished(numbered(2), [ALI, CARA])])
    await apply_results(strict, [finished(numbered(3), [ALI, BADR], at_ms=now_ms() + 100 * DAY_MS)])
    await strict.change_accounts([AccountNews(BADR, 1, banned=True), AccountNews(BADR, 2)])
    assert (await listed(database, 1), await listed(database, 2)) == ([(1, ALI), (2, BADR)], [])
