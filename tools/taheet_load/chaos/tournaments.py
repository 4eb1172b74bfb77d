"""Tournaments played one after another for as long as the faults last."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from taheet_launcher.system import System
from taheet_load.tournament.run import Plan, Report, Run

#: Three rounds, with short tables and byes in the first.
PLAYERS = 11


@asynccontextmanager
async def playing_tournaments(system: System, think_ms: float) -> AsyncIterator[list[Report]]:
    """Leaving the block waits for the one in play. The list then has the report of each."""
    plan, reports = Plan(system.url, PLAYERS, system.credentials.operator, think_ms), list[Report]()
    enough = False

    async def play() -> None:
        while not enough:
            reports.append(await Run(plan).run())

    playing = asyncio.create_task(play())
    try:
        yield reports
        enough = True
        await playing
    finally:
        playing.cancel()
