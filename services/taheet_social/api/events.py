"""The facts that social follows: removed accounts, blocks, reports, results and tournaments' news."""

from collections.abc import Sequence

from taheet_platform.feeds import follow_accounts, follow_results
from taheet_platform.ids import checked_id
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.accounts.v1.events_pb2 import BlocksChanged, PlayerRemoved, ReportResolved
from taheet_proto.social.v1 import inbox_pb2 as pb
from taheet_social.erasure import erase
from taheet_social.friends.friendships import Friendships
from taheet_social.friends.records import Records
from taheet_social.inbox import Addressed, Inbox, new_notification
from taheet_social.peers import Accounts
from taheet_social.push.subscriptions import Subscriptions
from taheet_social.storage.store import Store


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
