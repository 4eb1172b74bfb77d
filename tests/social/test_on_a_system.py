"""Friends, the inbox and push through the public API, over two gateways and two replicas of social."""

import asyncio
import json

import pytest
import sqlalchemy as sa
from tests.e2e.party import Party, next_update, reason_of
from tests.social.receiver import Receiver
from tests.social.world import befriend, inbox, lists, replica
from tests.support.waiting import eventually

from taheet_audit.audit import audit
from taheet_client import new_id
from taheet_launcher.ports import free_port
from taheet_matchmaking.storage.schema import TOURNAMENTS
from taheet_platform.clock import now_ms
from taheet_platform.database import Database
from taheet_proto.accounts.v1 import bulletin_pb2, moderation_pb2
from taheet_proto.social.v1 import operator_pb2
from taheet_proto.social.v1.friends_pb2 import (
    ACTIVITY_IN_LOUNGE,
    ACTIVITY_ONLINE,
    ACTIVITY_PLAYING,
    ACTIVITY_UNSPECIFIED,
    RELATION_FRIENDS,
    RELATION_REQUEST_SENT,
)
from taheet_proto.table.v1.room_pb2 import Presence
from taheet_social.storage.schema import METADATA

pytestmark = pytest.mark.slow

NOBODY = ([], [], [])
ARABIC_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


@pytest.fixture
async def receiver(world):
    async with Receiver(world.push_port).running() as receiver:
        yield receiver


async def subscribed(client, receiver, **options):
    browser = receiver.browser()
    await client.inbox.subscribe(*browser.subscription, **options)
    return browser


async def tables_naming(system, text):
    database = Database(system.database_of("social"), "social")
    async with database.read() as connection:
        found = {
            name
            for name, it in METADATA.tables.items()
            if text in str([*await connection.execute(sa.select(it))])
        }
    await database.close()
    return {name.removeprefix("social_") for name in found}


async def left_only_in(system, text, *tables):
    async def reached():
        return await tables_naming(system, text) == set(tables)

    await eventually(reached)


async def open_check_in(system, tournament_id):
    """As if its time had come. A time that came by itself could come before the players have entered."""
    database = Database(system.database_of("matchmaking"), "matchmaking")
    this, now = TOURNAMENTS.c.tournament_id == tournament_id, now_ms()
    async with database.write() as connection:
        stored = await connection.scalar(sa.select(TOURNAMENTS.c.document).where(this).with_for_update())
        document = json.dumps(json.loads(stored) | {"check_in_at_ms": now, "due_at_ms": now})
        await connection.execute(TOURNAMENTS.update().where(this).values(document=document, due_at_ms=now))
    await database.close()


async def test_a_request_is_sent_by_code_or_link_and_is_withdrawn_declined_or_accepted(people):
    ali, badr = await people.guest("Ali"), await people.far_guest("Badr")
    code, screen = badr.account.player_code, await people.screen(badr)
    typed = "\u200f " + code.lower().replace("-", " ").translate(ARABIC_DIGITS)
    for text in (typed, f"Add me: https://taheet.example/friend/{code}?from=chat"):
        sent = await ali.friends.add(code=text)
        assert (sent.relation, sent.player.display_name) == (RELATION_REQUEST_SENT, "Badr")
    await eventually(lambda: (screen.summary.requests_received, screen.summary.unread) == (1, 1))
    assert [each.sender.display_name for each in await inbox(badr, "friend_request")] == ["Ali"]
    assert (await lists(ali), await lists(badr)) == (([], [], [badr.player_id]), ([], [ali.player_id], []))
    assert await reason_of(ali.friends.accept(badr.player_id)) == "NO_FRIEND_REQUEST"

    await ali.friends.withdraw(badr.player_id)
    await eventually(lambda: (screen.summary.requests_received, screen.summary.unread) == (0, 0))
    assert await reason_of(badr.friends.accept(ali.player_id)) == "NO_FRIEND_REQUEST"
    await ali.friends.add(badr.player_id)
    await badr.friends.decline(ali.player_id)
    assert await lists(ali) == await lists(badr) == NOBODY

    await asyncio.gather(ali.friends.add(badr.player_id), badr.friends.add(ali.player_id))
    assert (await lists(ali), await lists(badr)) == (([badr.player_id], [], []), ([ali.player_id], [], []))
    assert len(await inbox(ali, "friend_accepted") + await inbox(badr, "friend_accepted")) == 1
    await ali.friends.remove(badr.player_id)
    assert await lists(ali) == await lists(badr) == NOBODY

    assert await reason_of(ali.friends.add(ali.player_id)) == "OWN_FRIEND_CODE"
    assert await reason_of(ali.friends.add(new_id())) == "PLAYER_NOT_FOUND"
    assert await reason_of(ali.friends.add(code="x" * 3000)) == "PLAYER_CODE_INVALID"


async def test_a_block_ends_everything_and_the_blocked_players_request_looks_pending(people):
    layla, sami = await people.friends()
    hers, his = await people.screen(layla), await people.screen(sami)
    await his.shows(layla, ACTIVITY_ONLINE)
    await sami.lounges.create()
    await sami.friends.invite(layla.player_id)
    await layla.safety.block(sami.player_id)
    assert await reason_of(sami.friends.invite(layla.player_id)) == "NOT_FRIENDS"
    await his.shows(layla, ACTIVITY_UNSPECIFIED)
    # Her summary may come later than his absence.
    await eventually(lambda: hers.summary.unread == 0, "his notifications to be withdrawn")
    await hers.shows(sami, ACTIVITY_UNSPECIFIED)
    assert await reason_of(sami.friends.challenge(layla.player_id)) == "NOT_FRIENDS"
    assert await reason_of(sami.friends.room_to_watch(layla.player_id)) == "NOT_FRIENDS"
    assert len(await sami.friends.leaderboard()) == 1

    assert (await sami.friends.add(layla.player_id)).relation == RELATION_REQUEST_SENT
    await layla.friends.decline(sami.player_id)
    assert (await lists(sami), await lists(layla)) == (([], [], [layla.player_id]), NOBODY)
    assert await layla.inbox.notifications() == [] and hers.summary.unread == 0
    assert await reason_of(layla.friends.add(sami.player_id)) == "BLOCKED_BY_YOU"
    assert await reason_of(layla.friends.accept(sami.player_id)) == "NO_FRIEND_REQUEST"

    await layla.safety.block(sami.player_id, False)
    await sami.friends.add(layla.player_id)
    assert await lists(layla) == ([], [sami.player_id], [])
    await layla.safety.block(sami.player_id)
    assert (await lists(layla), await lists(sami)) == (NOBODY, ([], [], [layla.player_id]))


async def test_presence_is_live_across_gateways_can_be_hidden_and_is_not_stored_for_loners(people, world):
    layla, sami = await people.friends()
    loner, his = await people.guest(), await people.screen(sami)
    await people.screen(loner)
    assert await tables_naming(world, loner.player_id) == set()
    hers = await people.screen(layla)
    assert hers.updates[0][1].whole and hers.of(sami).activity == ACTIVITY_ONLINE
    await his.shows(layla, ACTIVITY_ONLINE)
    lounge = await layla.lounges.create(listed=True)
    assert (await his.shows(layla, ACTIVITY_IN_LOUNGE)).listed_lounge_id == lounge.lounge_id

    await layla.friends.hide_presence()
    await his.shows(layla, ACTIVITY_UNSPECIFIED)
    assert not (await sami.friends.lists()).friends[0].HasField("presence")
    await layla.friends.hide_presence(False)
    await his.shows(layla, ACTIVITY_IN_LOUNGE)
    await befriend(loner, sami)
    await his.shows(loner, ACTIVITY_ONLINE)

    elsewhere = await people.screen(await people.other_tab(layla, url=world.far_url))
    await hers.close()
    await layla.lounges.leave(lounge)
    await his.shows(layla, ACTIVITY_ONLINE)
    await elsewhere.close()
    await his.shows(layla, ACTIVITY_UNSPECIFIED)


async def test_an_invitation_or_a_challenge_leads_to_the_lounge_or_is_declined(people):
    layla, sami = await people.friends()
    assert await reason_of(layla.friends.invite(sami.player_id)) == "NO_SEAT_TO_OFFER"
    lounge = await layla.lounges.create()
    assert await reason_of(layla.friends.invite((await people.guest()).player_id)) == "NOT_FRIENDS"
    await asyncio.gather(*(layla.friends.invite(sami.player_id) for _ in range(3)))
    (invitation,) = await inbox(sami, "lounge_invitation")
    assert invitation.lounge.code == lounge.code
    for _ in range(2):
        await sami.friends.decline_invitation(invitation.notification_id)
    assert (len(await inbox(layla, "invitation_declined")), await inbox(sami, "lounge_invitation")) == (1, [])

    assert await reason_of(layla.friends.challenge(sami.player_id)) == "ALREADY_IN_LOUNGE"
    await layla.lounges.leave(lounge)
    duel = await layla.friends.challenge(sami.player_id, stages=3)
    (challenge,) = await inbox(sami, "duel_challenge")
    joined = await sami.lounges.join(challenge.lounge.code)
    assert (joined.lounge_id, joined.settings.seats, challenge.lounge.stages) == (duel.lounge_id, 2, 3)


async def test_a_friends_match_is_watched_where_allowed_and_counts_once_in_both_records(people):
    layla, sami = await people.friends()
    nour, his = await people.guest("Nour"), await people.screen(sami)
    await people.screen(layla)
    party = await people.party([layla, nour], spectators_allowed=True)
    assert (await his.shows(layla, ACTIVITY_PLAYING)).watchable
    spectator = await people.table(sami, await sami.friends.room_to_watch(layla.player_id))
    assert spectator.room_id == party.room_id and not spectator.state.hand
    assert party.lounge.code.split()[0] not in str(his.updates)
    for change, undo in (
        (layla.friends.hide_presence(), layla.friends.hide_presence(False)),
        (nour.safety.block(sami.player_id), nour.safety.block(sami.player_id, False)),
    ):
        await change
        assert await reason_of(sami.friends.room_to_watch(layla.player_id)) == "CANNOT_WATCH"
        await undo
    first = (await party.finish()).standings[0].seat

    (met,) = await eventually(layla.friends.recent_players)
    assert (met.player.display_name, met.room_id) == ("Nour", party.room_id)
    await befriend(layla, nour)
    assert (await layla.friends.recent_players())[0].relation == RELATION_FRIENDS
    for _ in range(2):
        for seat, (one, other) in enumerate([(layla, nour), (nour, layla)]):
            rows = {row.player.player_id: row.record for row in await one.friends.leaderboard()}
            assert (rows[other.player_id].ahead, rows[other.player_id].behind) == (
                seat == first,
                seat != first,
            )

    await layla.safety.block(nour.player_id)
    assert (len(await layla.friends.recent_players()), len(await nour.friends.recent_players())) == (0, 1)
    await people.party([layla], bots=1)
    await eventually(lambda: his.of(layla).activity == ACTIVITY_PLAYING and not his.of(layla).watchable)
    assert await reason_of(sami.friends.room_to_watch(layla.player_id)) == "CANNOT_WATCH"


async def test_reports_and_announcements_reach_the_inbox_and_are_read_on_every_device(people, world):
    ali, troll, operator = await people.guest(), await people.guest(), await people.operator()
    phone = await people.screen(await people.other_tab(ali, url=world.far_url))
    await ali.safety.report_player(troll.player_id)
    upholding = moderation_pb2.ResolveReportsRequest(
        player_id=troll.player_id, outcome="REPORT_OUTCOME_UPHELD", reason="Seen"
    )
    await operator.call(upholding, moderation_pb2.ResolveReportsResponse)
    await eventually(lambda: phone.summary.unread == 1)
    words = {"announcement_id": (key := new_id()), "arabic": "عيد مبارك", "english": "Happy Eid"}
    putting = bulletin_pb2.PutAnnouncementRequest(
        announcement=words | {"ends_at_ms": now_ms() + 600_000}, reason="Eid"
    )
    await operator.call(putting, bulletin_pb2.PutAnnouncementResponse)
    try:
        announcement, report = await ali.inbox.notifications()
        assert (announcement.announcement.english, report.report.upheld) == ("Happy Eid", True)
        assert not (announcement.read or report.read or await tables_naming(world, key))
        await ali.inbox.mark_read(key, report.notification_id, new_id())
        await eventually(lambda: (phone.summary.unread, phone.summary.read_announcement_ids) == (0, [key]))
        assert [each.read for each in await ali.inbox.notifications()] == [True, True]
    finally:
        removing = bulletin_pb2.RemoveAnnouncementRequest(announcement_id=key, reason="Over")
        await operator.call(removing, bulletin_pb2.RemoveAnnouncementResponse)


async def test_a_push_is_signed_encrypted_worded_and_sent_only_when_wanted(people, receiver, world):
    layla, sami = await people.friends()
    browser = await subscribed(sami, receiver, language="en-GB", kinds=["invitations"])
    hers = await subscribed(layla, receiver)
    lounge = await layla.lounges.create()
    await layla.friends.invite(sami.player_id)
    push = await browser.push("lounge_invitation")
    assert push["body"] == "\u2068ليلى\u2069 invites you to a Lounge."
    assert (push["url"], push["dir"]) == (f"/lounge/{lounge.code.replace(' ', '')}", "ltr")
    ((_, headers, key, claims),) = browser.requests
    assert (
        key == (await layla.inbox.push_settings()).public_key == (await sami.inbox.push_settings()).public_key
    )
    assert claims["sub"].startswith("mailto:") and 0 < int(headers["TTL"]) <= 600
    assert (headers["Content-Encoding"], headers["Urgency"]) == ("aes128gcm", "high")

    stranger = await people.guest("<b>{name}")
    await stranger.friends.add(sami.player_id)
    await stranger.friends.add(layla.player_id)
    assert (await hers.push("friend_request"))["body"] == "وصلك طلب صداقة من \u2068<b>{name}\u2069."
    in_sight = await people.screen(layla)
    await (await people.guest()).friends.add(layla.player_id)
    await left_only_in(world, "friend_request")
    await in_sight.close()
    assert (browser.kinds, hers.kinds) == (["lounge_invitation"], ["friend_request"])


async def test_a_match_and_a_turn_are_pushed_once_to_a_player_whose_page_is_gone(people, receiver):
    layla, sami = await people.friends()
    browser = await subscribed(sami, receiver, kinds=["matches", "turns"])
    await people.screen(await people.other_tab(sami, url=people.url), background=True)
    party = await people.party([layla, sami])
    assert (await browser.push("match_starting"))["url"] == f"/room/{party.room_id}"
    while party.state.turn.seat != 0:
        await party.step()
    assert browser.kinds == ["match_starting"]
    await party.tables[1].close()
    hers = party.tables[0]
    while 1 in (await next_update(hers, Presence)).connected:
        pass
    while hers.state.turn.seat == 0:
        played = await hers.play(hers.state.legal[0])
        await hers.until(lambda state, played=played: state.event_number > played and state.turn)
    assert (await browser.push("turn"))["title"] == "دورك"
    assert browser.kinds == ["match_starting", "turn"]


async def test_a_push_services_answers_are_heeded_and_its_redirects_are_not(people, receiver, world):
    gone, busy, moved, sender = await people.guests(4)
    browsers = [await subscribed(each, receiver) for each in (gone, busy, moved)]
    async with Receiver(free_port()).running() as unlisted:
        outside = unlisted.browser()
        assert await reason_of(sender.inbox.subscribe(*outside.subscription)) == "PUSH_SERVICE_NOT_ALLOWED"
        answers = [(410, {}), (429, {"Retry-After": "3"}), (307, {"Location": outside.endpoint})]
        for browser, answer, player in zip(browsers, answers, (gone, busy, moved), strict=True):
            browser.answers.append(answer)
            await sender.friends.add(player.player_id)
        await browsers[1].push("friend_request")
        await left_only_in(world, "friend_request")
        assert browsers[1].requests[1][0] - browsers[1].requests[0][0] >= 2.99
        assert [len(each.requests) for each in (*browsers, outside)] == [1, 2, 1, 0]
    assert [(await each.inbox.push_settings()).HasField("device") for each in (gone, busy)] == [False, True]
    endpoint, p256dh, auth = receiver.browser().subscription
    for bad in ((endpoint, p256dh[:-2] + "AA", auth), (endpoint, p256dh, "short"), ("", p256dh, auth)):
        assert await reason_of(sender.inbox.subscribe(*bad)) == "INVALID_FIELD"


async def test_a_subscription_ends_with_a_sign_out_or_a_ban_and_passes_to_the_next_player(
    people, receiver, world
):
    leaver, banned, first, second, sender = await people.guests(5)
    browsers = [await subscribed(each, receiver) for each in (leaver, banned, first)]
    leaver_id = leaver.player_id
    await leaver.accounts.sign_out()
    await sender.friends.add(leaver_id)
    await banned.friends.add(sender.player_id)
    screen = await people.screen(sender)
    await (await people.operator()).ban(banned.player_id, "Spam")
    await eventually(lambda: (screen.summary.requests_received, screen.summary.unread) == (0, 0))
    for browser in browsers[:2]:
        await left_only_in(world, browser.endpoint)
        assert browser.requests == []
    await second.inbox.subscribe(*browsers[2].subscription)
    assert not (await first.inbox.push_settings()).HasField("device")
    await second.inbox.unsubscribe()
    assert await tables_naming(world, browsers[2].endpoint) == set()


async def test_a_tournament_is_offered_to_a_friend_and_tells_them_that_it_starts_or_is_off(
    people, receiver, world
):
    layla, sami = await people.friends()
    shunned = await people.guest()
    browser = await subscribed(sami, receiver, kinds=["invitations", "tournaments"])
    await befriend(sami, shunned)
    await layla.safety.block(shunned.player_id)
    hosted = await layla.tournaments.host("Her own words", starts_at_ms=now_ms() + 3_600_000)
    key = hosted.tournament_id
    for _ in range(2):
        await layla.friends.invite_to_tournament(sami.player_id, key)
    (invitation,) = await inbox(sami, "tournament_invitation")
    await sami.tournaments.enter((await sami.tournaments.get(code=invitation.tournament.code)).tournament_id)
    assert invitation.expires_at_ms == hosted.starts_at_ms and "words" not in str(invitation)
    assert (await browser.push("tournament_invitation"))[
        "url"
    ] == f"/tournament/{hosted.code.replace(' ', '')}"
    await sami.friends.invite_to_tournament(shunned.player_id, key)
    assert await inbox(shunned, "tournament_invitation") == []
    assert await reason_of(layla.friends.invite_to_tournament(shunned.player_id, key)) == "NOT_FRIENDS"
    assert (
        await reason_of(layla.friends.invite_to_tournament(sami.player_id, new_id()))
        == "TOURNAMENT_NOT_FOUND"
    )

    await open_check_in(world, key)
    await browser.push("tournament_starting")
    await layla.tournaments.cancel(key)
    await browser.push("tournament_cancelled")
    assert browser.kinds == ["tournament_invitation", "tournament_starting", "tournament_cancelled"]
    assert await reason_of(layla.friends.invite_to_tournament(sami.player_id, key)) == "TOURNAMENT_CLOSED"


async def test_support_and_the_export_show_it_all_and_erasure_leaves_only_the_id(people, receiver, world):
    layla, sami = await people.friends()
    asked, operator, player_id = await people.guest(), await people.operator(), layla.player_id
    await layla.friends.add(asked.player_id)
    browser, his = await subscribed(layla, receiver, kinds=[]), await people.screen(sami)
    await people.screen(layla)
    lounge = await sami.lounges.create()
    await sami.friends.invite(player_id)
    shown = await operator.call(
        operator_pb2.GetPlayerSocialRequest(player_id=player_id), operator_pb2.GetPlayerSocialResponse
    )
    assert (len(shown.friends.friends), len(shown.notifications), len(shown.push_devices)) == (1, 2, 1)
    assert lounge.code not in str(shown) and browser.endpoint not in str(shown)
    chart = await operator.call(
        operator_pb2.GetSocialChartRequest(days=2), operator_pb2.GetSocialChartResponse
    )
    assert len(chart.days) == 2 and sum(day.requests for day in chart.days)

    (file,) = [each async for each in layla.safety.export()]
    export = json.loads(file.content)["services"]["social"]
    assert {each["player_id"] for each in export["friends_and_requests"]} == {sami.player_id, asked.player_id}
    assert export["push_devices"] and export["notifications"] and "Sami" not in str(export)
    await layla.safety.erase()
    await left_only_in(world, player_id, "players")
    await eventually(lambda: not any(each.activity for each in his.friends.values()))
    assert await lists(sami) == await lists(asked) == NOBODY
    report = await audit(world.database_of)
    assert (report.findings, report.unread) == ([], {})


@pytest.mark.long
async def test_the_players_of_a_dead_or_frozen_gateway_go_offline_and_come_back_with_it(people, world):
    layla, sami = await people.friends()
    his = await people.screen(sami)
    await people.screen(layla)
    await his.shows(layla, ACTIVITY_ONLINE)
    world.freeze("gateway")
    try:
        await his.shows(layla, ACTIVITY_UNSPECIFIED)
    finally:
        world.thaw("gateway")
    await his.shows(layla, ACTIVITY_ONLINE)

    with replica(world, "gateway") as doomed:
        nour = await people.guest(url=doomed.url)
        await befriend(nour, sami)
        await people.screen(nour)
        await his.shows(nour, ACTIVITY_ONLINE)
    await his.shows(nour, ACTIVITY_UNSPECIFIED)
    assert his.of(layla).activity == ACTIVITY_ONLINE


@pytest.mark.long
async def test_a_tournaments_match_and_result_are_told_once_though_social_is_killed(people, receiver, world):
    four = await people.guests(4)
    host, fan, browser = four[0], await people.far_guest(), await subscribed(four[0], receiver)
    await befriend(host, fan)
    await people.screen(host, background=True)
    key = (await host.tournaments.host(speed="relaxed")).tournament_id
    for each in four[1:]:
        await each.tournaments.enter(key)
    await host.tournaments.start(key)
    room_id = (await browser.push("match_starting"))["url"].removeprefix("/room/")
    assert (await (await people.screen(fan)).shows(host, ACTIVITY_PLAYING)).watchable
    assert await fan.friends.room_to_watch(host.player_id) == room_id
    tables = sorted([await people.table(each, room_id) for each in four], key=lambda it: it.state.seat)
    party = Party(None, four, tables)
    await party.settle(0)
    with world.down("social"):
        await party.finish()
    await asyncio.to_thread(world.wait_ready)
    await browser.push("tournament_result")
    places = [it.tournament.place for each in four for it in await inbox(each, "tournament_result")]
    assert sorted(places) == [1, 2, 3, 4]
    assert [it.tournament.room_id for it in await inbox(host, "tournament_match")] == [room_id]
    assert [kind for kind in browser.kinds if kind != "turn"][-2:] == ["match_starting", "tournament_result"]
    assert browser.kinds.count("match_starting") == 1


@pytest.mark.long
async def test_a_block_holds_without_nats_and_a_restart_of_social_loses_nothing(people, world):
    layla, sami = await people.friends()
    with world.down("nats"):
        await layla.safety.block(sami.player_id)
        assert await lists(sami) == NOBODY
    nour = await people.guest()
    await befriend(nour, sami)
    his = await people.screen(sami)
    with world.down("social"):
        await people.party([await people.guest()], bots=1)
        arriving = asyncio.create_task(people.screen(nour))
    await arriving
    await his.shows(nour, ACTIVITY_ONLINE)
    await asyncio.to_thread(world.wait_ready)
