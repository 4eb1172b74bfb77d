"""The numbered list of what entrants are to be told, which social follows into their inboxes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import sqlalchemy as sa

from taheet_matchmaking.seating.codes import show_code
from taheet_matchmaking.storage.schema import TOURNAMENT_NEWS
from taheet_matchmaking.storage.store import Store
from taheet_matchmaking.storage.transaction import Transaction
from taheet_matchmaking.tournaments.draft import Draft, Tidings
from taheet_platform import feeds
from taheet_platform.outbox import Fact, add_facts
from taheet_platform.paging import read_cursor
from taheet_platform.statements import write_rows
from taheet_proto.social.v1 import news_pb2 as pb
from taheet_proto.social.v1.inbox_pb2 import NotificationKind, TournamentDetails

PAGE = 100
RECIPIENTS = 500
KEPT_MS = 24 * 3_600_000
TIDY_SECONDS = 600

_LAST = sa.select(sa.func.coalesce(sa.func.max(TOURNAMENT_NEWS.c.number), 0))
_AFTER = (
    sa.select(*TOURNAMENT_NEWS.c["number", "payload"])
    .where(TOURNAMENT_NEWS.c.number > sa.bindparam("after"))
    .order_by(TOURNAMENT_NEWS.c.number)
    .limit(PAGE)
)


class NewsAdded(NamedTuple):
    """Announced after the commit."""


async def add_news(transaction: Transaction, drafts: Iterable[Draft]) -> None:
    """Two transactions at once take the same number, and the primary key sends the second round again.

    So numbers are committed in order, and a cursor passes none by.
    """
    if not (news := [each for draft in drafts for each in _news_of(draft)]):
        return
    connection = transaction.connection
    rows = [
        {"number": number, "at_ms": each.at_ms, "payload": each.SerializeToString()}
        for number, each in enumerate(news, (await connection.execute(_LAST)).scalar_one() + 1)
    ]
    await write_rows(connection, TOURNAMENT_NEWS, rows)
    # The message only says that the list has grown, so it need name no player.
    wake = pb.TournamentNews(news_id=news[-1].news_id).SerializeToString()
    await add_facts(
        connection, [Fact(feeds.TOURNAMENT_NEWS, news[-1].news_id, wake)], clock=transaction.clock
    )
    transaction.changes.append(NewsAdded())


async def news_after(store: Store, cursor: str) -> pb.ListTournamentNewsResponse:
    rows = await store.read(_AFTER, after=read_cursor(cursor))
    return pb.ListTournamentNewsResponse(
        news=[pb.TournamentNews.FromString(row.payload) for row in rows],
        cursor=str(rows[-1].number) if rows else cursor,
    )


async def forget_old_news(store: Store) -> None:
    """The last is kept, as the next is numbered from it."""
    number, at_ms = TOURNAMENT_NEWS.c["number", "at_ms"]
    old = (at_ms < store.clock.now_ms() - KEPT_MS) & (number < _LAST.correlate(None).scalar_subquery())
    await store.purge(number, old, at_ms)


def _news_of(draft: Draft) -> Iterator[pb.TournamentNews]:
    tournament, terms = draft.tournament, draft.tournament.terms
    if tournament.load_test or not draft.told:
        return
    details = TournamentDetails(tournament_id=tournament.tournament_id, starts_at_ms=tournament.starts_at_ms)
    if tournament.host_id:
        details.code = show_code(tournament.code)
    else:
        details.english_name, details.arabic_name = terms.title, terms.title_ar or terms.title
    for tidings, entries in draft.told.items():
        for start in range(0, len(entries), RECIPIENTS):
            yield pb.TournamentNews(
                news_id=f"{tournament.tournament_id}:{tournament.version}:{tidings}:{start}",
                kind=NotificationKind.Value(f"NOTIFICATION_KIND_TOURNAMENT_{tidings.name}"),
                at_ms=draft.now_ms,
                tournament=details,
                recipients=[
                    pb.Recipient(
                        player_id=entry.player_id,
                        room_id=entry.room_id if tidings is Tidings.MATCH else "",
                        place=entry.place,
                        prize=entry.prize - entry.withheld,
                    )
                    for entry in entries[start : start + RECIPIENTS]
                ],
            )
