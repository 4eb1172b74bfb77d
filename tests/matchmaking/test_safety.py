"""Blocks, flagged pairs, titles, bans, erasure and export."""

import json

import pytest
from tests.matchmaking.replicas import POSTGRESQL_IS_SLOW, names, played, refused, seat_all
from tests.support.waiting import eventually

from taheet_matchmaking.queues import apart
from taheet_matchmaking.storage import schema
from taheet_platform.refusals import Common, Refusal

pytestmark = POSTGRESQL_IS_SLOW


async def listed_for(player):
    return [lounge.lounge_id for lounge in (await player.call("ListLounges")).lounges]


async def refusal_of(call):
    with pytest.raises(Refusal) as caught:
        await call
    return caught.value.encode()


async def everything_stored(replica):
    return str([await replica.store.read(table.select()) for table in schema.METADATA.tables.values()])


async def test_for_a_blocked_player_the_lounge_is_like_one_that_does_not_exist(replica, peers):
    host, pest, muted, other = replica.players(4)
    lounge, elsewhere = await host.host(listed=True), await other.host(listed=True)
    peers.avoidances |= {(host.id, pest.id): True, (host.id, muted.id): False, (pest.id, other.id): True}
    missing = await refusal_of(pest.call("JoinLounge", code="KKKK 0000"))
    for address in ({"code": lounge.code}, {"lounge_id": lounge.lounge_id}):
        assert await refusal_of(pest.call("JoinLounge", **address)) == missing
        assert await refusal_of(pest.call("GetLounge", **address)) == missing
        assert await refusal_of(anext(pest.stream("WatchLounge", as_visitor=True, **address))) == missing
    assert await listed_for(pest) == [elsewhere.lounge_id]
    assert len(await listed_for(muted)) == 2
    await muted.join(lounge)
    del peers.avoidances[host.id, pest.id]
    assert len((await pest.join(lounge)).members) == 3


async def test_a_blocked_player_is_not_invited_to_a_rematch_and_cannot_take_the_lounge_over(replica, peers):
    host, pest, friend = replica.players(3)
    lounge = await friend.join(await pest.join(await host.host()))
    await played(peers, host, lounge)
    peers.avoidances[host.id, pest.id] = True
    with refused("NO_REMATCH"):
        await pest.on(lounge, "Rematch")
    assert [member.member_id for member in (await host.on(lounge, "Rematch")).invited] == [friend.id]
    assert not (await pest.status()).HasField("rematch")
    with refused("LOUNGE_NOT_FOUND"):
        await pest.on(lounge, "Rematch")
    with refused("LOUNGE_NOT_FOUND"):
        await pest.join(lounge)
    peers.avoidances[host.id, friend.id] = True
    with refused("NO_REMATCH"):
        await friend.on(lounge, "Rematch")


async def test_blocks_choose_no_ranked_opponent(replica, peers):
    first, second = players = replica.players(2)
    peers.avoidances |= {(first.id, second.id): True, (second.id, first.id): True}
    assert len({ticket.room_id for ticket in await seat_all(players, "duel")}) == 1
    assert not peers.calls["get_restrictions"]


async def test_a_flagged_pair_each_meet_someone_else_until_they_are_cleared(start, peers, monkeypatch):
    monkeypatch.setattr(apart, "REFRESH_SECONDS", 0.05)
    replica = await start()
    pair, others = replica.players(2), replica.players(2)

    async def flag(pairs):
        peers.pairs_apart, asked = pairs, peers.calls["list_pairs_apart"]
        await eventually(lambda: peers.calls["list_pairs_apart"] > asked + len(pairs) + 1)

    await flag([("a", "b"), tuple(player.id for player in pair)])
    peers.refuse["list_pairs_apart"] = Common.UNAVAILABLE
    tickets = [await player.queue("duel") for player in pair]
    for player, ticket, other in zip(pair, tickets, others, strict=True):
        room_id = (await other.seat("duel")).room_id
        assert (await player.outcome(ticket)).room_id == room_id
        peers.finish(room_id)
    peers.refuse.clear()
    await flag([])
    assert len({ticket.room_id for ticket in await seat_all(pair, "duel")}) == 1


async def test_a_title_passes_the_filter_and_a_muted_player_publishes_none(replica, peers):
    host, heir = replica.player("Layla"), replica.player("Omar")
    peers.offensive.add("rude")
    with refused("TITLE_NOT_ALLOWED"):
        await host.host(name=" \u200frude")
    lounge = await heir.join(await host.host(name="Friday"))
    with refused("TITLE_NOT_ALLOWED"):
        await host.on(lounge, "UpdateLounge", settings={"name": "rude"})
    await host.on(lounge, "LeaveLounge")
    peers.silence(heir.id, "Omar")
    with refused("TITLE_WHILE_MUTED"):
        await heir.on(lounge, "UpdateLounge", settings={"name": "Saturday"})
    kept = await heir.on(lounge, "UpdateLounge", settings={"name": "Friday", "seats": 5})
    assert (kept.settings.name, kept.settings.seats) == ("Friday", 5)
    peers.silence(host.id, "Layla")
    await heir.sees(lounge, lambda now: now.settings.name == "Omar")
    with refused("TITLE_WHILE_MUTED"):
        await host.host(name="Sunday")
    assert (await host.host(name="Layla")).settings.name == "Layla"


async def test_without_accounts_lounges_go_on_but_no_new_title_is_published(replica, peers):
    host, guest, other = replica.players(3)
    lounge = await host.host(name="Friday", listed=True)
    peers.refuse |= dict.fromkeys(["check_title", "get_restrictions"], Common.UNAVAILABLE)
    with refused("UNAVAILABLE"):
        await other.host(name="Saturday")
    await other.host()
    assert await listed_for(guest) == [lounge.lounge_id]
    await host.on(await guest.join(lounge), "UpdateLounge", settings={"name": "Friday", "stages": 2})
    assert (await host.on(lounge, "StartLounge")).room_id


async def test_a_report_names_whoever_wrote_the_title_and_only_to_those_who_saw_it(replica, peers):
    author, heir, removed, stranger = replica.players(4)
    lounge = await removed.join(await heir.join(await author.host(name="Friday")))
    lounge = await author.on(lounge, "RemoveMember", member_id=removed.id)
    await author.on(lounge, "LeaveLounge")

    async def described(reporter, code=""):
        it = await reporter.call(
            "DescribeLounge", lounge_id=lounge.lounge_id, reporter_id=reporter.id, code=code
        )
        return it.title, it.author_id, it.typed

    expected = ("Friday", author.id, True)
    assert (
        await described(heir)
        == await described(removed)
        == await described(stranger, lounge.code)
        == expected
    )
    with refused("LOUNGE_NOT_FOUND"):
        await described(stranger)
    await heir.on(lounge, "UpdateLounge", settings={"listed": True})
    assert await described(stranger) == ("Player 1", heir.id, False)
    await heir.on(lounge, "LeaveLounge")
    with refused("LOUNGE_NOT_FOUND"):
        await described(stranger)


async def test_a_ban_takes_name_and_title_off_the_list_while_the_match_goes_on(replica, peers):
    host, friend = replica.player("Zubaida"), replica.player("Omar")
    lounge = await friend.join(await host.host(name="Friday", listed=True, spectators_allowed=True))
    room = peers.rooms[(await host.on(lounge, "StartLounge")).room_id]
    assert (room.name, room.name_author_id) == ("Friday", host.id)
    peers.remove(host.id, banned=True)
    await friend.sees(lounge, lambda now: "Zubaida" not in names(now))
    (shown,) = (await replica.player().call("ListLounges")).lounges
    assert (shown.settings.name, names(shown), shown.room_id) == ("", ["", "Omar"], room.room_id)


async def test_a_name_that_was_blank_during_a_ban_comes_back_after_it(replica, peers):
    player = replica.player("Zubaida")
    peers.rename(player.id, "")
    await eventually(lambda: replica.store.read(schema.NEW_NAMES.select()))
    lounge = await player.host()
    peers.restore(player.id, "Zubaida")
    await player.sees(lounge, lambda now: names(now) == ["Zubaida"])


@pytest.mark.parametrize("when", ["waiting", "left", "opening", "playing", "finished", "invited", "closed"])
async def test_erasure_leaves_name_and_title_in_no_row(replica, peers, when):
    host, friend = replica.player("Zubaida"), replica.player("Omar")
    lounge = await friend.join(await host.host(name="Zubaida's Friday"))
    if when == "opening":
        peers.refuse |= dict.fromkeys(["open_rooms", "resolve_rooms"], Common.UNAVAILABLE)
        with refused("UNAVAILABLE"):
            await host.on(lounge, "StartLounge")
    elif when == "playing":
        lounge = await host.on(lounge, "StartLounge")
    elif when in ("finished", "invited"):
        await played(peers, host, lounge)
    if when == "invited":
        await friend.on(lounge, "Rematch")
    for player in {"left": [host], "closed": [host, friend]}.get(when, ()):
        await player.on(lounge, "LeaveLounge")
        await player.queue("classic")
    assert "Zubaida" in await everything_stored(replica)
    peers.remove(host.id, deleted=True)

    async def erased():
        return "Zubaida" not in await everything_stored(replica)

    await eventually(erased)
    if when == "playing":
        peers.finish(lounge.room_id)
    if when not in ("opening", "closed"):
        left = await friend.sees(lounge, lambda now: len(names(now)) == 1)
        assert (left.host_id, left.settings.name) == (friend.id, "Omar")


async def test_an_export_has_the_players_own_records_and_nobody_elses_name(replica, peers):
    host, guest = replica.player("زبيدة"), replica.player("Omar")
    ticket = await host.cancel(await host.queue("duel"))
    await guest.join(await host.host(name="سهرة"))

    async def export(player):
        answer = await player.call("ExportPlayerData", player_id=player.id)
        return {section.name: [*map(json.loads, section.json_records)] for section in answer.sections}

    own = await export(host)
    assert [(it["ticket_id"], it["state"]) for it in own["recent_tickets"]] == [
        (ticket.ticket_id, "cancelled")
    ]
    assert [(it["title"], it["shown_as"], it["host"]) for it in own["recent_lounges"]] == [
        ("سهرة", "زبيدة", True)
    ]
    assert "Omar" not in str(own)
    assert [(it["title"], it["shown_as"]) for it in (await export(guest))["recent_lounges"]] == [
        (None, "Omar")
    ]
    assert await export(replica.player()) == {}
