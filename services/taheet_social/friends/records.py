"""Each player's record against each friend. Nothing is stored of a match in which no two friends met."""

from collections.abc import Sequence
from itertools import combinations

import sqlalchemy as sa

from taheet_proto.game.v1.game_pb2 import OUTCOME_FINISHED, ROOM_KIND_PRACTICE, MatchResult
from taheet_proto.social.v1.friends_pb2 import Record
from taheet_social.peers import PastPlay
from taheet_social.storage.schema import FRIENDS, PLAYERS, SHARED_MATCHES
from taheet_social.storage.store import Change, Store, among

PAST_MATCHES = 100
#: Results are followed on a timer, so a reader's own latest are looked for at once.
LATEST_MATCHES = 10

_WITH_FRIENDS = sa.select(PLAYERS.c.player_id).where(among(PLAYERS.c.player_id), PLAYERS.c.friends > 0)
_PAIRS = sa.select(FRIENDS.c.player_id, FRIENDS.c.friend_id).where(among(FRIENDS.c.player_id))


class Records:
    def __init__(self, store: Store, past: PastPlay) -> None:
        self._store = store
        self._past = past

    async def count(self, results: Sequence[MatchResult]) -> None:
        places = {each.room_id: _places(each) for each in results}
        people = {player_id for match in places.values() for player_id in match}
        if not people or not (rows := await self._store.read(_WITH_FRIENDS, ids=sorted(people))):
            return
        pairs = {(*row,) for row in await self._store.read(_PAIRS, ids=[row.player_id for row in rows])}
        for room_id, match in places.items():
            if met := [pair for pair in combinations(sorted(match), 2) if pair in pairs]:
                async with self._store.changing(each for pair in met for each in pair) as change:
                    for first_id, second_id in met:
                        lead = match[second_id] - match[first_id]
                        await self._add(change, first_id, second_id, room_id, lead)

    async def of(self, player_id: str) -> dict[str, Record]:
        """By friend."""
        mine = FRIENDS.select().filter_by(player_id=player_id)
        if not (rows := await self._store.read(mine)):
            return {}
        new_friends = [row.friend_id for row in rows if not row.past_counted]
        await self.count(
            await self._past.last_matches(player_id, PAST_MATCHES if new_friends else LATEST_MATCHES)
        )
        if new_friends:
            async with self._store.changing([player_id]) as change:
                theirs = FRIENDS.update().filter_by(player_id=player_id).values(past_counted=True)
                await change.connection.execute(theirs.where(FRIENDS.c.friend_id.in_(new_friends)))
        return await self.stored(player_id)

    async def stored(self, player_id: str) -> dict[str, Record]:
        rows = await self._store.read(FRIENDS.select().filter_by(player_id=player_id))
        return {row.friend_id: Record(ahead=row.ahead, behind=row.behind, level=row.level) for row in rows}

    async def _add(self, change: Change, first_id: str, second_id: str, room_id: str, lead: int) -> None:
        if not await change.rows(FRIENDS.select().filter_by(player_id=first_id, friend_id=second_id)):
            return
        adding = self._store.database.insert(SHARED_MATCHES).on_conflict_do_nothing()
        adding = adding.values(first_id=first_id, second_id=second_id, room_id=room_id)
        if await change.rows(adding.returning(SHARED_MATCHES.c.room_id)):
            for one, other, margin in ((first_id, second_id, lead), (second_id, first_id, -lead)):
                column = FRIENDS.c["ahead" if margin > 0 else "behind" if margin else "level"]
                raising = FRIENDS.update().filter_by(player_id=one, friend_id=other)
                await change.connection.execute(raising.values({column: column + 1}))


def _places(result: MatchResult) -> dict[str, int]:
    """By person; none for a match that does not count."""
    if result.outcome != OUTCOME_FINISHED or result.kind == ROOM_KIND_PRACTICE:
        return {}
    seated = ((result.seats[each.seat].player_id, each.place) for each in result.standings)
    return {player_id: place for player_id, place in seated if player_id}
