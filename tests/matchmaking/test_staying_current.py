"""What players are told and shown while they wait: notices, names, codes, rematches and absent hosts."""

import json

import nats
from tests.matchmaking.replicas import POSTGRESQL_IS_SLOW, names, played, refused
from tests.support.waiting import eventually

from taheet_matchmaking.lounges.sweeper import LoungeSweeper
from taheet_matchmaking.storage import schema
from taheet_platform.ids import new_id
from taheet_platform.notices import subject_of
from taheet_proto.api.v1.notice_pb2 import TOPIC_STATUS, Notice
from taheet_proto.matchmaking.v1 import lounge_pb2 as pb
from taheet_proto.matchmaking.v1 import reason_pb2

pytestmark = POSTGRESQL_IS_SLOW


async def sweep_after(replica, clock, seconds):
    """The time passes with the service at work."""
    sweeper = LoungeSweeper(replica.store, replica.service.settings)
    for _ in range(seconds // 10):
        clock.skipped += 10
        await sweeper.sweep()


async def test_whoever_reads_their_status_at_each_notice_misses_no_change(start, peers, nats_url):
    one, two = await start(nats_url=nats_url), await start(nats_url=nats_url)
    host, friend, shown = one.player(), two.player(), {}

    async def reread(message):
        player = {subject_of(each.id): each for each in (host, friend)}.get(message.subject)
        if player and Notice.FromString(message.data).topic == TOPIC_STATUS:
            shown[player] = await player.status(passive=True)

    async def told(players, condition):
        await eventually(lambda: all(each in shown and condition(shown[each]) for each in players))

    async with await nats.connect(nats_url) as connection:
        await connection.subscribe(subject_of("*"), cb=reread)
        await connection.flush()
        for replica in (one, two):
            await eventually(lambda bus=replica.service.bus: bus.broadcast("hello", b""))
        both, lounge = (host, friend), await host.host()
        await told([host], lambda status: status.lounge.code == lounge.code)
        await friend.join(lounge)
        await told(both, lambda status: len(status.lounge.members) == 2)
        room_id = (await host.on(lounge, "StartLounge")).room_id
        await told(both, lambda status: status.room_id == room_id)
        peers.finish(room_id)
        await told(both, lambda status: status.finished_lounge.last_room_id == room_id and not status.room_id)
        await host.on(lounge, "Rematch")
        await told([friend], lambda status: status.rematch.last_room_id == room_id)
        await host.on(lounge, "LeaveLounge")
        await told(
            [friend],
            lambda status: status.finished_lounge.room_id == room_id and not status.HasField("rematch"),
        )
        await friend.queue("duel")
        await told([friend], lambda status: status.HasField("ticket"))
        room_id = (await host.seat("duel")).room_id
        await told(both, lambda status: status.room_id == room_id)
        peers.finish(room_id)
        await told(both, lambda status: not status.room_id)


async def test_a_rematch_waits_for_an_answer_and_its_bots_keep_their_names(replica, peers):
    host, friend = replica.players(2)
    lounge = await host.on(await friend.join(await host.host()), "AddBot", bot_id=new_id())
    await played(peers, host, lounge)
    await host.on(lounge, "Rematch")
    with refused("REMATCH_UNANSWERED", player_id=friend.id):
        await host.on(lounge, "StartLounge")
    await friend.on(lounge, "LeaveLounge")
    assert not (await friend.status()).ListFields()
    again = await host.on(lounge, "StartLounge")
    assert (
        again.members[0].bot_number
        == peers.rooms[again.room_id].seats[0].bot_number
        == lounge.members[2].bot_number
    )


async def test_a_visitor_follows_a_lounge_until_a_removal_changes_its_code(replica):
    host, friend, pest, visitor = replica.players(4)
    old = await pest.join(await host.host())
    news = visitor.stream("WatchLounge", code=f"https://taheet.example/lounge/{old.code.replace(' ', '')}")
    assert (await anext(news)).lounge.code == old.code
    await friend.join(old)
    assert len((await anext(news)).lounge.members) == 3
    with refused("LOUNGE_NOT_FOUND"):
        await anext(visitor.stream("WatchLounge", lounge_id=old.lounge_id, as_visitor=True))

    new, repeat = [await host.on(old, "RemoveMember", member_id=pest.id) for _ in range(2)]
    assert new == repeat == (await friend.status()).lounge == await friend.join(old) and new.code != old.code
    assert (await pest.status()).lapse.reason == reason_pb2.REASON_REMOVED_BY_HOST
    with refused("LOUNGE_NOT_FOUND", code_changed="true"):
        await anext(news)
    with refused("LOUNGE_NOT_FOUND", code_changed="true"):
        await visitor.join(old)
    assert len((await visitor.join(new)).members) == 3


async def test_a_row_of_the_public_list_can_be_followed_joined_and_watched(replica):
    host, friend, visitor = replica.players(3)
    await host.host(listed=True, spectators_allowed=True)
    (row,) = (await visitor.call("ListLounges")).lounges
    news = visitor.stream("WatchLounge", lounge_id=row.lounge_id, as_visitor=True)
    assert (await anext(news)).lounge == row
    await friend.on(row, "JoinLounge")
    room_id = (await host.on(row, "StartLounge")).room_id
    seen = await anext(each.lounge async for each in news if each.lounge.room_id)
    assert (seen.room_id, seen.code) == (room_id, "")
    await news.aclose()


async def test_a_lone_hosts_link_outlives_their_place_on_the_list(replica, clock):
    back, busy, invited, gone, friend = replica.players(5)
    lounges = {host: await host.host(listed=True) for host in (back, busy, invited, gone)}
    await sweep_after(replica, clock, 100)
    assert not (await friend.call("ListLounges")).lounges

    assert not (await anext(back.watch(lounges[back]))).host_away
    assert [each.host_id for each in (await friend.call("ListLounges")).lounges] == [back.id]
    with refused("ALREADY_IN_LOUNGE"):
        await back.queue()
    await busy.queue()
    with refused("LOUNGE_NOT_FOUND"):
        await friend.join(lounges[busy])
    assert (await friend.join(lounges[invited])).host_id == invited.id

    await sweep_after(replica, clock, 1600)
    assert (await friend.call("GetLounge", code=lounges[gone].code)).lounge.host_away
    await sweep_after(replica, clock, 110)
    with refused("LOUNGE_NOT_FOUND"):
        await friend.join(lounges[gone])
    assert (await gone.status()).lapse.reason == reason_pb2.REASON_ABSENT


async def test_a_new_name_shows_everywhere_and_an_old_token_does_not_bring_the_old_one_back(replica, peers):
    host, namesake, queued = replica.player("Layla"), replica.player("Omar"), replica.player("Dana")
    lounge, ticket = await namesake.join(await host.host()), await queued.queue("duel")
    peers.rename(queued.id, "omar")
    peers.rename(host.id, "Omar")
    lounge = await host.sees(lounge, lambda now: now.settings.name == "Omar")
    assert names(lounge) == ["Omar (2)", "Omar"]
    await host.on(lounge, "UpdateLounge", settings={"stages": 2})
    await played(peers, host, lounge)
    again = await host.on(lounge, "Rematch")
    assert (again.settings.name, names(again)) == ("Omar", ["Omar (2)", "Omar"])
    await host.on(lounge, "LeaveLounge")
    room = peers.rooms[(await host.seat("duel")).room_id]
    assert (await queued.outcome(ticket)).room_id == room.room_id
    assert {seat.display_name for seat in room.seats} == {"omar", "Omar (2)"}


async def test_a_ban_that_was_lifted_before_it_was_read_evicts_nobody(replica, peers):
    host, pardoned, banned = replica.players(3)
    lounge = await banned.join(await pardoned.join(await host.host()))
    peers.remove(pardoned.id, banned=True)
    peers.accounts[pardoned.id] = {}
    peers.remove(banned.id, banned=True)
    left = await host.sees(lounge, lambda now: len(now.members) < 3)
    assert [member.member_id for member in left.members] == [host.id, pardoned.id]


async def test_a_lounge_as_release_0_1_0_writes_it_goes_on(replica, peers):
    host, friend = replica.player("Ali"), replica.player("Ali")
    lounge = await host.on(await friend.join(await host.host()), "AddBot", bot_id=new_id())
    await played(peers, host, lounge)
    await host.on(lounge, "Rematch")
    (row,) = await replica.store.read(schema.LOUNGES.select())
    document = json.loads(row.document)
    del document["last_room_id"], document["host_away"], document["awaited_since_ms"], document["title_by"]
    for member in document["members"] + document["invited"]:
        del member["number"], member["evicted"]
    async with replica.store.database.write() as connection:
        await connection.execute(schema.LOUNGES.update().values(document=json.dumps(document)))
    offer = (await friend.status()).rematch
    assert (names(offer), offer.members[0].bot_number) == (["", "Ali", "Ali (2)"], 1)
    news = friend.watch(lounge)
    await anext(news)
    # It does not say which room to go back to.
    await host.on(lounge, "LeaveLounge")
    assert [now.state async for now in news] == [pb.LOUNGE_STATE_CLOSED]
