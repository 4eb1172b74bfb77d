import asyncio

import nats
import sqlalchemy as sa
from tests.matchmaking.replicas import POSTGRESQL_IS_SLOW, refused, seat_all
from tests.support.waiting import eventually

from taheet_matchmaking.lounges.sweeper import LoungeSweeper
from taheet_matchmaking.storage import schema
from taheet_platform.feeds import PLAYER_REMOVED
from taheet_platform.ids import new_id
from taheet_proto.accounts.v1.events_pb2 import PlayerRemoved
from taheet_proto.game.v1 import game_pb2 as game
from taheet_proto.matchmaking.v1 import lounge_pb2 as pb
from taheet_proto.matchmaking.v1 import reason_pb2

pytestmark = POSTGRESQL_IS_SLOW


async def test_a_lounge_from_its_code_to_a_rematch_across_two_replicas(start, peers):
    one, two = await start(), await start()
    host, friend = one.player("ليلى"), two.player("Omar")
    lounge = await host.host(stages=3, speed=game.SPEED_FAST)
    assert (await host.on(lounge, "CreateLounge")) == lounge
    await friend.call(
        "JoinLounge", code=lounge.code.lower().translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩"))
    )
    bot = {"bot_id": new_id(), "level": game.BOT_LEVEL_HARD}
    assert await host.on(lounge, "AddBot", **bot) == await host.on(lounge, "AddBot", **bot)
    with refused("ALREADY_IN_LOUNGE", lounge_id=lounge.lounge_id):
        await friend.host()

    news = friend.watch(lounge)
    assert len((await anext(news)).members) == 3
    started = await host.on(lounge, "StartLounge")
    assert await anext(now async for now in news if now.room_id) == started
    room = peers.rooms[started.room_id]
    assert (room.kind, room.name, room.stages, room.speed) == (
        game.ROOM_KIND_LOUNGE,
        "ليلى",
        3,
        game.SPEED_FAST,
    )
    assert [(seat.display_name, seat.bot) for seat in room.seats] == [("ليلى", 0), ("Omar", 0), ("", 3)]
    assert not peers.calls["check_players"] + peers.calls["hold_stakes"]
    status = await friend.status()
    assert (status.room_id, status.lounge.lounge_id) == (started.room_id, lounge.lounge_id)
    with refused("ALREADY_IN_ROOM"):
        await host.on(lounge, "Rematch")

    peers.finish(started.room_id, announce=False)
    await host.on(lounge, "Rematch")
    offer = await anext(now async for now in news if now.invited)
    assert [member.member_id for member in offer.invited] == [friend.id]
    assert (await friend.status()).rematch == offer
    await friend.on(lounge, "Rematch")
    assert not (await friend.status()).HasField("rematch")
    again = await host.on(lounge, "StartLounge")
    assert again.room_id != started.room_id and len(peers.rooms[again.room_id].seats) == 3
    await news.aclose()


async def test_the_list_is_paged_and_leads_spectators_only_where_they_are_allowed(replica, peers):
    visitor, lounges = replica.player(), {}
    for name, settings in {
        "private": {"spectators_allowed": True},
        "shut": {"listed": True},
        "watchable": {"listed": True, "spectators_allowed": True},
    }.items():
        host = replica.player()
        lounge = await host.on(await host.host(name=name, **settings), "AddBot", bot_id=new_id())
        lounges[name] = await host.on(lounge, "StartLounge")
        assert peers.rooms[lounges[name].room_id].spectators_allowed == (name != "shut")
    opened = [await player.host(name="open", listed=True) for player in replica.players(3)]
    hidden = await replica.player(load_test=True).host(listed=True)

    first = await visitor.call("ListLounges", page_size=3)
    last = await visitor.call("ListLounges", page_size=3, page_token=first.next_page_token)
    listed = [*first.lounges, *last.lounges]
    assert {each.lounge_id for each in listed} == {each.lounge_id for each in [*opened, lounges["watchable"]]}
    assert len(listed) == 4 and not last.next_page_token and not any(each.code for each in listed)
    (playing,) = (await visitor.call("ListLounges", state=pb.LOUNGE_STATE_PLAYING)).lounges
    assert playing.room_id == lounges["watchable"].room_id
    assert (await visitor.call("GetLounge", code=lounges["private"].code)).lounge.room_id == lounges[
        "private"
    ].room_id
    assert not (await visitor.on(lounges["shut"], "GetLounge")).room_id
    for name in ("GetLounge", "JoinLounge", "StartLounge", "Rematch"):
        with refused("LOUNGE_NOT_FOUND"):
            await visitor.on(lounges["private"], name)
    with refused("NOT_IN_LOUNGE"):
        await anext(visitor.watch(lounges["private"]))
    with refused("LOUNGE_NOT_FOUND"):
        await visitor.join(hidden)
    assert len((await visitor.on(opened[0], "JoinLounge")).members) == 2


async def test_a_staked_lounge_starts_only_when_every_stake_is_accepted_and_held(replica, peers):
    host, friend = replica.players(2, registered=True)
    lounge = await host.host(stake=100, stages=2)
    with refused("ACCOUNT_REQUIRED"):
        await replica.player().join(lounge)
    peers.at_limit.add(friend.id)
    with refused("DAILY_WINNINGS_REACHED"):
        await friend.join(lounge)
    peers.at_limit.clear()
    await friend.join(lounge, accepted_stake=100, accepted_stages=2)
    await host.on(lounge, "UpdateLounge", settings={"stake": 200, "stages": 2})
    with refused("STAKE_NOT_ACCEPTED", player_id=friend.id):
        await host.on(lounge, "StartLounge")
    await friend.on(lounge, "AcceptStake", stake=200, stages=2)
    peers.coins[friend.id] = 399
    with refused("MEMBER_CANNOT_PLAY", player_id=friend.id):
        await host.on(lounge, "StartLounge")
    assert (await host.on(lounge, "GetLounge")).members[1].refusal == reason_pb2.REASON_CANNOT_COVER_STAKE
    peers.coins[friend.id] = 400
    await friend.on(lounge, "AcceptStake", stake=200, stages=2)
    assert list(peers.holds) == [] and [(await host.on(lounge, "StartLounge")).room_id] == list(peers.holds)
    assert peers.available(friend.id) == 0


async def test_a_removed_player_is_told_is_free_and_cannot_return(replica):
    host, pest = replica.players(2)
    lounge = await pest.join(await host.host())
    news = pest.watch(lounge)
    await anext(news)
    await host.on(lounge, "RemoveMember", member_id=pest.id)
    with refused("REMOVED_BY_HOST"):
        await anext(news)
    with refused("REMOVED_BY_HOST"):
        await pest.join(lounge)
    assert (await pest.host()).host_id == pest.id
    await host.on(lounge, "LeaveLounge")
    await host.on(lounge, "LeaveLounge")
    with refused("LOUNGE_NOT_FOUND"):
        await host.join(lounge)


async def test_a_host_who_vanishes_is_replaced_and_a_finished_lounge_closes(start, peers):
    host, heir = (await start(lounge_absence_seconds=2, rematch_seconds=2)).players(2)
    lounge = await heir.join(await host.host())
    await heir.sees(lounge, lambda now: now.host_id == heir.id)
    status = await host.status()
    assert (status.lapse.lounge_id, status.lapse.reason) == (lounge.lounge_id, reason_pb2.REASON_ABSENT)
    assert not status.HasField("lounge")
    await heir.on(lounge, "AddBot", bot_id=new_id())
    room_id, news = (await heir.on(lounge, "StartLounge")).room_id, heir.watch(lounge)
    await anext(news)
    peers.finish(room_id)
    assert [now.state async for now in news][-1] == pb.LOUNGE_STATE_CLOSED


async def test_bad_settings_are_named_and_codes_cannot_be_tried_without_end(replica):
    player = replica.player()
    wrong = [("seats", 1), ("stages", 10), ("stake", -1), ("stake", 1001), ("speed", game.SPEED_INSTANT)]
    for field, value in [*wrong, ("name", "\u202e")]:
        with refused("INVALID_FIELD", field=f"settings.{field}"):
            await player.host(**{field: value})
    with refused("INVALID_FIELD", field="code"):
        await player.call("JoinLounge")
    with refused("INVALID_FIELD", field="page_token"):
        await player.call("ListLounges", page_token="x")
    tries = [player.call("GetLounge", code=f"KRMT {number:04}") for number in range(60)]
    reasons = {refusal.reason for refusal in await asyncio.gather(*tries, return_exceptions=True)}
    assert reasons == {"LOUNGE_NOT_FOUND", "RATE_LIMITED"}


async def test_a_draining_replica_sends_its_watchers_elsewhere(replica):
    host = replica.player()
    news = host.watch(await host.host())
    await anext(news)
    await replica.service.drain()
    with refused("UNAVAILABLE"):
        await anext(news)


async def test_a_replica_that_does_not_know_where_accounts_is_still_hears_of_bans(start, nats_url):
    queued, host, heir = (await start(nats_url=nats_url, accounts_address="")).players(3)
    ticket, lounge = await queued.queue(), await heir.join(await host.host())
    async with await nats.connect(nats_url) as connection:
        stream = connection.jetstream()
        await eventually(stream.streams_info)
        for player in (queued, host):
            await stream.publish(
                PLAYER_REMOVED, PlayerRemoved(player_id=player.id, banned=True).SerializeToString()
            )
    assert (await queued.outcome(ticket)).refusal == reason_pb2.REASON_PLAYER_REMOVED
    await heir.sees(lounge, lambda now: now.host_id == heir.id)


async def test_tidying_forgets_what_is_over_and_keeps_what_runs(start, peers, clock):
    replica = await start()
    playing, done, (host, waiter) = replica.players(2), replica.players(2), replica.players(2)
    running, _ = await seat_all(playing, "duel")
    peers.finish((await seat_all(done, "duel"))[0].room_id)
    await done[0].status()
    await host.on(await host.host(), "LeaveLounge")
    withdrawn = await waiter.queue("classic")
    store, settings = replica.store, replica.service.settings
    upgraded = replica.ticket_sweeper(queues=settings.queues[:2])
    clock.skipped = 61
    await upgraded.sweep()
    assert (await waiter.outcome(withdrawn)).refusal == reason_pb2.REASON_QUEUE_NOT_FOUND
    clock.skipped += 3601
    await upgraded.tidy()
    await LoungeSweeper(store, settings).tidy()
    assert (
        await store.read(sa.select(*schema.TICKETS.c["room_id", "player_name"]))
        == [(running.room_id, "")] * 2
    )
    assert await store.read(schema.LOUNGES.select()) == []
