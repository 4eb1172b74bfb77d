"""Tournaments on real replicas and databases, with the test deciding the matches."""

import asyncio
import json

import pytest
from tests.economy.rig import dump
from tests.matchmaking.playing_tournaments import Cup, ids, told
from tests.matchmaking.replicas import refused
from tests.support.waiting import eventually

from taheet_matchmaking.recurrence import read_daily
from taheet_matchmaking.seating.claims import Claims
from taheet_matchmaking.storage.schema import PLACES
from taheet_matchmaking.tournaments import arena, schedules
from taheet_platform.ids import new_id
from taheet_platform.refusals import Common
from taheet_proto.game.v1.game_pb2 import ROOM_KIND_LOUNGE
from taheet_proto.matchmaking.v1 import tournament_pb2 as pb

pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("hurried"),
    pytest.mark.parametrize(
        "database_url", ["sqlite", pytest.param("postgresql", marks=pytest.mark.long)], indirect=True
    ),
]

MINUTE_MS = 60_000


async def test_a_knockout_is_played_to_one_champion_and_pays_its_pool(replica, peers):
    cup, players = await Cup.running(replica, peers, 11, entry_fee=10, added_prize=90)
    (room_id, *_) = await cup.rooms(3)
    seated = next(each for each in players if each.id in peers.people_in(room_id))
    status, room = await seated.status(), peers.rooms[room_id]
    assert (status.tournament_id, status.room_id, status.room_kind) == (cup.id, room_id, ROOM_KIND_LOUNGE)
    assert (room.kind, room.stake, room.spectators_allowed) == (ROOM_KIND_LOUNGE, 0, True)
    assert [len(each.seats) for each in await cup.tables()] == [3, 3, 3, 2]
    with refused("ALREADY_IN_ROOM", room_id=room_id):
        await seated.queue()
    with refused("TOURNAMENT_CLOSED"):
        await cup.enter(replica.player())

    # Each once the tournament knows of it, because a match that is over by then is announced to nobody.
    for count in (3, 2, 1):
        for each in await cup.rooms(count):
            peers.decide(each, sorted(peers.people_in(each), key=ids(players).index))
    end, standings = await cup.settled(players[0]), await cup.standings()
    assert [(each.players, each.tables, each.byes) for each in end.rounds] == [
        (11, 3, 2),
        (8, 2, 0),
        (4, 1, 0),
    ]
    assert [each.place for each in standings] == [1, 2, 3, 4, 5, 5, 5, 5, 9, 9, 9]
    assert [each.player_id for each in end.leaders[:2]] == ids(players[:2])
    assert [each.prize for each in standings[:4]] == [100, 60, 40, 0]
    assert (peers.coins[players[0].id], peers.coins[players[-1].id], peers.fees) == (1090, 990, {})
    path = await cup.tables(player_id=players[0].id)
    assert [each.round for each in path] == [3, 2, 1] and path[0].room_id == end.final_room_id
    page = await cup.by(seated, "ListStandings", page_size=4, around_player_id=standings[5].player_id)
    assert (list(page.entrants), page.total) == (standings[4:8], 11) and page.previous_page_token

    (trophy,) = (await seated.call("ListTrophies", player_id=players[1].id)).trophies
    assert (trophy.place, trophy.prize, trophy.entrants, trophy.title) == (2, 60, 11, "Cup")
    assert not any([(await each.status()).ListFields() for each in players])
    news = await told(replica)
    assert (len(news["MATCH"]), sorted(news["RESULT"])) == (9 + 8 + 4, sorted(ids(players)))
    (listed,) = (await players[0].call("ListTournaments", list=pb.TOURNAMENT_LIST_FINISHED)).tournaments
    assert listed.me.place == 1 and not (await seated.call("ListTournaments")).tournaments


async def test_the_clock_opens_check_in_and_starts_it_without_those_who_did_not_come(replica, peers, clock):
    cup = await Cup.scheduled(replica, peers, clock.now_ms() + 60 * MINUTE_MS, entry_fee=10, max_entrants=6)
    *players, busy, absent = replica.players(6)
    for player in (*players, busy, absent):
        assert (await cup.enter(player)).me.state == pb.ENTRANT_STATE_ENTERED
    with refused("TOURNAMENT_FULL"):
        await cup.enter(replica.player())
    with refused("CHECK_IN_NOT_OPEN"):
        await cup.by(busy, "CheckIn")
    await busy.queue("classic")

    clock.skipped = 51 * 60
    await cup.when(lambda now: now.state == pb.TOURNAMENT_STATE_CHECK_IN)
    assert len((await told(replica))["STARTING"]) == 6
    for player in players:
        await cup.by(player, "CheckIn")
    with refused("ALREADY_QUEUED"):
        await cup.by(busy, "CheckIn")
    with refused("ALREADY_IN_TOURNAMENT", tournament_id=cup.id):
        await players[0].host()

    clock.skipped = 61 * 60
    (room_id,) = await cup.rooms(1)
    assert peers.people_in(room_id) == set(ids(players))
    now = await cup.by(absent, "GetTournament")
    assert (now.me.state, now.entrants, now.pool) == (pb.ENTRANT_STATE_MISSED, 4, 40)
    await eventually(lambda: len(peers.fees) == 4, "the refunds")


@pytest.mark.parametrize(("minutes", "why"), [(6, "TOO_FEW"), (30, "NOT_STARTED")])
async def test_one_with_too_few_or_long_overdue_is_cancelled_and_refunded(
    replica, peers, clock, minutes, why
):
    cup = await Cup.scheduled(replica, peers, clock.now_ms() + 5 * MINUTE_MS, entry_fee=10)
    players = replica.players(3 if why == "TOO_FEW" else 4)
    await asyncio.gather(*map(cup.enter, players))
    clock.skipped = minutes * 60
    assert (await cup.settled()).cancellation == pb.Cancellation.Value(f"CANCELLATION_{why}")
    assert not peers.fees and not peers.rooms and not (await players[0].status()).tournament_id
    assert sorted((await told(replica))["CANCELLED"]) == sorted(ids(players))


async def test_a_fee_is_held_once_and_comes_back_whatever_becomes_of_the_call(replica, peers, clock):
    cup, (player, poor, unlucky) = await Cup.scheduled(replica, peers, entry_fee=10), replica.players(3)
    request_id = new_id()
    await asyncio.gather(*(cup.by(player, "EnterTournament", request_id=request_id) for _ in range(3)))
    assert len(peers.fees) == 1
    assert not (await cup.by(player, "WithdrawFromTournament")).HasField("me")
    assert not (await cup.by(player, "EnterTournament", request_id=request_id)).HasField("me")
    await eventually(lambda: not peers.fees, "the refund")
    assert (await cup.enter(player)).pool == 10

    peers.coins[poor.id] = 9
    with refused("CANNOT_COVER_FEE", needed="10"):
        await cup.enter(poor)
    peers.lose_answer["hold_fees"] = Common.UNAVAILABLE
    with refused("UNAVAILABLE"):
        await cup.enter(unlucky)
    assert peers.available(unlucky.id) == 990
    clock.skipped = 20
    await eventually(lambda: peers.available(unlucky.id) == 1000, "the unanswered hold to be undone")
    assert (await cup.by(player, "GetTournament")).entrants == 1


async def test_a_voided_table_plays_again_once_and_is_then_decided_by_lot(replica, peers):
    cup, players = await Cup.running(replica, peers, 4)
    (first,) = await cup.rooms(1)
    peers.void(first)
    (second,) = await cup.rooms(1)
    assert second != first and peers.people_in(second) == set(ids(players))
    peers.void(second)
    end, (table,) = await cup.settled(), await cup.tables()
    assert (table.state, table.replayed) == (pb.TOURNAMENT_TABLE_STATE_VOIDED, True)
    assert end.leaders[0].player_id == peers.rooms[second].seats[0].player_id


async def test_those_who_leave_or_are_banned_make_way_for_the_next_best(replica, peers):
    cup, players = await Cup.running(replica, peers, 8, entry_fee=10)
    first, second = await cup.rooms(2)
    by_id = {player.id: player for player in players}
    leaver, banned, third, fourth = (by_id[seat.player_id] for seat in peers.rooms[first].seats)
    assert (await cup.by(leaver, "WithdrawFromTournament")).me.leaving
    peers.remove(banned.id, banned=True)
    await cup.when(lambda now: now.me.leaving, banned)
    peers.decide(first, announce=False)
    # The result has not been announced, and asking for another seat is what finds it.
    await leaver.queue("classic")
    with refused("ALREADY_IN_TOURNAMENT"):
        await third.queue()
    peers.decide(second)
    (final,) = await cup.rooms(1)
    assert peers.people_in(final) >= {third.id, fourth.id}
    peers.decide(final)
    await cup.settled()
    standings = await cup.standings()
    assert (standings[-1].player_id, standings[-1].place, standings[-1].display_name) == (banned.id, 0, "")
    assert sum(each.prize for each in standings) == 80


async def test_an_arena_seats_again_those_who_are_there_and_takes_latecomers(
    replica, peers, clock, monkeypatch
):
    cup, players = await Cup.running(replica, peers, 4, format="TOURNAMENT_FORMAT_ARENA", entry_fee=10)
    best, second, third, gone = players
    late, idle = replica.players(2)
    (room_id,) = await cup.rooms(1)
    await cup.enter(late), await cup.enter(idle)
    peers.decide(room_id, ids(players))
    assert (await cup.when(lambda now: now.me.matches, best)).me.points == 3
    assert (await cup.by(third, "WithdrawFromTournament")).me.state == pb.ENTRANT_STATE_RESTING

    async def all_seen():
        seen = await replica.store.read(PLACES.select().where(PLACES.c.seen_at_ms >= back_at_ms))
        return {row.player_id for row in seen} >= {best.id, second.id, late.id}

    # Presence is stored on a timer, which may fall between their calls, and the first two would sit alone.
    with monkeypatch.context() as patch:
        patch.setattr(arena, "SHORT_TABLES_AFTER_MS", 60 * MINUTE_MS)
        clock.skipped = 40
        back_at_ms = clock.now_ms()
        await asyncio.gather(*(each.status() for each in (best, second, third, late)))
        await eventually(all_seen, "their presence to be stored")
    await eventually(lambda: len(peers.rooms) == 2)
    (room_id,) = await cup.rooms(1)
    assert peers.people_in(room_id) == {best.id, second.id, late.id}

    clock.skipped = 31 * 60
    with refused("TOURNAMENT_CLOSED"):
        await cup.by(third, "CheckIn")
    peers.decide(room_id, ids([best, late, second]))
    await cup.settled()
    lines = [(each.player_id, each.place, each.points) for each in await cup.standings()]
    assert lines[:2] == [(best.id, 1, 5), (second.id, 2, 2)]
    assert set(lines[2:]) == {(third.id, 3, 1), (late.id, 3, 1), (gone.id, 5, 0), (idle.id, 0, 0)}
    assert [peers.coins[each.id] for each in (best, late, idle)] == [1015, 995, 1000]


async def test_a_private_one_is_found_by_its_code_and_ruled_by_its_host(replica, peers):
    host, pest, blocked, *friends = replica.players(6)

    async def hosted(player=host, **settings):
        return (await player.call("HostTournament", tournament_id=new_id(), settings=settings)).tournament

    peers.offensive.add("Rude")
    with refused("TITLE_NOT_ALLOWED", field="settings.title"):
        await hosted(title="Rude")
    for field, value in {
        "entry_fee": 5,
        "max_entrants": 129,
        "advance": 3,
        "prize_percents": [30, 70],
    }.items():
        with refused("INVALID_FIELD", field=f"settings.{field}"):
            await hosted(**{field: value})
    made = await hosted(title="Cousins")
    cup, link = (
        Cup(replica, peers, made),
        f"Come! https://x.test/tournament/{made.code.lower().replace(' ', '-')}",
    )
    assert (await pest.call("GetTournament", code=link)).tournament.host_name == "Player 0"
    assert not (await pest.call("ListTournaments")).tournaments
    peers.avoidances[host.id, blocked.id] = True
    with refused("TOURNAMENT_NOT_FOUND"):
        await cup.enter(blocked)
    await cup.enter(pest)
    with refused("HOST_ONLY"):
        await cup.by(pest, "CancelHostedTournament")
    await cup.by(host, "RemoveEntrant", player_id=pest.id)
    with refused("REMOVED_FROM_TOURNAMENT"):
        await cup.enter(pest)
    with refused("TOO_FEW_ENTRANTS"):
        await cup.by(host, "StartHostedTournament")
    await hosted(), await hosted()
    with refused("TOO_MANY_TOURNAMENTS"):
        await hosted()

    await asyncio.gather(*map(cup.enter, friends))
    await cup.by(host, "StartHostedTournament")
    with refused("TOURNAMENT_CLOSED"):
        await cup.by(host, "CancelHostedTournament")
    await cup.play_out(ids([host, *friends]))
    assert (await host.call("ListTrophies")).trophies[0].hosted
    assert not (await pest.call("ListTrophies", player_id=host.id)).trophies
    assert len((await host.call("ListTournaments", list=pb.TOURNAMENT_LIST_MINE)).tournaments) == 3
    peers.silence(host.id, "Player 0")

    async def untitled():
        return not (await cup.by(pest, "GetTournament")).settings.title

    await eventually(untitled)
    await hosted(title="")


async def test_a_name_follows_a_rename_is_exported_and_goes_with_the_account(replica, peers):
    host, friend = replica.player("Khawla"), replica.player()
    made = await host.call("HostTournament", tournament_id=new_id(), settings={"title": "Khawla's night"})
    cup = Cup(replica, peers, made.tournament)
    await cup.enter(friend)
    peers.rename(host.id, "Khawla II")
    await cup.when(lambda now: now.host_name == "Khawla II")
    (section,) = (await host.call("ExportPlayerData", player_id=host.id)).sections
    record = json.loads(section.json_records[0])
    assert (section.name, record["name"], record["title"]) == ("tournaments", "Khawla II", "Khawla's night")
    assert "Khawla" not in str(await friend.call("ExportPlayerData", player_id=friend.id))

    peers.remove(host.id, deleted=True)
    assert (await cup.settled()).cancellation == pb.CANCELLATION_BY_HOST

    async def erased():
        return "Khawla" not in str(await dump(replica.service.database))

    await eventually(erased)


async def test_maintenance_holds_the_next_round_and_a_cancel_lets_everyone_go(replica, peers):
    cup, players = await Cup.running(replica, peers, 8, entry_fee=10)
    rooms = await cup.rooms(2)
    await replica.operator().call("SetMaintenanceMode", on=True)
    for room_id in rooms:
        peers.decide(room_id)
    assert (await cup.when(lambda now: now.active == 4)).paused and len(peers.rooms) == 2
    await replica.operator().call("SetMaintenanceMode", on=False)
    (final,) = await cup.rooms(1)
    await cup.operate("CancelTournament")
    assert not (await cup.settled()).leaders and not peers.fees
    peers.decide(final)
    for player in players:
        await player.status_when(lambda status: not status.tournament_id)
    assert {peers.coins[each.id] for each in players} == {1000}


async def test_a_table_that_is_full_or_an_economy_that_is_away_only_delays_it(replica, peers):
    peers.refuse = {"open_rooms": Common.OVERLOADED, "close_pool": Common.UNAVAILABLE}
    cup, players = await Cup.running(replica, peers, 4, entry_fee=10)
    await eventually(lambda: len(peers.states) > 1, "a second try")
    del peers.refuse["open_rooms"]
    assert not (await cup.play_out(ids(players))).settled
    peers.refuse.clear()
    assert (await cup.settled(players[0])).me.prize == 20 and len(peers.rooms) == 1


async def test_a_result_that_an_older_replica_took_is_still_scored(replica, peers):
    cup, _ = await Cup.running(replica, peers, 4)
    (room_id,) = await cup.rooms(1)
    peers.decide(room_id, announce=False)

    async def as_an_older_replica(transaction):
        await transaction.part(Claims).lock([room_id])
        transaction.part(Claims).drop(room_id)

    await replica.store.transact(as_an_older_replica)
    assert (await cup.settled()).state == pb.TOURNAMENT_STATE_FINISHED


async def test_a_schedule_announces_one_at_a_time_and_passes_over_what_an_outage_missed(start, clock):
    replica = await start(daily_tournament="20:00 Asia/Riyadh")
    operator, daily = replica.operator(), schedules.Schedules(replica.store, "20:00 Asia/Riyadh")

    async def upcoming():
        listed = (await replica.player().call("ListTournaments")).tournaments
        return [each.starts_at_ms for each in listed if each.starts_at_ms > clock.now_ms()]

    (first,) = await eventually(upcoming)
    assert first % (1440 * MINUTE_MS) == 17 * 60 * MINUTE_MS
    clock.skipped = (first - clock.now_ms()) / 1000 + 3 * 86_400 + 3600
    await asyncio.gather(daily.announce_due(), daily.announce_due())
    assert await upcoming() == [first + 4 * 1440 * MINUTE_MS]

    async def missed():
        return (await operator.call("ListAllTournaments", over=True)).tournaments

    assert [each.starts_at_ms for each in await eventually(missed)] == [first]
    (schedule,) = (await operator.call("ListTournamentSchedules")).schedules
    await operator.call("StopTournamentSchedule", schedule_id=schedule.schedule_id)
    await schedules.Schedules(replica.store, "20:00 Asia/Riyadh").announce_due()
    assert not (await operator.call("ListTournamentSchedules")).schedules


async def test_a_host_who_takes_its_id_does_not_keep_the_daily_one_from_being_announced(replica, clock):
    daily, player = read_daily("20:00 Asia/Riyadh"), replica.player()
    foreseen = schedules.Schedule(
        schedules.DAILY_ID, schedules.DAILY_TERMS, daily, next_at_ms=daily.next_after(clock.now_ms())
    )
    await player.call("HostTournament", tournament_id=foreseen.next_tournament_id)
    await schedules.Schedules(replica.store, "20:00 Asia/Riyadh").announce_due()
    (listed,) = (await player.call("ListTournaments")).tournaments
    assert listed.settings.title == "Daily Cup" and listed.tournament_id != foreseen.next_tournament_id


@pytest.mark.long
@pytest.mark.timeout(600)
async def test_the_largest_field_is_seated_round_by_round_and_paid(replica, peers):
    cup, players = await Cup.scheduled(replica, peers, entry_fee=10, advance=1), replica.players(4096)
    for start in range(0, len(players), 256):
        await asyncio.gather(*map(cup.enter, players[start : start + 256]))
    with refused("TOURNAMENT_FULL"):
        await cup.enter(replica.player())
    await cup.operate("StartTournament")
    for tables in (1024, 256, 64, 16, 4, 1):
        await cup.when(
            lambda now, tables=tables: now.tables_playing == now.rounds[now.round - 1].tables == tables
        )
        rooms = peers.open_rooms_now()
        assert len({each for room_id in rooms for each in peers.people_in(room_id)}) == 4 * tables
        for room_id in rooms:
            peers.decide(room_id)
    assert [each.prize for each in (await cup.settled()).leaders] == [20_480, 12_288, 8192]
    assert not peers.fees
