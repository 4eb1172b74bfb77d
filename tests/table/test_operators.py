"""What operators and accounts ask of history, with a real worker on the same database."""

import asyncio
import json
from dataclasses import replace

import pytest
import sqlalchemy as sa
from tests.match.playing import Sitting, terms_for
from tests.support.waiting import eventually
from tests.table.gateway import PLAYERS, STRANGER
from tests.table.storing import archive

from taheet_match.commands import Deal
from taheet_match.kinds import RoomKind
from taheet_platform.clock import now_ms
from taheet_platform.ids import new_id
from taheet_platform.refusals import Refusal
from taheet_proto.api.v1.api_pb2 import ROLE_SUPPORT
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.game.v1 import game_pb2
from taheet_proto.table.v1 import internal_pb2, room_pb2
from taheet_table.history import operators
from taheet_table.live import rooms
from taheet_table.storage import retention, totals
from taheet_table.storage.open_rooms import OpenRooms
from taheet_table.storage.rooms import RoomStore
from taheet_table.storage.schema import METADATA, ROOMS
from taheet_table.storage.totals import DAY_MS

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
FIRST_PERSON = f"{1:032x}"


def finished(days_ago, kind=RoomKind.LOUNGE, **changes):
    terms = terms_for("pb" if kind is RoomKind.PRACTICE else "pp", kind=kind).named({})
    table = Sitting(terms)
    table.apply(Deal())
    while table.match.result is None:
        table.wait()
    noon = (now_ms() // DAY_MS - days_ago) * DAY_MS + DAY_MS // 2
    return replace(terms, opened_at_ms=noon, **changes), table.lines


async def open_named(gateway, title, author=""):
    seats = [
        game_pb2.Seat(player_id=each, display_name=name)
        for each, name in zip(PLAYERS, ("Layla", "Badr"), strict=False)
    ]
    spec = internal_pb2.RoomSpec(
        room_id=new_id(),
        kind=game_pb2.ROOM_KIND_LOUNGE,
        seats=seats,
        stages=1,
        name=title,
        name_author_id=author,
    )
    await gateway.peer.call(gateway.stub.OpenRooms, internal_pb2.OpenRoomsRequest(rooms=[spec]), timeout=30)
    return spec.room_id


async def everything_stored(database):
    async with database.read() as connection:
        return repr([(await connection.execute(table.select())).all() for table in METADATA.sorted_tables])


async def results_after(gateway, cursor):
    page = await gateway.peer.call(gateway.stub.ListResults, internal_pb2.ListResultsRequest(cursor=cursor))
    return [result.room_id for result in page.results], page.cursor


async def test_a_live_room_is_listed_and_voided_once_and_its_players_are_told(worker, history, accounts):
    async with worker() as gateway, history() as service:
        others = [
            await gateway.open(game_pb2.ROOM_KIND_RANKED),
            await gateway.open(game_pb2.ROOM_KIND_PRACTICE),
        ]
        room_id, watch, play_ace = await gateway.dealt(await open_named(gateway, "Friday"))
        first = await service.call("ListLiveRooms", page_size=2)
        second = await service.call("ListLiveRooms", page_size=2, page_token=first.next_page_token)
        assert sorted(room.room_id for room in (*first.rooms, *second.rooms)) == sorted([room_id, *others])
        assert not second.next_page_token
        (listed,) = (await service.call("ListLiveRooms", kind=game_pb2.ROOM_KIND_LOUNGE)).rooms
        assert (listed.name, listed.stage, list(listed.seats)) == ("Friday", 1, [game_pb2.Seat()] * 2)
        assert await service.refusal("ListLiveRooms", player_id=PLAYERS[1]) == "ROLE_TOO_LOW"
        handlers, support = (
            operators.OperatorHandlers(service.service, None),
            Caller(operator_role=ROLE_SUPPORT),
        )
        theirs = await handlers.list_live_rooms(
            operators.pb.ListLiveRoomsRequest(player_id=PLAYERS[1]), support
        )
        assert {room.room_id: room.seats[1].display_name for room in theirs.rooms} == {
            room_id: "Badr",
            others[0]: "",
        }
        assert await service.refusal("GetMatchReplay", room_id=room_id) == "MATCH_NOT_OVER"

        for _ in range(2):
            assert not (await service.call("VoidRoom", room_id=room_id, reason="cheating")).pending
        assert await gateway.outcome(watch) == "OK"
        told = gateway.updates[watch][-1].snapshot.result
        assert (told.outcome, told.voided_by_staff) == (game_pb2.OUTCOME_VOIDED, True)
        assert (await gateway.watch(room_id))[1].result.voided_by_staff
        assert await gateway.outcome(await play_ace()) == "MATCH_OVER"
        assert await results_after(gateway, "") == ([room_id], "1")
        action = next(each for each in accounts.log.actions if "VoidRoom" in str(each))
        assert action.action_id in await everything_stored(service.database)
        assert await service.refusal("GetMatchReplay", room_id=room_id) == "MATCH_VOIDED"
        assert await service.refusal("VoidRoom", room_id=new_id(), reason="a slip") == "ROOM_NOT_FOUND"
        chart = await service.call("GetMatchChart", days=2)
        assert (sum(day.voided for day in chart.days), chart.live_rooms) == (1, 2)


@on_sqlite
async def test_a_match_that_ends_before_its_owner_sees_the_order_stands(worker, history, monkeypatch):
    monkeypatch.setattr(rooms, "SWEEP_SECONDS", 600)
    async with worker() as gateway, history() as service:
        room_id, *_ = await gateway.dealt()
        await OpenRooms(service.database).order_void(room_id, new_id())
        await gateway.played_out(room_id)
        assert await service.refusal("VoidRoom", room_id=room_id, reason="too late") == "MATCH_OVER"
        assert await results_after(gateway, "") == ([room_id], "1")
        assert (await service.call("GetMatchReplay", room_id=room_id)).replay.stages


@on_sqlite
async def test_an_order_waits_for_the_next_worker_even_if_that_cannot_read_the_room(
    worker, history, monkeypatch
):
    monkeypatch.setattr(operators, "VOID_WAIT_SECONDS", 0)
    async with history() as service:
        terms = replace(terms_for(), name='the "P0" club')
        await RoomStore(service.database).open([terms])
        async with service.database.write() as connection:
            await connection.execute(ROOMS.update().values(terms=terms.to_json()[:-1] + ',"novelty":1}'))
        assert (await service.call("VoidRoom", room_id=terms.room_id, reason="stuck")).pending
        assert (await service.call("ListLiveRooms")).rooms[0].voiding
        async with worker() as gateway:

            async def voided():
                return (await gateway.result(terms.room_id)).voided_by_staff

            await eventually(voided)
        stored = await everything_stored(service.database)
        assert "novelty" in stored and "P0" not in stored and "club" not in stored


async def test_a_removed_or_renamed_players_name_leaves_live_rooms_and_their_rows(worker, history, accounts):
    async with worker() as gateway, history() as service:
        titles = {"A rude title": PLAYERS[STRANGER], "Badr's table": PLAYERS[1], "Friday": PLAYERS[1]}
        room_ids = [await open_named(gateway, *each) for each in titles.items()]
        watches = [(await gateway.watch(room_id))[0] for room_id in room_ids]
        described = await service.call("DescribeRoom", room_id=room_ids[0])
        assert dict(described.names) == {PLAYERS[0]: "Layla", PLAYERS[1]: "Badr"}
        accounts.remove(PLAYERS[STRANGER], banned=True)
        accounts.remove(PLAYERS[0], deleted=True)
        accounts.rename(PLAYERS[1], "Cara")

        def shown(watch):
            room = [each.snapshot.room for each in gateway.updates[watch] if each.HasField("snapshot")][-1]
            return [room.name, *(seat.display_name for seat in room.seats)]

        wanted = [["", "", "Cara"], ["", "", "Cara"], ["Friday", "", "Cara"]]
        await eventually(lambda: list(map(shown, watches)) == wanted)
        stored = await everything_stored(service.database)
        assert "Friday" in stored and not any(word in stored for word in ("Layla", "Badr", "rude"))
        await gateway.played_out(room_ids[0])


@on_sqlite
async def test_talk_passes_no_silence_or_block_and_no_move_waits_for_accounts(worker, accounts):
    async with worker(accounts_address=accounts.address) as gateway:
        room_id, _, play_ace = await gateway.dealt(await gateway.open(spectators_allowed=True))
        watches = [(await gateway.watch(room_id, seat))[0] for seat in range(3)]
        hello = {"say": {"room_id": room_id, "phrase": room_pb2.PHRASE_HELLO}}

        async def say(seat):
            outcome = await gateway.call(seat, **hello)
            return outcome, [sum(len(each.talk) for each in gateway.updates[watch]) for watch in watches]

        assert await say(0) == ("OK", [1, 1, 1])
        for other in (1, STRANGER):
            accounts.restrictions.avoidances.add(player_id=PLAYERS[other], other_id=PLAYERS[0])
        assert await say(0) == ("OK", [2, 1, 1])
        assert await say(1) == ("OK", [3, 2, 2])
        accounts.restrictions.silences.add(player_id=PLAYERS[1])
        assert await say(1) == ("SILENCED", [3, 2, 2])
        accounts.hanging = asyncio.Event()
        waiting = await gateway.send(0, **hello)
        assert await gateway.outcome(await play_ace()) == "OK"
        accounts.hanging.set()
        assert await gateway.outcome(waiting) == "UNAVAILABLE"
        assert sum(len(each.talk) for each in gateway.updates[watches[0]]) == 3


async def test_old_matches_are_counted_once_and_then_removed_for_good(worker, history, database, monkeypatch):
    monkeypatch.setattr(totals, "BATCH", 2)
    monkeypatch.setattr(retention, "BATCH", 2)
    old = [finished(40), finished(40, RoomKind.RANKED), finished(40, RoomKind.PRACTICE), finished(41)]
    kept, load_test = finished(2), finished(41, load_test=True)
    gone = old[0][0].room_id
    await archive(database, [kept, *old, load_test])
    async with history() as service, history(), worker() as gateway:

        async def chart():
            days = (await service.call("GetMatchChart", days=50)).days
            return {
                49 - n: (day.practice, day.lounge, day.ranked) for n, day in enumerate(days) if day.lounge
            }

        async def is_counted():
            return await chart() == {41: (0, 1, 0), 40: (1, 1, 1), 2: (0, 1, 0)}

        async def only_the_recent_is_left():
            listed = await service.call("ListPlayerMatches", player_id=FIRST_PERSON)
            return [match.room_id for match in listed.matches] == [kept[0].room_id]

        await eventually(is_counted)
        assert (await service.call("GetRetention")).days == 0
        assert (await service.call("GetMatchReplay", room_id=gone)).replay.stages
        assert await service.refusal("SetRetention", days=29, reason="too short") == "INVALID_FIELD"
        await service.call("SetRetention", days=30, reason="our policy")
        await eventually(only_the_recent_is_left)
        assert await is_counted()
        assert (await service.call("GetRetention")).oldest_match_at_ms > now_ms() - 4 * DAY_MS
        assert (await everything_stored(service.database)).count(gone) == 1

        assert await service.refusal("GetMatchReplay", room_id=gone) == "MATCH_REMOVED"
        with pytest.raises(Refusal, match="MATCH_REMOVED"):
            await service.call("GetReplay", Caller(player_id=FIRST_PERSON), room_id=gone)
        await gateway.watch(await gateway.open())
        assert await gateway.call(0, watch={"room_id": gone}) == "MATCH_REMOVED"
        assert (await RoomStore(service.database).open([old[0][0]]))[gone] == ("barred", None)
        assert await results_after(gateway, "") == ([kept[0].room_id], "5")

        (section,) = (await service.call("ExportPlayerData", player_id=FIRST_PERSON)).sections
        (exported,) = map(json.loads, section.json_records)
        assert [seat["player_id"] for seat in exported["seats"]] == [FIRST_PERSON, ""]


@on_sqlite
async def test_a_list_that_ends_in_removed_results_keeps_its_length_and_old_voids_lose_their_names(
    worker, history, database
):
    played, voided = finished(40), finished(2)
    damaged = replace(voided[0], name="Layla's table").to_json()[:-4]
    await archive(database, [played])
    async with history() as service, worker() as gateway:
        await service.call("SetRetention", days=30, reason="our policy")

        async def is_empty():
            return await results_after(gateway, "") == ([], "1")

        await eventually(is_empty)
        assert await results_after(gateway, "7") == ([], "7")
    await archive(database, [voided])
    async with database.write() as connection:
        await connection.execute(sa.text("UPDATE archive SET outcome = 'voided'"))
        await connection.execute(ROOMS.update().where(ROOMS.c.state == "ended").values(terms=damaged))
    assert "Layla" in await everything_stored(database)
    await totals.MatchTotals(database).count_more(now_ms())
    assert "Layla" not in await everything_stored(database)
