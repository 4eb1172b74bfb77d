"""Economy over gRPC and NATS."""

from functools import partial

import pytest
from prometheus_client import REGISTRY
from tests.economy.results import ALI, BADR, BOT, CARA, LOUNGE, PRACTICE, RANKED, finished, numbered, voided
from tests.economy.rig import TOKEN, dump, refused, rigged
from tests.support.plans import no_table_is_scanned
from tests.support.waiting import eventually

from taheet_economy.bank import Bank
from taheet_economy.refusals import EconomyReason
from taheet_economy.service import DEFINITION
from taheet_platform.clock import now_ms
from taheet_platform.feeds import PLAYER_REMOVED
from taheet_proto.accounts.v1.events_pb2 import PlayerRemoved
from taheet_proto.economy.v1 import economy_pb2 as pb
from taheet_proto.economy.v1 import internal_pb2, operator_pb2

ROOM, OTHER_ROOM = numbered(1), numbered(2)


@pytest.fixture
def start(tmp_path, nats_url):
    return partial(
        rigged, DEFINITION, (pb, internal_pb2, operator_pb2), f"sqlite:///{tmp_path}/e.db", nats_url
    )


@pytest.fixture
async def economy(start):
    async with start() as rig:
        yield rig


def stakes(room_id, *players, **terms):
    stakers = [internal_pb2.Staker(player_id=player) for player in players]
    return internal_pb2.RoomStakes(
        room_id=room_id, players=stakers, **{"kind": RANKED, "stake": 100, "stages": 1} | terms
    )


async def coins(economy, player):
    wallet = (await economy.call("GetWallet", player)).wallet
    return wallet.available, wallet.held


async def state(economy, room_id):
    return (await economy.call("GetSettlement", ALI, room_id=room_id)).state


def test_every_refusal_is_in_the_api():
    assert {f"REASON_{reason.name}" for reason in EconomyReason} == {*pb.Reason.keys()} - {
        "REASON_UNSPECIFIED"
    }


async def test_a_player_follows_a_stake_from_hold_to_settlement_and_reads_it_all_in_the_history(economy):
    figures = {
        "taheet_coins_granted_total": ({"cause": "starting_coins"}, 2000),
        "taheet_coins_held_total": ({}, 200),
        "taheet_coins_settled_total": ({}, 200),
        "taheet_house_coins_total": ({"result": "lost"}, 100),
        "taheet_matches_settled_total": ({"outcome": "settled"}, 1),
    }
    before = {name: REGISTRY.get_sample_value(name, labels) for name, (labels, _) in figures.items()}
    first = await economy.call("GetWallet", ALI)
    assert (first.wallet.available, first.daily_bonus.claimable, first.daily_bonus.coins) == (1000, True, 200)
    bonus = await economy.call("ClaimDailyBonus", ALI, claim_id="01")
    assert (bonus.coins, bonus.wallet.available, bonus.daily_bonus.claimable) == (200, 1200, False)

    await economy.call("HoldStakes", rooms=[stakes(ROOM, ALI, BADR, bots=1)])
    waiting = await economy.call("GetSettlement", ALI, room_id=ROOM)
    assert (waiting.state, waiting.staked, waiting.coins, waiting.wallet.held) == (
        pb.STAKE_STATE_HELD,
        100,
        0,
        100,
    )
    with refused("NO_STAKE_IN_ROOM"):
        await economy.call("GetSettlement", CARA, room_id=ROOM)

    result = finished(ROOM, [ALI, BADR, BOT])
    await economy.publish(result, result)
    assert (await dump(economy.database))["parked_events"] == []
    paid = await economy.call("GetSettlement", ALI, room_id=ROOM)
    assert (paid.state, paid.coins, paid.wallet.available) == (pb.STAKE_STATE_SETTLED, 67, 1267)
    assert (await economy.call("GetWallet", ALI)).daily_winnings.coins == 67

    newest = await economy.call("ListEntries", ALI, page_size=2)
    oldest = await economy.call("ListEntries", ALI, page_size=2, page_token=newest.next_page_token)
    assert oldest.next_page_token == ""
    assert [
        (entry.cause, entry.room_id, entry.available_change, entry.held_change, entry.wallet.available)
        for entry in (*newest.entries, *oldest.entries)
    ] == [
        (pb.CAUSE_SETTLEMENT, ROOM, 167, -100, 1267),
        (pb.CAUSE_HOLD, ROOM, -100, 100, 1100),
        (pb.CAUSE_DAILY_BONUS, "", 200, 0, 1200),
        (pb.CAUSE_STARTING_COINS, "", 1000, 0, 1000),
    ]
    for name, (labels, rise) in figures.items():
        assert REGISTRY.get_sample_value(name, labels) - before[name] == rise, name


async def test_practice_changes_nothing_even_if_it_claims_a_stake_and_a_held_room(economy):
    await economy.call("HoldStakes", rooms=[stakes(ROOM, ALI, bots=1)])
    before = await dump(economy.database)
    await economy.publish(
        finished(ROOM, [ALI, BOT], kind=PRACTICE),
        finished(OTHER_ROOM, [BADR, BOT], kind=PRACTICE),
        voided(ROOM, PRACTICE),
    )
    with refused("INVALID_FIELD", field="kind"):
        await economy.call("HoldStakes", rooms=[stakes(OTHER_ROOM, ALI, bots=1, kind=PRACTICE)])
    assert await dump(economy.database) == before


async def test_events_that_cannot_be_applied_are_parked_and_block_no_other(economy):
    await economy.call("HoldStakes", rooms=[stakes(ROOM, ALI, BADR)])
    await economy.publish(
        finished("?", [ALI, BADR]), finished(OTHER_ROOM, [ALI, BADR]), finished(ROOM, [ALI, BADR])
    )
    assert await coins(economy, ALI) == (1100, 0)
    assert len((await dump(economy.database))["parked_events"]) == 2


async def test_a_result_that_nats_lost_is_fetched_from_the_table(start):
    async with start(catch_up_seconds=0.05) as economy:
        await economy.call("HoldStakes", rooms=[stakes(ROOM, ALI, BADR)])
        economy.neighbours.results.append(finished(ROOM, [ALI, BADR]))

        async def settled():
            return await coins(economy, ALI) == (1100, 0)

        await eventually(settled)


async def test_old_holds_are_settled_refunded_or_kept_as_the_table_says(start):
    unfit, running, played, void, never_opened = rooms = [numbered(number) for number in range(5)]
    async with start(hold_check_seconds=0.1) as economy:
        table = economy.neighbours
        table.end(finished(unfit, [ALI, CARA]))
        table.open(running)
        table.end(finished(played, [ALI, BADR]))
        table.end(voided(void))
        await economy.call("HoldStakes", rooms=[stakes(room_id, ALI, BADR) for room_id in rooms])
        await eventually(lambda: table.resolved >= 2, "a second look at the running room")
        assert [await state(economy, room_id) for room_id in rooms] == [
            pb.STAKE_STATE_HELD,
            pb.STAKE_STATE_HELD,
            pb.STAKE_STATE_SETTLED,
            pb.STAKE_STATE_REFUNDED,
            pb.STAKE_STATE_REFUNDED,
        ]
        assert await coins(economy, ALI) == (900, 200)
        (again,) = (await economy.call("HoldStakes", rooms=[stakes(never_opened, ALI, BADR)])).results
        assert again.outcome == internal_pb2.HOLD_OUTCOME_CLOSED


async def test_a_release_refunds_only_what_the_table_has_barred(economy):
    await economy.call("HoldStakes", rooms=[stakes(ROOM, ALI, BADR), stakes(OTHER_ROOM, ALI, BADR)])
    economy.neighbours.open(OTHER_ROOM)
    economy.neighbours.away = True
    with refused("UNAVAILABLE"):
        await economy.call("ReleaseStakes", room_ids=[ROOM])
    assert await coins(economy, ALI) == (800, 200)
    economy.neighbours.away = False
    assert (await economy.call("ReleaseStakes", room_ids=[ROOM, OTHER_ROOM])).released_room_ids == [ROOM]
    assert await coins(economy, ALI) == (900, 100)


async def test_matchmaking_learns_who_cannot_play_and_why(start):
    async with start(daily_winnings_limit=100) as economy:
        await economy.call("HoldStakes", rooms=[stakes(ROOM, ALI, bots=1)])
        await economy.publish(finished(ROOM, [ALI, BOT]))
        means = (await economy.call("CheckPlayers", player_ids=[BADR, ALI])).players
        assert [(each.available, each.daily_winnings_limit_reached) for each in means] == [
            (1000, False),
            (1100, True),
        ]
        rooms = [
            stakes(OTHER_ROOM, ALI, BADR, bots=1, stake=1001),
            stakes(OTHER_ROOM, BADR, CARA, kind=LOUNGE),
        ]
        results = (await economy.call("HoldStakes", rooms=rooms)).results
        assert [[each.reason for each in result.refused] for result in results] == [
            [pb.REASON_DAILY_WINNINGS_LIMIT, pb.REASON_NOT_ENOUGH_COINS],
            [pb.REASON_REGISTRATION_REQUIRED] * 2,
        ]


async def test_an_operator_grants_coins_with_a_reason_that_the_player_can_read(economy):
    economy.neighbours.names[ALI] = "Ali"
    grant = {"grant_id": "0a", "player_id": ALI, "coins": 250, "reason": "تعويض عن انقطاع <b>'الخدمة'</b>"}
    with refused("OPERATOR_ONLY"):
        await economy.call("GrantCoins", ALI, **grant)
    with refused("NO_SUCH_WALLET"):
        await economy.call("GrantCoins", operator=True, **grant | {"player_id": BADR})
    for field, value in (
        ("coins", 0),
        ("coins", 1_000_001),
        ("reason", " "),
        ("reason", "x" * 201),
        ("reason", "a\x1b[2Jb"),
        ("reason", "a\u202eb"),
        ("grant_id", ""),
        ("player_id", "treasury"),
    ):
        with refused("INVALID_FIELD", field=field):
            await economy.call("GrantCoins", operator=True, **grant | {field: value})
    answers = [await economy.call("GrantCoins", operator=True, **grant) for _ in range(2)]
    assert [(each.wallet.available, each.already_paid) for each in answers] == [(1250, False), (1250, True)]
    entry = (await economy.call("ListEntries", ALI)).entries[0]
    assert (entry.cause, entry.grant_id, entry.note) == (pb.CAUSE_GRANT, "0a", grant["reason"])


async def test_deletion_closes_a_wallet_and_a_ban_does_not(economy):
    await economy.call("GetWallet", ALI)
    removals = PlayerRemoved(player_id=ALI, deleted=True), PlayerRemoved(player_id=BADR, banned=True)
    await economy.publish(*removals, subject=PLAYER_REMOVED)
    assert [await coins(economy, player) for player in (ALI, BADR)] == [(0, 0), (1000, 0)]


async def test_a_bad_request_names_its_field(economy):
    for field, room in (
        ("room_id", stakes("room", ALI, BADR)),
        ("player_id", stakes(ROOM, ALI, "house")),
        ("stake", stakes(ROOM, ALI, BADR, stake=-1)),
        ("stake", stakes(ROOM, ALI, BADR, stake=2**62)),
        ("stages", stakes(ROOM, ALI, BADR, stages=10)),
        ("players", stakes(ROOM, ALI, ALI)),
        ("players", stakes(ROOM, ALI, bots=13)),
        ("bots", stakes(ROOM, ALI, bots=1, kind=LOUNGE)),
    ):
        with refused("INVALID_FIELD", field=field):
            await economy.call("HoldStakes", rooms=[room])
    for name, field, value in (
        ("CheckPlayers", "player_ids", [ALI] * 1001),
        ("ListEntries", "page_token", "nonsense"),
        ("ClaimDailyBonus", "claim_id", "\0"),
        ("GetSettlement", "room_id", "\0"),
    ):
        with refused("INVALID_FIELD", field=field):
            await economy.call(name, ALI, **{field: value})


async def test_no_call_or_periodic_query_reads_a_whole_table(economy):
    async with no_table_is_scanned(economy.database):
        await economy.call("HoldStakes", rooms=[stakes(ROOM, ALI, BADR)])
        await economy.call("CheckPlayers", player_ids=[ALI])
        await economy.publish(finished(ROOM, [ALI, BADR]))
        for name in ("GetWallet", "ClaimDailyBonus", "ListEntries"):
            await economy.call(name, ALI)
        await state(economy, ROOM)
        bank = Bank(economy.database, DEFINITION.settings(service_token=TOKEN), now_ms)
        await bank.rooms_to_check(10)
        await bank.measure_holds()


async def test_an_operator_takes_back_only_coins_that_are_not_at_stake_and_only_once(economy):
    economy.neighbours.names[ALI] = "Ali"
    await economy.call("HoldStakes", rooms=[stakes(ROOM, ALI, BADR)])
    take = {"take_id": "0b", "player_id": ALI, "coins": 900, "reason": "Ali was fed coins"}
    with refused("NOT_ENOUGH_COINS", available="900"):
        await economy.call("TakeBackCoins", operator=True, **take | {"coins": 901})
    answers = [await economy.call("TakeBackCoins", operator=True, **take) for _ in range(2)]
    assert [(each.wallet.available, each.already_taken) for each in answers] == [(0, False), (0, True)]
    entry = (await economy.call("GetPlayerLedger", operator=True, player_id=ALI)).entries[0]
    assert (entry.cause, entry.available_change, entry.note) == (pb.CAUSE_TAKEN_BACK, -900, take["reason"])
    with refused("NO_SUCH_WALLET"):
        await economy.call("GetPlayerLedger", operator=True, player_id=CARA)

    chart = await economy.call("GetCoinChart", operator=True, days=2)
    assert [(day.created, day.destroyed, day.held_by_players) for day in chart.days][-1] == (2000, 900, 1100)
    assert (len(chart.days), chart.at_stake) == (2, 200)
    await economy.publish(PlayerRemoved(player_id=ALI, deleted=True), subject=PLAYER_REMOVED)
    assert "Ali" not in repr(await dump(economy.database))


async def test_the_daily_bonus_changes_at_once_and_outlasts_a_restart(start):
    async with start() as economy:
        await economy.call("SetDailyBonus", operator=True, coins=500, reason="Eid")
        assert (await economy.call("ClaimDailyBonus", ALI)).wallet.available == 1500
    async with start() as economy:
        assert (await economy.call("GetWallet", BADR)).daily_bonus.coins == 500
        assert (await economy.call("SetDailyBonus", operator=True, reason="Eid is over")).coins == 200
        assert (await economy.call("GetDailyBonus", operator=True)).coins == 200


async def test_a_player_is_told_what_was_withheld(start):
    async with start(daily_winnings_limit=60) as economy:
        await economy.call("HoldStakes", rooms=[stakes(ROOM, ALI, BADR)])
        await economy.publish(finished(ROOM, [ALI, BADR]))
        paid = await economy.call("GetSettlement", ALI, room_id=ROOM)
        assert (paid.coins, paid.withheld, paid.wallet.available) == (60, 40, 1060)
        entry = (await economy.call("ListEntries", ALI)).entries[0]
        assert (entry.cause, entry.room_id, entry.available_change) == (pb.CAUSE_WITHHELD, ROOM, -40)


async def test_an_export_has_every_entry_of_the_player_and_none_of_another(economy):
    rooms = [numbered(number) for number in range(60)]
    await economy.call("HoldStakes", rooms=[stakes(room, ALI, BADR, stake=1) for room in rooms])
    await economy.publish(*(finished(room, [ALI, BADR], stake=1) for room in rooms))
    entries = (await economy.export(ALI))["ledger_entries"]
    assert [int(each["number"]) for each in entries] == list(range(121, 0, -1))
    assert entries[0]["wallet"] == {"available": "1060", "held": "0"}
