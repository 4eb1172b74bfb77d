"""Putting what matchmaking tells of tournaments into their players' inboxes."""

from collections import defaultdict
from collections.abc import Sequence

import sqlalchemy as sa

from taheet_platform.ids import checked_id
from taheet_proto.social.v1 import inbox_pb2 as pb
from taheet_proto.social.v1.news_pb2 import TournamentNews
from taheet_social.inbox import KEEP_MS, Addressed, Inbox, new_notification
from taheet_social.storage.schema import NOTIFICATIONS
from taheet_social.storage.store import BATCH, Change, Store

HOUR_MS = 3_600_000
#: These ask a player to enter or check in, which any other news of the tournament makes too late.
_CALLS = (pb.NOTIFICATION_KIND_TOURNAMENT_INVITATION, pb.NOTIFICATION_KIND_TOURNAMENT_STARTING)

_ROW, _LATER = NOTIFICATIONS.c, NOTIFICATIONS.alias().c
_SUPERSEDED = (_ROW.kind == pb.NOTIFICATION_KIND_TOURNAMENT_MATCH) & sa.exists().where(
    _LATER.player_id == _ROW.player_id, _LATER.kind == _ROW.kind, _LATER.created_at_ms > _ROW.created_at_ms
)


async def deliver_news(store: Store, inbox: Inbox, news: Sequence[TournamentNews]) -> None:
    now_ms = store.clock.now_ms()
    letters = [letter for each in news for letter in _letters(each)]
    letters = [each for each in letters if each.notification.expires_at_ms > now_ms]
    for start in range(0, len(letters), BATCH):
        some = letters[start : start + BATCH]
        async with store.changing((each.player_id for each in some), add=True) as change:
            if await inbox.deliver(change, some):
                await inbox.withdraw(change, _ROW.player_id.in_(change.players), _SUPERSEDED)
                await _withdraw_calls(change, inbox, some)


async def _withdraw_calls(change: Change, inbox: Inbox, letters: Sequence[Addressed]) -> None:
    past = {(to, each.tournament.tournament_id) for to, each in letters if each.kind not in _CALLS}
    if not past:
        return
    shown = NOTIFICATIONS.select().where(_ROW.player_id.in_(change.players), ~_ROW.withdrawn)
    holders = defaultdict(list)
    for row in await change.rows(shown.where(_ROW.kind.in_(_CALLS))):
        if (row.player_id, pb.Notification.FromString(row.content).tournament.tournament_id) in past:
            holders[row.notification_id].append(row.player_id)
    for notification_id, player_ids in holders.items():
        await inbox.withdraw(change, _ROW.player_id.in_(player_ids), _ROW.notification_id == notification_id)


def _life_ms(news: TournamentNews) -> int:
    """A call to check in or to a table means nothing for long."""
    match news.kind:
        case pb.NOTIFICATION_KIND_TOURNAMENT_STARTING:
            starts_at_ms = news.tournament.starts_at_ms
            return starts_at_ms - news.at_ms if starts_at_ms else 3 * HOUR_MS
        case pb.NOTIFICATION_KIND_TOURNAMENT_MATCH:
            return HOUR_MS
    return KEEP_MS


def _letters(news: TournamentNews) -> list[Addressed]:
    letters, keep_ms = [], _life_ms(news)
    for recipient in news.recipients:
        notification = new_notification(news.kind, news.news_id, news.at_ms, keep_ms=keep_ms)
        own = pb.TournamentDetails(room_id=recipient.room_id, place=recipient.place, prize=recipient.prize)
        notification.tournament.CopyFrom(news.tournament)
        notification.tournament.MergeFrom(own)
        letters.append(Addressed(checked_id("player_id", recipient.player_id), notification))
    return letters
