"""The load: people on the Python client with its default retries, who tell the witness all that they see."""

import asyncio
import itertools
import random
import time
from collections.abc import Coroutine
from contextlib import aclosing
from typing import Any

from tests.partitions.asking import PATIENCE_SECONDS, until
from tests.partitions.witness import Witness

from taheet_client import Client, Patience, Refused
from taheet_client.table import OVERTAKEN, Table
from taheet_load.tables.witness import Move
from taheet_platform.ids import new_id
from taheet_proto.economy.v1.economy_pb2 import STAKE_STATE_SETTLED
from taheet_proto.matchmaking.v1 import tournament_operator_pb2 as operator_pb2
from taheet_proto.matchmaking.v1.tournament_pb2 import TOURNAMENT_STATE_FINISHED, TournamentSettings
from taheet_proto.table.v1 import room_pb2

RANKED_TABLES = 4
#: Two tables, and then a final.
ENTRANTS = 8
KNOCKOUT = TournamentSettings(title="Cup", seats=4, advance=2, entry_fee=10)
THINK_SECONDS = 0.12
NEWCOMER_EVERY_SECONDS = 0.5


class Players:
    def __init__(self, url: str, operator_token: str, witness: Witness) -> None:
        self._url = url
        self._operator_token = operator_token
        self._witness = witness
        self._clients: set[Client] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._transports = itertools.cycle(("socket", "grpc-web"))
        self._stopping = False

    def start(self) -> None:
        for _ in range(4 * RANKED_TABLES):
            self._spawn(self._keep_playing())
        self._knockouts = self._spawn(self._keep_holding_knockouts())
        self._spawn(self._keep_arriving())

    async def finish(self) -> None:
        """Play the running matches and the knockout out, with no time to think."""
        self._stopping = True
        await until(self._knockouts.done, "the last knockout to end")
        await until(lambda: not self._witness.playing(), "the last matches to end")
        await self.close()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await asyncio.gather(*(client.close() for client in self._clients))
        self._clients.clear()

    async def newcomers_play(self) -> float:
        """Two people sign up, take their bonus and meet in a Ranked duel. Gives its first card's time."""

        async def arrive() -> str:
            client = await self._arrive()
            self._spawn(self._play_ranked(client, room_id := await client.matchmaking.ranked("for-2")))
            return room_id

        async with asyncio.timeout(PATIENCE_SECONDS):
            room_id, _ = await asyncio.gather(arrive(), arrive())
        moves = await until(lambda: self._witness.rooms[room_id].moves, "the newcomers' first card")
        return float(min(moves.values()))

    def _spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        async def counting_errors() -> None:
            try:
                await work
            except Exception as error:
                self._witness.errors[f"{work.__name__}: {error!r}"] += 1

        self._tasks.add(task := asyncio.create_task(counting_errors()))
        task.add_done_callback(self._tasks.discard)
        return task

    def _client(self, **options: Any) -> Client:
        self._clients.add(client := Client(self._url, patience=Patience(call=PATIENCE_SECONDS), **options))
        return client

    async def _arrive(self) -> Client:
        client = self._client(transport=next(self._transports))
        await client.accounts.create_guest("Layla")
        self._witness.accounts.add(client.player_id)
        self._witness.bonuses[client.player_id] = (await client.wallet.claim_daily_bonus()).coins
        return client

    async def _keep_arriving(self) -> None:
        """So that accounts and economy are writing at whatever moment a fault strikes."""
        while not self._stopping:
            self._clients.discard(client := await self._arrive())
            await client.close()
            await asyncio.sleep(NEWCOMER_EVERY_SECONDS)

    async def _keep_playing(self) -> None:
        client = await self._arrive()
        while not self._stopping:
            await self._play_ranked(client, await client.matchmaking.ranked("for-4"))

    async def _keep_holding_knockouts(self) -> None:
        operator = self._client(operator_token=self._operator_token).operator
        entrants = await asyncio.gather(*(self._arrive() for _ in range(ENTRANTS)))
        while not self._stopping:
            which = {"tournament_id": (cup := new_id()), "reason": "A test of partitions"}
            await operator.call(
                operator_pb2.ScheduleTournamentRequest(settings=KNOCKOUT, **which),
                operator_pb2.ScheduleTournamentResponse,
            )
            await asyncio.gather(*(client.tournaments.enter(cup) for client in entrants))
            await operator.call(
                operator_pb2.StartTournamentRequest(**which), operator_pb2.StartTournamentResponse
            )
            places = await asyncio.gather(*(self._take_part(client, cup) for client in entrants))
            assert places.count(1) == 1, "a knockout did not have one champion"
            self._witness.knockouts_paid_at.append(time.monotonic())

    async def _take_part(self, client: Client, cup: str) -> int:
        """Gives the player's place."""
        async for room_id in client.tournaments.rooms(cup):
            self._witness.rooms[room_id].in_knockout = True
            await self._play(client, room_id)
        *_, last = [each async for each in client.tournaments.watch(cup)]
        assert last.state == TOURNAMENT_STATE_FINISHED, "a knockout was cancelled"
        self._witness.places[cup, client.player_id] = last.me.place, last.me.prize
        await self._read_wallet(client)
        return int(last.me.place)

    async def _play_ranked(self, client: Client, room_id: str) -> None:
        await self._play(client, room_id)
        self._spawn(self._count_coins(client, room_id))

    async def _play(self, client: Client, room_id: str) -> None:
        async with client.table(room_id) as table:
            played_turn = 0
            while not table.state.over:
                if table.caught_up and table.state.my_turn and table.state.turn.turn != played_turn:
                    played_turn = table.state.turn.turn
                    await self._move(table)
                update = await anext(table)
                if isinstance(update, room_pb2.Snapshot):
                    played_turn = 0
                elif isinstance(update, room_pb2.CardPlayed):
                    self._witness.saw(
                        room_id, Move(table.state.event_number, update.turn, update.seat, update.card)
                    )
            self._witness.saw_end(room_id, table.state.result)

    async def _move(self, table: Table) -> None:
        state, card = table.state, random.choice(table.state.legal)
        await asyncio.sleep(0 if self._stopping else THINK_SECONDS * random.uniform(0.5, 1.5))
        sent_at = time.monotonic()
        try:
            number = await table.play(card)
        except Refused as refusal:
            if refusal.reason not in OVERTAKEN:
                raise
        else:
            self._witness.saw(table.room_id, Move(number, state.turn.turn, state.seat, card))
            self._witness.waits.append(time.monotonic() - sent_at)

    async def _count_coins(self, client: Client, room_id: str) -> None:
        settlement = await client.wallet.settlement(room_id, wait=PATIENCE_SECONDS)
        assert settlement.state == STAKE_STATE_SETTLED, "a match was not settled"
        self._witness.settled_at.setdefault(room_id, time.monotonic())
        await self._read_wallet(client)

    async def _read_wallet(self, client: Client) -> None:
        async with aclosing(client.wallet.entries(page_size=10)) as entries:
            async for entry in entries:
                seen_before = self._witness.entries.setdefault((client.player_id, entry.number), entry)
                assert seen_before == entry, "an entry of a wallet changed"
                if seen_before is not entry:
                    return
