"""Players for a test, and a Lounge whose every seat the test plays."""

import random
from contextlib import AsyncExitStack

import pytest

from taheet_client import Client, Refused
from taheet_client.room_state import happening


class Players(AsyncExitStack):
    """Makes clients and tables, and closes them all at the end."""

    def __init__(self, url, transport="auto"):
        super().__init__()
        self.url = url
        self.transport = transport

    async def guest(self, name="", *, url=None, **options):
        client = await self.enter_async_context(Client(url or self.url, transport=self.transport, **options))
        await client.accounts.create_guest(name)
        return client

    async def guests(self, count):
        return [await self.guest(f"Player {number}") for number in range(count)]

    async def other_tab(self, client, *, url=None, **options):
        tab = await self.enter_async_context(Client(url or self.url, transport=self.transport, **options))
        await tab.accounts.resume(client.refresh_token)
        return tab

    async def table(self, client, room_id):
        return await self.enter_async_context(client.table(room_id))

    async def party(self, clients, *, bots=0, speed="relaxed", **settings):
        """Start a Lounge with `clients` in its first seats, and wait for the first turn."""
        host = clients[0]
        lounge = await host.lounges.create(seats=len(clients) + bots, speed=speed, **settings)
        for client in clients[1:]:
            await client.lounges.accept_stake(await client.lounges.join(lounge.code))
        for _ in range(bots):
            await host.lounges.add_bot(lounge, "easy")
        room_id = await host.lounges.start(lounge)
        party = Party(lounge, clients, [await self.table(client, room_id) for client in clients])
        assert [table.state.seat for table in party.tables] == list(range(len(clients)))
        await party.settle(0)
        return party


class Party:
    """Between its steps, every table shows the same moment."""

    def __init__(self, lounge, clients, tables):
        self.lounge, self.clients, self.tables = lounge, clients, tables
        self.room_id = tables[0].room_id

    @property
    def state(self):
        return self.tables[0].state

    @property
    def mover(self):
        return self.tables[self.state.turn.seat]

    async def settle(self, after):
        for table in self.tables:
            await table.until(lambda state: state.event_number > after and (state.turn or state.request))

    async def step(self):
        await self.settle(await self.mover.play(any_legal(self.mover.state)))

    async def ask(self, asker, side="right"):
        """Make a card request, and return the giver's seat."""
        giver = self.tables[asker].state.neighbour(side)
        await self.tables[asker].request_cards(giver)
        for table in self.tables:
            await table.until(lambda state: state.request)
        return giver

    async def answer(self, accept):
        before = self.state.event_number
        await self.tables[self.state.request.giver].answer(accept)
        await self.settle(before)

    async def finish(self):
        while not self.state.over:
            await self.step()
        return self.state.result


def any_legal(state):
    # The deal is the server's secret, so a seed here would repeat nothing. A fixed rule could loop.
    return random.choice(state.legal)


def recorded(replay, kind):
    """Everything of one kind that happened in a match."""
    events = (happening(event) for stage in replay.stages for event in stage.events)
    return [event for event in events if isinstance(event, kind)]


async def reason_of(call):
    with pytest.raises(Refused) as caught:
        await call
    return caught.value.reason


async def next_update(table, kind):
    async for update in table:
        if isinstance(update, kind):
            return update
    raise AssertionError(f"the match ended with no {kind.__name__}")
