"""Limits, repeats, late calls and the passing of time, on social's database with a stand-in for accounts."""

from types import SimpleNamespace

import pytest
from tests.accounts.in_process import MovedClock
from tests.support.plans import no_table_is_scanned

from taheet_audit.friends import check_friends
from taheet_audit.report import Report
from taheet_platform import migrations
from taheet_platform.database import Database
from taheet_platform.ids import new_id
from taheet_platform.refusals import Refusal
from taheet_proto.game.v1.game_pb2 import MatchResult
from taheet_proto.matchmaking.v1.matchmaking_pb2 import GetStatusResponse
from taheet_proto.social.v1 import inbox_pb2 as pb
from taheet_proto.social.v1.friends_pb2 import ACTIVITY_ONLINE, ACTIVITY_PLAYING, Record
from taheet_proto.social.v1.internal_pb2 import PlayerSync, SyncPlayersRequest
from taheet_proto.social.v1.news_pb2 import TournamentNews
from taheet_social.api.internal_service import InternalHandlers
from taheet_social.erasure import erase
from taheet_social.friends import friendships as rules
from taheet_social.friends.invitations import Invitations
from taheet_social.friends.presence import Forgotten, Presences
from taheet_social.friends.records import Records
from taheet_social.inbox import KEEP_MS, MAX_KEPT, Inbox
from taheet_social.push.queue import PushQueue
from taheet_social.service import DEFINITION
from taheet_social.storage.counts import DAY_MS
from taheet_social.storage.schema import CONNECTIONS
from taheet_social.storage.store import Store
from taheet_social.tournament_news import deliver_news

ALI, BADR, DANA, EMAN = (letter * 32 for letter in "abde")


class World:
    def __init__(self, database):
        self.database, self.clock, self.blocks = database, MovedClock(), set()
        notices = SimpleNamespace(send=lambda *_, **__: None)
        self.store = Store(
            SimpleNamespace(database=database, clock=self.clock, notices=notices, new_id=new_id)
        )
        self.inbox = Inbox(self.store, self, PushQueue(self.store))
        self.friendships = rules.Friendships(self.store, self, self.inbox, 4)
        self.presences, self.records = Presences(self.store, 30), Records(self.store, None)

    async def blocks_among(self, player_ids):
        return self.blocks

    async def ask(self, *pair):
        try:
            await self.friendships.ask(*pair)
        except Refusal as refusal:
            return refusal.reason

    async def befriend(self, one, other):
        await self.friendships.ask(one, other)
        await self.friendships.accept(other, one)

    async def report(self, sequence, activity, gateway_id="gateway", **fields):
        request = SyncPlayersRequest(gateway_id=gateway_id, sequence=sequence, **fields)
        await self.presences.report(request, [PlayerSync(presence={"player_id": ALI, "activity": activity})])

    async def seen(self):
        return [each.activity for each in (await self.presences.seen_by([BADR]))[BADR].values()]

    async def tell(self, news_id, kind, ago_ms=0, tournament=None, **recipient):
        news = TournamentNews(
            news_id=news_id, kind=f"NOTIFICATION_KIND_TOURNAMENT_{kind}", tournament=tournament
        )
        news.at_ms = self.clock.now_ms() - ago_ms
        news.recipients.add(player_id=ALI, **recipient)
        await deliver_news(self.store, self.inbox, [news, news])

    async def findings(self):
        async with self.database.snapshot() as connection:
            await check_friends(connection, report := Report(0, 0))
        return [each.detail for each in report.findings]


@pytest.fixture
async def world(tmp_path):
    database = Database(f"sqlite:///{tmp_path / 'social.db'}", "social")
    await migrations.migrate(database, DEFINITION.migrations)
    yield (world := World(database))
    assert await world.findings() == []
    await database.close()


def match(*places, outcome="OUTCOME_FINISHED"):
    return MatchResult(
        room_id=new_id(),
        kind="ROOM_KIND_RANKED",
        outcome=outcome,
        seats=[{"player_id": ALI}, {"player_id": BADR}, {"bot": "BOT_LEVEL_HARD"}],
        standings=[{"seat": seat, "place": place} for seat, place in enumerate(places)],
    )


async def test_each_limit_has_its_refusal_and_a_blocked_player_meets_the_same(world, monkeypatch):
    for name, most in (("MAX_FRIENDS", 1), ("MAX_RECEIVED", 1), ("MAX_SENT", 2)):
        monkeypatch.setattr(rules, name, most)
    assert [await world.ask(ALI, each) for each in (BADR, DANA, EMAN)] == [
        None,
        None,
        "TOO_MANY_OPEN_REQUESTS",
    ]
    assert await world.ask(EMAN, BADR) == "THEIR_LIST_FULL"
    world.blocks = {(BADR, EMAN)}
    assert await world.ask(EMAN, BADR) == "THEIR_LIST_FULL"
    await world.friendships.accept(BADR, ALI)
    assert (await world.ask(DANA, ALI), await world.ask(ALI, EMAN)) == ("THEIR_LIST_FULL", "TOO_MANY_FRIENDS")


async def test_withdrawing_and_asking_again_alerts_once_a_day_and_uses_up_the_days_requests(world):
    world.clock.ahead_ms = DAY_MS - world.clock.now_ms() % DAY_MS
    for _ in range(4):
        assert await world.ask(ALI, BADR) is None
        (shown,) = await world.inbox.stored(BADR)
        await world.friendships.withdraw(ALI, BADR)
    assert await world.ask(ALI, DANA) == "TOO_MANY_REQUESTS_TODAY"
    assert [*(await world.store.counts.last_days(1)).values()] == [{"requests": 4, "notifications": 1}]
    world.clock.ahead_ms += DAY_MS
    assert await world.ask(ALI, BADR) is None
    assert (await world.inbox.stored(BADR))[0].created_at_ms >= shown.created_at_ms + DAY_MS


async def invitations_from_ali(world):
    """Also the status that they are made from."""
    status = GetStatusResponse(
        lounge={"host_id": ALI, "state": "LOUNGE_STATE_OPEN", "settings": {"seats": 4}}
    )

    async def status_of(player_id):
        return status

    await world.befriend(ALI, BADR)
    parts = world.store, SimpleNamespace(status_of=status_of), world.friendships, world.presences, world.inbox
    return Invitations(*parts, limit_rate=True), status


async def test_the_inbox_holds_the_latest_invitation_even_back_to_an_earlier_lounge(world):
    invitations, status = await invitations_from_ali(world)
    for code in ("first", "second", "first"):
        status.lounge.lounge_id = status.lounge.code = code
        await invitations.invite(ALI, BADR)
        assert [each.lounge.code for each in await world.inbox.stored(BADR)] == [code]


async def test_a_declined_invitation_is_refused_for_a_minute_and_then_delivered_again(world):
    invitations, _ = await invitations_from_ali(world)
    await invitations.invite(ALI, BADR)
    (first,) = await world.inbox.stored(BADR)
    await invitations.decline(BADR, first.notification_id)
    world.clock.ahead_ms += 20_000
    with pytest.raises(Refusal) as refused:
        await invitations.invite(ALI, BADR)
    assert refused.value.reason == "RATE_LIMITED"
    wait_ms = int(refused.value.metadata["retry_after_ms"])
    assert 0 < wait_ms <= 40_000
    world.clock.ahead_ms += wait_ms
    await invitations.invite(ALI, BADR)
    assert len(await world.inbox.stored(BADR)) == 1


@pytest.mark.parametrize("later", ["MATCH", "CANCELLED", "RESULT"])
async def test_a_call_to_check_in_goes_at_the_start_or_with_later_news_of_its_tournament(world, later):
    async def calls():
        shown = await world.inbox.stored(ALI)
        kind = pb.NOTIFICATION_KIND_TOURNAMENT_STARTING
        return sorted(each.tournament.tournament_id for each in shown if each.kind == kind)

    starts_at_ms = world.clock.now_ms() + 600_000
    for name in ("cup", "arena"):
        await world.tell(name, "STARTING", tournament={"tournament_id": name, "starts_at_ms": starts_at_ms})
    assert await calls() == ["arena", "cup"]
    await world.tell("later", later, tournament={"tournament_id": "cup"})
    assert await calls() == ["arena"]
    world.clock.ahead_ms += 600_000
    assert await calls() == []


async def test_news_is_delivered_once_and_the_inbox_is_bounded_in_size_and_age(world):
    await world.tell("round 2", "MATCH", room_id="second")
    await world.tell("round 1", "MATCH", ago_ms=600_000, room_id="first")
    await world.tell("round 2", "MATCH", room_id="second")
    await world.tell("long ago", "CANCELLED", ago_ms=KEEP_MS)
    await world.tell("end", "RESULT", place=2, prize=70)
    shown = {each.kind: each.tournament for each in await world.inbox.stored(ALI)}
    assert len(await world.inbox.stored(ALI)) == 2
    assert shown[pb.NOTIFICATION_KIND_TOURNAMENT_MATCH].room_id == "second"
    assert shown[pb.NOTIFICATION_KIND_TOURNAMENT_RESULT].prize == 70
    now_ms, kind = world.clock.now_ms(), pb.NOTIFICATION_KIND_TOURNAMENT_RESULT
    flood = [
        TournamentNews(
            news_id=str(n), kind=kind, at_ms=now_ms + 1 + n, recipients=[{"player_id": ALI, "place": n}]
        )
        for n in range(MAX_KEPT + 1)
    ]
    await deliver_news(world.store, world.inbox, flood)
    assert [each.tournament.place for each in await world.inbox.stored(ALI)] == [*range(MAX_KEPT, 0, -1)]

    await world.ask(BADR, ALI)
    world.clock.ahead_ms += KEEP_MS + 1000
    await world.inbox.forget_expired()
    await world.friendships.forget_expired()
    ali = (await world.store.players([ALI]))[ALI]
    assert (ali.unread, ali.requests_received, await world.friendships.links(BADR)) == (0, 0, {})


async def test_a_late_report_changes_nothing_and_a_silent_gateway_is_forgotten(world):
    await world.befriend(ALI, BADR)
    await world.report(2, ACTIVITY_PLAYING)
    await world.report(1, ACTIVITY_ONLINE)
    world.clock.ahead_ms += 20_000
    await world.report(1, ACTIVITY_ONLINE, "another")
    assert await world.seen() == [ACTIVITY_PLAYING]
    world.clock.ahead_ms += 20_000
    await world.presences.expire_gateways()
    assert await world.seen() == [ACTIVITY_ONLINE]
    with pytest.raises(Forgotten):
        await world.report(3, ACTIVITY_PLAYING, has_tracked=True)


async def test_no_statement_reads_a_whole_table_and_nothing_outlives_an_erasure(world):
    async with no_table_is_scanned(world.database):
        await world.befriend(ALI, BADR)
        await world.ask(DANA, ALI)
        results = [
            match(1, 2, 3),
            match(1, 3, 2),
            match(3, 2, 1),
            match(1, 1, 3),
            match(outcome="OUTCOME_VOIDED"),
        ]
        await world.records.count(results * 2)
        assert await world.records.stored(BADR) == {ALI: Record(ahead=1, behind=2, level=1)}
        await world.report(1, ACTIVITY_ONLINE)
        assert await world.seen()
        await world.tell("soon", "STARTING")
        await world.inbox.forget_expired()
        await world.friendships.forget_expired()
        await erase(world.store, world.friendships, ALI)
        await world.tell("late", "RESULT")
        assert await world.ask(DANA, ALI) == "PLAYER_NOT_FOUND"
        assert (await world.inbox.stored(ALI), await world.friendships.links(DANA)) == ([], {})


async def test_a_connection_that_was_stored_during_an_erasure_goes_with_the_next_report(world):
    async def nothing(player_ids):
        assert not player_ids

    await world.befriend(ALI, BADR)
    await erase(world.store, world.friendships, ALI)
    gateway_id = new_id()
    await world.report(1, ACTIVITY_ONLINE, gateway_id)
    assert await world.store.read(CONNECTIONS.select())
    online = PlayerSync(presence={"player_id": ALI, "activity": ACTIVITY_ONLINE})
    handlers = InternalHandlers(world.store, world.presences, SimpleNamespace(saw=nothing))
    await handlers.sync_players(SyncPlayersRequest(gateway_id=gateway_id, sequence=2, players=[online]), None)
    assert not await world.store.read(CONNECTIONS.select())


async def test_the_audit_finds_each_kind_of_damage(world):
    await world.befriend(ALI, BADR)
    await world.records.count([match(1, 2, 3)])
    for damage, found in (
        (f"DELETE FROM social_friends WHERE player_id = '{ALI}'", "mirror"),
        ("UPDATE social_friends SET level = 1", "matches"),
        ("UPDATE social_players SET unread = 9", "unread"),
        ("UPDATE social_players SET deleted = true, friends = 0", "deleted"),
    ):
        async with world.database.snapshot() as connection:
            await connection.exec_driver_sql(damage)
            await check_friends(connection, report := Report(0, 0))
            await connection.rollback()
        assert any(found in each.detail for each in report.findings), damage
