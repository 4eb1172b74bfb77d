"""The ledger on both databases, without the network."""

import asyncio
import random

import pytest
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection
from tests.economy.results import ALI, BADR, BOT, CARA, DINA, LOUNGE, finished, numbered, voided
from tests.economy.rig import TOKEN, dump, migrated, refused, schema_differences

from taheet_economy import schema, store, totals
from taheet_economy.bank import Bank
from taheet_economy.escrow import (
    Ending,
    HoldOutcome,
    HoldRequest,
    HoldResult,
    Obstacle,
    Terms,
    UnfitResult,
)
from taheet_economy.events import apply_results
from taheet_economy.ledger import HOUSE, Cause, Change, Grant
from taheet_economy.service import DEFINITION
from taheet_economy.settings import EconomySettings
from taheet_economy.wallet import DAY_MS
from taheet_match.kinds import RoomKind
from taheet_platform.clock import now_ms
from taheet_platform.refusals import Refusal

ROOM, OTHER_ROOM = numbered(1), numbered(2)
HELD = HoldResult(HoldOutcome.HELD)
NEW_ACCOUNTS = EconomySettings(service_token=TOKEN, daily_winnings_limit=150, new_wallet_entries=5)
SETTINGS = NEW_ACCOUNTS.model_copy(update={"new_wallet_days": 0, "new_wallet_entries": 0})


@pytest.fixture
async def database(database_url):
    async with migrated(DEFINITION, database_url) as database:
        yield database
        assert await balance_of_all(database) == 0


@pytest.fixture
def bank(database):
    return Bank(database, SETTINGS, lambda: 10 * DAY_MS)


def tomorrow(database):
    return Bank(database, SETTINGS, lambda: 11 * DAY_MS)


def stakes(room_id, *seats, kind=RoomKind.RANKED, stake=100, stages=1, guests=()):
    terms = Terms(kind, stake, stages, frozenset(filter(None, seats)), seats.count(BOT))
    return HoldRequest(room_id, terms, frozenset(guests))


async def coins(bank, *players):
    return [(wallet.available, wallet.held) for wallet in await bank.peek(players)]


async def balance_of_all(database, *accounts):
    entries = schema.entries.c
    query = sa.select(sa.func.coalesce(sa.func.sum(entries.available_change + entries.held_change), 0))
    async with database.read() as connection:
        return await connection.scalar(query.where(entries.account.in_(accounts)) if accounts else query)


async def test_the_migrations_make_the_schema(database):
    assert await schema_differences(database, schema.metadata) == []


async def test_a_match_pays_each_stage_and_the_house_stands_in_for_bots(bank, database):
    assert await bank.hold([stakes(ROOM, ALI, BOT, BADR, stages=2)]) == [HELD]
    assert await coins(bank, ALI, BADR) == [(800, 200), (800, 200)]
    await apply_results(bank, [finished(ROOM, [ALI, BOT, BADR], [0, 2, 1], [1, 0, 2])])
    assert await coins(bank, ALI, BADR) == [(1000 + 67 + 33, 0), (1000 + 33 - 100, 0)]
    assert await balance_of_all(database, "house") == -100 + 67


async def test_a_result_that_comes_again_in_one_batch_or_a_later_one_changes_nothing(bank, database):
    await bank.hold([stakes(ROOM, ALI, BADR), stakes(OTHER_ROOM, ALI, BADR)])
    result = finished(ROOM, [ALI, BADR])
    await apply_results(bank, [result, result])
    once = await dump(database)
    await apply_results(bank, [result])
    assert await dump(database) == once
    assert await coins(bank, ALI, BADR) == [(1000, 100), (800, 100)]


async def test_a_room_is_held_for_everyone_or_nobody_and_the_rest_of_the_batch_goes_on(bank):
    results = await bank.hold(
        [
            stakes(ROOM, ALI, BADR, stake=600),
            stakes(OTHER_ROOM, ALI, BADR, CARA, stake=600),
            stakes(numbered(3), CARA, DINA, stake=1000),
        ]
    )
    short = ((ALI, Obstacle.NOT_ENOUGH_COINS), (BADR, Obstacle.NOT_ENOUGH_COINS))
    assert results == [HELD, HoldResult(HoldOutcome.REFUSED, short), HELD]
    assert await coins(bank, ALI, CARA) == [(400, 600), (0, 1000)]
    assert await bank.hold([stakes(OTHER_ROOM, ALI, BADR)]) == [HELD]


async def test_a_hold_can_be_repeated_but_not_changed(bank):
    results = await bank.hold([stakes(ROOM, ALI, BADR), stakes(ROOM, BADR, ALI), stakes(ROOM, ALI, CARA)])
    assert results == [HELD, HELD, HoldResult(HoldOutcome.CONFLICT)]
    assert await coins(bank, ALI, CARA) == [(900, 100), (1000, 0)]


async def test_a_refunded_room_is_never_held_even_if_the_hold_comes_second(bank):
    await bank.hold([stakes(ROOM, ALI, BADR)])
    await apply_results(bank, [voided(ROOM)])
    await bank.conclude([Ending(OTHER_ROOM)])
    again = await bank.hold([stakes(ROOM, ALI, BADR), stakes(OTHER_ROOM, ALI, BADR)])
    assert again == [HoldResult(HoldOutcome.CLOSED)] * 2
    assert await coins(bank, ALI) == [(1000, 0)]


async def test_a_match_under_other_rules_is_paid_as_its_result_says(bank):
    await bank.hold([stakes(ROOM, ALI, BADR, CARA, BOT, stages=2)])
    result = finished(ROOM, [ALI, BADR, CARA, BOT], range(4), range(4))
    result.stages[0].coins[:] = [100, 0, -50, -50]
    result.stages[1].coins[:] = [75, 75, -150, 0]
    await apply_results(bank, [result])
    assert await coins(bank, ALI, BADR, CARA) == [(1175, 0), (1075, 0), (800, 0)]
    assert [wallet.winnings for wallet in await bank.peek([ALI, BADR])] == [50, 0]


async def test_players_are_told_of_each_change_to_their_coins_once(database):
    told = []
    bank = Bank(database, SETTINGS, now_ms, told.append)
    await bank.wallet(CARA)
    await bank.hold([stakes(ROOM, ALI, BADR, BOT)])
    for _ in range(2):
        await apply_results(bank, [finished(ROOM, [ALI, BADR, BOT])])
        await bank.claim_bonus(CARA, "01")
    assert told == [{ALI, BADR}, {ALI, BADR}, {CARA}]


async def test_a_result_that_does_not_fit_its_hold_or_add_up_pays_nothing(bank, database):
    await bank.hold([stakes(ROOM, ALI, BADR), stakes(OTHER_ROOM, ALI, BADR)])
    await bank.conclude([Ending(OTHER_ROOM)])
    before = await dump(database)
    greedy, minted, short = (finished(ROOM, [ALI, BADR]) for _ in range(3))
    greedy.stages[0].coins[:] = [101, -101]
    minted.stages[0].coins[:] = [101, -100]
    short.stages[0].coins[:] = [0]
    for result, cause in (
        (greedy, "only 100 was held"),
        (minted, "sum of zero"),
        (short, "one for each seat"),
        (finished(ROOM, [ALI, ALI]), "two seats"),
        (finished(ROOM, [ALI, "house"]), "one person's or one bot's"),
        (finished(ROOM, [ALI, CARA]), "other terms"),
        (finished(ROOM, [ALI, BADR], stake=0), "other terms"),
        (finished(ROOM, [ALI, BADR], [0, 1], [0, 1], stake=50), "other terms"),
        (finished(numbered(3), [ALI, BADR]), "never held"),
        (finished(OTHER_ROOM, [ALI, BADR]), "it was refunded"),
    ):
        with pytest.raises(UnfitResult, match=cause):
            await apply_results(bank, [result])
    assert await dump(database) == before


async def test_a_staked_lounge_is_for_registered_players(bank):
    (result,) = await bank.hold([stakes(ROOM, ALI, BADR, kind=RoomKind.LOUNGE, guests=[BADR])])
    assert result.refused == ((BADR, Obstacle.REGISTRATION_REQUIRED),)
    free, ranked = (
        stakes(ROOM, ALI, BADR, kind=RoomKind.LOUNGE, stake=0, guests=[BADR]),
        stakes(OTHER_ROOM, ALI, BADR, guests=[BADR]),
    )
    assert await bank.hold([free, ranked]) == [HELD, HELD]


async def test_winnings_from_lounges_and_bots_close_both_for_the_day_but_not_play_among_people(
    bank, database
):
    async def play(number, *seats, **options):
        result = finished(numbered(number), seats, **options)
        await bank.hold(
            [
                stakes(
                    result.room_id, *seats, kind=RoomKind.LOUNGE if result.kind == LOUNGE else RoomKind.RANKED
                )
            ]
        )
        await apply_results(bank, [result])
        return (await bank.wallet(ALI)).won_today(bank.now_ms())

    assert await play(1, ALI, BADR) == 0
    assert await play(2, ALI, BOT, BADR) == 0
    assert await play(3, ALI, BOT) == 100
    # Passing the coins on to a friend does not make room for more.
    assert await play(4, BADR, ALI, kind=LOUNGE) == 100
    assert await play(5, ALI, BADR, kind=LOUNGE) == 200

    limited = [stakes(numbered(6), ALI, BOT), stakes(numbered(7), ALI, CARA, kind=RoomKind.LOUNGE)]
    assert [each.refused for each in await bank.hold(limited)] == [
        ((ALI, Obstacle.DAILY_WINNINGS_LIMIT),)
    ] * 2
    assert await bank.hold([stakes(numbered(8), ALI, CARA)]) == [HELD]
    assert await tomorrow(database).hold(limited) == [HELD, HELD]


async def test_a_slow_reading_of_the_bonus_does_not_undo_an_operators_change(bank, monkeypatch):
    scalar, has_read = AsyncConnection.scalar, asyncio.Event()

    async def slowly(*arguments):
        monkeypatch.undo()
        value = await scalar(*arguments)
        has_read.set()
        await asyncio.sleep(0.2)
        return value

    monkeypatch.setattr(AsyncConnection, "scalar", slowly)
    reading = asyncio.create_task(bank.bonus.refresh())
    await has_read.wait()
    await bank.bonus.override(777, "an action")
    await reading
    assert bank.bonus.coins == 777


async def test_the_daily_bonus_is_paid_once_a_day_however_claims_race(bank, database):
    claims = await asyncio.gather(
        *(bank.claim_bonus(ALI, f"{n:x}") for n in range(20)), return_exceptions=True
    )
    (paid,) = [claim for claim in claims if not isinstance(claim, Refusal)]
    assert paid.available == 1200
    assert (await bank.claim_bonus(ALI, paid.bonus_claim_id)).available == 1200
    with refused("BONUS_ALREADY_CLAIMED", next_at_ms=str(11 * DAY_MS)):
        await bank.claim_bonus(ALI, "")
    assert (await tomorrow(database).claim_bonus(ALI, "")).available == 1400
    # A replica whose clock lags must not pay yesterday's again.
    with refused("BONUS_ALREADY_CLAIMED"):
        await bank.claim_bonus(ALI, "")


async def test_a_grant_is_paid_once_and_its_id_cannot_be_used_for_another(bank):
    grant = Grant("01", ALI, 50, "Sorry for the outage")
    answers = await asyncio.gather(*(bank.grant(grant) for _ in range(5)))
    assert sorted(already_paid for _, already_paid in answers) == [False, True, True, True, True]
    with refused("GRANT_ID_REUSED"):
        await bank.grant(Grant("01", BADR, 50, grant.reason))
    assert await coins(bank, ALI, BADR) == [(1050, 0), (1000, 0)]


async def test_a_player_deleted_in_mid_match_still_pays_and_ends_with_nothing(bank, database):
    await bank.hold([stakes(ROOM, ALI, BADR, CARA)])
    await bank.close_wallets([ALI, CARA, DINA, ALI])
    assert await coins(bank, ALI, DINA) == [(0, 100), (0, 0)]
    await apply_results(bank, [finished(ROOM, [ALI, BADR, CARA])])
    assert await coins(bank, ALI, BADR, CARA) == [(0, 0), (1033, 0), (0, 0)]
    assert await balance_of_all(database, "treasury") == -1033
    assert (await bank.hold([stakes(OTHER_ROOM, DINA, BADR)]))[0].refused == ((DINA, Obstacle.WALLET_CLOSED),)
    with refused("WALLET_CLOSED"):
        await bank.claim_bonus(ALI, "")


async def test_fifty_rooms_take_no_more_statements_than_one(bank, database):
    statements = []
    sa.event.listen(
        database.engine.sync_engine, "before_cursor_execute", lambda *call: statements.append(call[2])
    )
    counts = []
    for rooms in (range(1), range(1, 51)):
        seats = {numbered(room): [numbered(room * 4 + seat) for seat in range(4)] for room in rooms}
        assert await bank.hold([stakes(room_id, *players) for room_id, players in seats.items()]) == [
            HELD
        ] * len(rooms)
        await apply_results(bank, [finished(room_id, players) for room_id, players in seats.items()])
        counts.append(len(statements) - sum(counts))
    assert counts[0] == counts[1] <= 13


async def test_crossing_batches_on_two_replicas_neither_deadlock_nor_overdraw(postgres_url):
    rng = random.Random(3)
    players = [numbered(number) for number in range(12)]
    rooms = {numbered(number): rng.sample(players, 3) for number in range(80)}

    async def work(bank):
        for _ in range(5):
            batch = rng.sample(sorted(rooms), 10)
            results = await bank.hold([stakes(room_id, *rooms[room_id], stake=300) for room_id in batch])
            held = [room_id for room_id, result in zip(batch, results, strict=True) if result == HELD]
            outcomes.update(result.outcome for result in results)
            await apply_results(
                bank, [finished(room_id, rooms[room_id], stake=300) for room_id in reversed(held)]
            )

    outcomes = set()
    async with migrated(DEFINITION, postgres_url) as one, migrated(DEFINITION, postgres_url) as two:
        await asyncio.gather(*(work(Bank(database, SETTINGS, now_ms)) for database in (one, two) * 4))
        wallets = await coins(Bank(one, SETTINGS, now_ms), *players)
        assert outcomes == {HoldOutcome.HELD, HoldOutcome.REFUSED, HoldOutcome.CLOSED}
        assert sum(available for available, _ in wallets) == 12 * 1000
        assert wallets == [(await balance_of_all(one, player), 0) for player in players]


async def test_a_settlement_with_the_house_does_not_wait_for_another_in_progress(postgres_url):
    async with migrated(DEFINITION, postgres_url) as database:
        bank = Bank(database, SETTINGS, now_ms)
        async with store.transaction(database) as unfinished:
            async with unfinished.ledger([CARA], 0) as ledger:
                ledger.open_new_wallets(1000)
                ledger.transfer(Cause.SETTLEMENT, OTHER_ROOM, {CARA: Change(1), HOUSE: Change(-1)})
            await bank.hold([stakes(ROOM, ALI, BOT)])
            await apply_results(bank, [finished(ROOM, [ALI, BOT])])
            assert await coins(bank, ALI) == [(1100, 0)]


async def play(bank, room, *seats, kind=RoomKind.RANKED, stake=100):
    assert await bank.hold([stakes(numbered(room), *seats, kind=kind, stake=stake)]) == [HELD]
    await apply_results(bank, [finished(numbered(room), seats, kind=kind.number, stake=stake)])


@pytest.mark.parametrize("first", [RoomKind.RANKED, RoomKind.LOUNGE])
async def test_what_throwaways_hand_over_stops_at_the_limit_by_every_route(database, first):
    bank = Bank(database, NEW_ACCOUNTS, lambda: 10 * DAY_MS)
    await play(bank, 0, ALI, numbered(0), kind=first, stake=1000)
    for room in range(1, 4):
        await play(bank, room, ALI, numbered(room))
    await play(bank, 4, BADR, ALI, numbered(4))
    assert await coins(bank, ALI, BADR, numbered(1)) == [(1150, 0), (1067, 0), (900, 0)]


async def test_ranked_among_established_players_is_paid_past_the_limit(database):
    earlier, bank = (Bank(database, NEW_ACCOUNTS, lambda day=day: day * DAY_MS) for day in (7, 10))
    await earlier.wallet(DINA)
    for room, (used, at) in enumerate([(BADR, earlier), (CARA, bank)] * 2):
        await play(at, room, numbered(room), used, stake=1)
    await play(bank, 10, ALI, numbered(10), stake=150)
    gains = []
    for room, loser in enumerate((BADR, CARA, DINA), 20):
        before = (await bank.wallet(ALI)).available
        await play(bank, room, ALI, loser)
        gains.append((await bank.wallet(ALI)).available - before)
    assert gains == [100, 0, 0], "old and used, used but young, old but unused"


async def test_a_finished_days_totals_are_kept_and_add_up_to_the_wallets(bank, database):
    await play(bank, 1, ALI, BOT)
    await tomorrow(database).claim_bonus(ALI, "")
    for _ in range(2):
        days = await totals.last_days(database, 3, 12 * DAY_MS)
        assert days == [
            (totals.Day(10, 1000, 0, 100), 1100),
            (totals.Day(11, 200), 1300),
            (totals.Day(12), 1300),
        ]
    assert (await dump(database))["daily_totals"] == [(10, 1000, 0, 100)]
    assert await totals.last_days(database, 1, 20 * DAY_MS) == [(totals.Day(20), 1300)]
