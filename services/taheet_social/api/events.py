"""The facts that social follows: removed accounts, blocks, reports, results and tournaments' news."""

from collections.abc import Sequence
from functools import partial

from taheet_platform.feeds import ACCOUNTS_SLOWER, TOURNAMENT_NEWS, follow_accounts, follow_results
from taheet_platform.followers import Follower, Listed, Page
from taheet_platform.ids import checked_id
from taheet_platform.parking import Applier
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.accounts.v1.events_pb2 import BlocksChanged, PlayerRemoved, ReportResolved
from taheet_proto.social.v1 import inbox_pb2 as pb
from taheet_proto.social.v1.news_pb2 import ListTournamentNewsRequest, TournamentNews
from taheet_proto.social.v1.news_pb2_grpc import TournamentNewsServiceStub
from taheet_social.erasure import erase
from taheet_social.friends.friendships import Friendships
from taheet_social.friends.records import Records
from taheet_social.inbox import Addressed, Inbox, new_notification
from taheet_social.peers import Accounts
from taheet_social.push.subscriptions import Subscriptions
from taheet_social.storage.store import Store
from taheet_social.tournament_news import deliver_news


def follow_events(
    service: Service[ServiceSettings],
    store: Store,
    accounts: Accounts,
    friendships: Friendships,
    records: Records,
    inbox: Inbox,
    subscriptions: Subscriptions,
) -> None:
    async def remove(removals: Sequence[PlayerRemoved]) -> None:
        for each in removals:
            if each.deleted:
                await erase(store, friendships, checked_id("player_id", each.player_id))
        known = await store.players({each.player_id for each in removals if not each.deleted})
        # An old ban, read late, may have been lifted since.
        if banned := sorted(known.keys() - await accounts.players(known)):
            await subscriptions.drop_players(banned)
            for player_id in banned:
                await friendships.take_back_all(player_id)

    async def heed_blocks(changes: Sequence[BlocksChanged]) -> None:
        for player_id in await store.players({each.player_id for each in changes}):
            await friendships.links(player_id)

    async def tell_reporters(reports: Sequence[ReportResolved]) -> None:
        letters = []
        for each in reports:
            kind, about = pb.NOTIFICATION_KIND_REPORT_RESOLVED, f"{each.report_number} {each.reported_at_ms}"
            notification = new_notification(kind, about, each.resolved_at_ms)
            notification.report.reported_at_ms, notification.report.upheld = each.reported_at_ms, each.upheld
            letters.append(Addressed(checked_id("player_id", each.player_id), notification))
        async with store.changing((each.player_id for each in letters), add=True) as change:
            await inbox.deliver(change, letters)

    follow_accounts(service, remove, block=heed_blocks, resolve=tell_reporters)
    follow_results(service, records.count, lazily=True)
    _follow_tournaments(service, store, inbox)


def _follow_tournaments(service: Service[ServiceSettings], store: Store, inbox: Inbox) -> None:
    matchmaking = service.peer("matchmaking")
    list_news = TournamentNewsServiceStub(matchmaking.channel).ListTournamentNews

    async def read_after(number: int) -> Page:
        page = await matchmaking.call(list_news, ListTournamentNewsRequest(cursor=str(number or "")))
        facts = [Listed(TOURNAMENT_NEWS, it.news_id, it.at_ms, it.SerializeToString()) for it in page.news]
        return Page(facts, int(page.cursor or 0))

    applier = Applier(service, TOURNAMENT_NEWS, TournamentNews, partial(deliver_news, store, inbox))
    seconds = service.settings.catch_up_seconds * ACCOUNTS_SLOWER
    Follower(service, TOURNAMENT_NEWS, seconds, read_after, {TOURNAMENT_NEWS: applier})
