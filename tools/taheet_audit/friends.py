"""Social's tables against each other. Each change to them is one transaction, so nothing is in flight."""

from sqlalchemy import exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_audit.reading import rows
from taheet_audit.report import Check, Report
from taheet_social.storage.schema import FRIENDS, PLAYERS, SHARED_MATCHES
from taheet_social.storage.store import SUMMARY_COUNTS


async def check_friends(social: AsyncConnection, report: Report) -> None:
    mine, theirs, shared = FRIENDS.c, FRIENDS.alias().c, SHARED_MATCHES.c
    mirrored = exists().where(
        theirs.player_id == mine.friend_id,
        theirs.friend_id == mine.player_id,
        theirs.ahead == mine.behind,
        theirs.level == mine.level,
    )
    met = select(func.count()).where(shared.first_id == mine.player_id, shared.second_id == mine.friend_id)
    miscounted = (mine.player_id < mine.friend_id) & (
        mine.ahead + mine.behind + mine.level != met.scalar_subquery()
    )
    for wrong, detail in (
        (~mirrored, "their friendship with {} has no mirror"),
        (miscounted, "their record against {} is not the sum of their matches"),
    ):
        async for player_id, friend_id in rows(social, select(mine.player_id, mine.friend_id).where(wrong)):
            report.find(Check.FRIENDS, player_id, detail.format(friend_id))
    for name, count in SUMMARY_COUNTS.items():
        wrong = (PLAYERS.c[name] != count) & ~PLAYERS.c.deleted
        async for (player_id,) in rows(social, select(PLAYERS.c.player_id).where(wrong)):
            report.find(Check.FRIENDS, player_id, f"their count of {name} is wrong")
    # An erasure marks its player first, and blanks the row with the rest.
    left = select(PLAYERS.c.player_id).where(
        PLAYERS.c.deleted, PLAYERS.c.friends == 0, SUMMARY_COUNTS["friends"] > 0
    )
    async for (player_id,) in rows(social, left):
        report.find(Check.FRIENDS, player_id, "the account is deleted, and still has friends")
