"""Steps that tests of tournaments share."""

import asyncio
from contextlib import aclosing

from tests.support.waiting import eventually

from taheet_platform.ids import new_id
from taheet_proto.matchmaking.v1 import tournament_pb2 as pb
from taheet_proto.social.v1.inbox_pb2 import NotificationKind


class Cup:
    def __init__(self, replica, peers, tournament):
        self.replica, self.peers, self.id = replica, peers, tournament.tournament_id

    @classmethod
    async def scheduled(cls, replica, peers, starts_at_ms=0, **settings):
        made = await replica.operator().call(
            "ScheduleTournament",
            tournament_id=new_id(),
            settings={"title": "Cup"} | settings,
            starts_at_ms=starts_at_ms,
        )
        return cls(replica, peers, made.tournament)

    @classmethod
    async def running(cls, replica, peers, count, **settings):
        cup, players = await cls.scheduled(replica, peers, **settings), replica.players(count)
        await asyncio.gather(*map(cup.enter, players))
        await cup.operate("StartTournament")
        return cup, players

    async def by(self, player, name, **fields):
        answer = await player.at(self.replica).call(name, tournament_id=self.id, **fields)
        return getattr(answer, "tournament", answer)

    async def enter(self, player):
        return await self.by(player, "EnterTournament", request_id=new_id())

    async def operate(self, name):
        return await self.by(self.replica.operator(), name)

    async def when(self, condition, player=None):
        """The tournament as a stream first shows it with the condition met."""
        watcher = (player or self.replica.player()).at(self.replica)
        async with aclosing(watcher.stream("WatchTournament", tournament_id=self.id)) as stream:
            return await anext(news.tournament async for news in stream if condition(news.tournament))

    async def settled(self, player=None):
        return await self.when(lambda now: now.settled, player)

    async def rooms(self, count):
        """The rooms that are open, once there are that many and the tournament knows."""
        await eventually(lambda: len(self.peers.open_rooms_now()) == count, f"{count} rooms")
        rooms = self.peers.open_rooms_now()

        async def known():
            return {each.room_id for each in await self.tables()} >= set(rooms)

        await eventually(known)
        return rooms

    async def play_out(self, merit):
        """Every match is won in the order of `merit`, a list of ids."""

        async def over():
            rooms = self.peers.open_rooms_now()
            seated = [each for room_id in rooms for each in self.peers.people_in(room_id)]
            assert len(seated) == len(set(seated)), "someone is in two rooms"
            for room_id in rooms:
                self.peers.decide(room_id, sorted(self.peers.people_in(room_id), key=merit.index))
            now = await self.by(self.replica.player(), "GetTournament")
            return now.state >= pb.TOURNAMENT_STATE_FINISHED and now

        return await eventually(over, "the tournament to end")

    async def standings(self):
        return (await self.by(self.replica.player(), "ListStandings", page_size=100)).entrants

    async def tables(self, **which):
        return (await self.by(self.replica.player(), "ListTournamentTables", page_size=100, **which)).tables


def ids(players):
    return [player.id for player in players]


async def told(replica, tournament_id=""):
    """Each kind of news so far, with the ids of those who got it."""
    found, cursor = {}, ""
    while (page := await replica.player().call("ListTournamentNews", cursor=cursor)).news:
        cursor = page.cursor
        for news in page.news:
            if tournament_id in ("", news.tournament.tournament_id):
                kind = NotificationKind.Name(news.kind).rpartition("_")[2]
                found.setdefault(kind, []).extend(each.player_id for each in news.recipients)
    return found
