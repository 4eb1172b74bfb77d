"""Ordinary people, who play through the ingress with the Python client and remember their moves."""

import asyncio
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tests.cluster.background import complete
from tests.cluster.commands import expect
from tests.cluster.entrance import Entrance
from tests.cluster.outcome import Outcome
from tests.cluster.waiting import PATIENCE_SECONDS

from taheet_client import Client, Patience
from taheet_client.transport import TransportName
from taheet_load.tables.witness import Move, Witness
from taheet_proto.economy.v1 import economy_pb2
from taheet_proto.game.v1 import game_pb2

PATIENCE = Patience(attempt=120, silence=120, call=PATIENCE_SECONDS / 2, stream=PATIENCE_SECONDS)
STAKE = 100


class Match:
    def __init__(self, room_id: str, people: Sequence[Client], *, staked: bool = True) -> None:
        """Practice is never `staked`."""
        self.staked = staked
        self.room_id = room_id
        self.people = people
        self.witness = Witness(room_id)

    async def play(self, cards_each: int = 52) -> None:
        """Until everybody has played that many cards, or the match is over."""
        await asyncio.gather(*(self._play(person, cards_each) for person in self.people))

    async def finish(self, outcome: Outcome) -> None:
        """Play to the end, look for every move in the record, and see any stake paid."""
        await self.play()
        replay = await self.people[0].history.replay(self.room_id)
        outcome.checked_moves += len(self.witness.moves)
        outcome.lost_moves += self.witness.missing_from_record(replay)
        expect(replay.result.outcome == game_pb2.OUTCOME_FINISHED, f"match {self.room_id} was not finished")
        if self.staked and replay.result.kind != game_pb2.ROOM_KIND_PRACTICE:
            await self._expect_paid(replay.result)

    async def _expect_paid(self, result: game_pb2.MatchResult) -> None:
        """Each person's settlement is what the result says, and coins did change hands."""
        due = {result.seats[standing.seat].player_id: standing.coins for standing in result.standings}
        expect(any(due.values()), f"nothing was at stake in match {self.room_id}")
        for person in self.people:
            paid = await person.wallet.settlement(self.room_id, wait=PATIENCE.call)
            expect(
                (paid.state, paid.coins) == (economy_pb2.STAKE_STATE_SETTLED, due[person.player_id]),
                f"{due[person.player_id]} coins were due from match {self.room_id}, which paid {paid}",
            )

    async def _play(self, person: Client, cards: int) -> None:
        async with person.table(self.room_id) as table:
            for _ in range(cards):
                if not await table.until(lambda state: state.my_turn):
                    return
                state = table.state
                assert state.turn is not None and state.seat is not None
                turn, card = state.turn.turn, state.legal[0]
                number = await table.play(card)
                self.witness.moves.add(Move(number, turn, state.seat, card))
                while table.state.event_number < number:
                    await anext(table)


class People:
    def __init__(self, entrance: Entrance) -> None:
        self._entrance = entrance

    async def open(self) -> None:
        self.http = self._entrance.session()

    async def guest(self, transport: TransportName = "auto") -> Client:
        person = Client(self._entrance.url, patience=PATIENCE, http=self.http, transport=transport)
        await person.accounts.create_guest()
        return person

    async def staked_lounge(self) -> Match:
        host, friend = await self.guest(), await self.guest()
        for person in (host, friend):
            await person.accounts.register(f"p{secrets.token_hex(6)}", secrets.token_urlsafe())
        lounge = await host.lounges.create(seats=2, stake=STAKE)
        await friend.lounges.accept_stake(await friend.lounges.join(lounge.code))
        room_id = await host.lounges.start(lounge) or await host.lounges.started(lounge)
        return Match(room_id, [host, friend])


@contextmanager
def people_at(entrance: Entrance) -> Iterator[People]:
    people = People(entrance)
    complete(people.open())
    try:
        yield people
    finally:
        complete(people.http.close())
