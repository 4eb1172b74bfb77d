"""What the players saw, looked for in the stores."""

import asyncio
import json
import subprocess
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from typing import Any

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection
from tests.cluster.commands import expect
from tests.partitions.asking import PATIENCE_SECONDS
from tests.partitions.witness import SeenRoom, Witness

from taheet_accounts.storage.schema import PLAYERS
from taheet_economy.ledger import Cause
from taheet_economy.schema import entries
from taheet_launcher.services import taheet_command
from taheet_load.tables.witness import Move
from taheet_match import journal
from taheet_match.events import CardPlayed
from taheet_match.match import Match
from taheet_match.terms import Terms
from taheet_matchmaking.storage.schema import ENTRIES
from taheet_matchmaking.tournaments.rows import read_entry
from taheet_platform.database import Database
from taheet_table.storage.archive import read_result
from taheet_table.storage.schema import ARCHIVE, JOURNAL, ROOMS


async def compare(witness: Witness, url: str, since: float = 0) -> tuple[Counter[str], Counter[str]]:
    """How many things of each kind were looked for, and how many are lost. `since` spares older matches."""
    # Copied before the stores are read, so that nothing in the copy is newer than they are.
    rooms = {
        room_id: SeenRoom(dict(room.moves), room.result)
        for room_id, room in witness.rooms.items()
        if room.first_news_after(since)
    }
    shown, bonuses, accounts = dict(witness.entries), dict(witness.bonuses), set(witness.accounts)
    places = dict(witness.places)
    async with AsyncExitStack() as stack:
        stores = []
        for service in ("table", "economy", "accounts", "matchmaking"):
            stack.push_async_callback((database := Database(url, service)).close)
            stores.append(await stack.enter_async_context(database.snapshot()))
        ledger = (await stores[1].execute(select(entries))).all()
        players = set(await stores[2].scalars(select(PLAYERS.c.player_id)))
        entrants = (await stores[3].execute(select(ENTRIES))).all()
        kept = await _matches_kept(stores[0], rooms)
    stored = {
        (row.account, row.number, row.available_change, row.held_change, row.available, row.held)
        for row in ledger
    }
    paid = {row.account: row.available_change for row in ledger if row.cause == Cause.DAILY_BONUS}
    kept["coins"] = [paid.get(player_id) == coins for player_id, coins in bonuses.items()] + [
        (*key, each.available_change, each.held_change, each.wallet.available, each.wallet.held) in stored
        for key, each in shown.items()
    ]
    kept["accounts"] = [player_id in players for player_id in accounts]
    placed = {(row.tournament_id, row.player_id): read_entry(row) for row in entrants}
    kept["places"] = [
        key in placed and (placed[key].place, placed[key].prize) == seen for key, seen in places.items()
    ]
    return (
        Counter({kind: len(found) for kind, found in kept.items()}),
        +Counter({kind: found.count(False) for kind, found in kept.items()}),
    )


async def _matches_kept(table: AsyncConnection, rooms: dict[str, SeenRoom]) -> dict[str, list[bool]]:
    lines = defaultdict(list)
    for row in await table.execute(select(JOURNAL).order_by(JOURNAL.c.number)):
        lines[row.room_id].append(row.line)
    query = select(ROOMS.c.room_id, ROOMS.c.terms, ARCHIVE.c.journal, ARCHIVE.c.result)
    query = query.outerjoin(ARCHIVE, ARCHIVE.c.room_id == ROOMS.c.room_id).where(ROOMS.c.room_id.in_(rooms))
    rows = {row.room_id: row for row in await table.execute(query)}
    kept: dict[str, list[bool]] = {"moves": [], "results": []}
    for room_id, seen in rooms.items():
        moves, result = set(), None
        if row := rows.get(room_id):
            moves = _moves(row.terms, journal.unpack(row.journal) if row.journal else lines[room_id])
            result = row.result and read_result(row.result).stages
        kept["moves"] += [move in moves for move in seen.moves]
        kept["results"] += [seen.result.stages == result] if seen.result else []
        await asyncio.sleep(0)
    return kept


def _moves(terms: str, lines: list[str]) -> set[Move]:
    events = enumerate(journal.run(Match.open(Terms.from_json(terms)), lines), 1)
    return {
        Move(n, each.turn, each.seat, str(each.card)) for n, each in events if isinstance(each, CardPlayed)
    }


async def audit(database_url: str, nats_url: str) -> dict[str, Any]:
    command = [
        *taheet_command(),
        "audit",
        f"--database-url={database_url}",
        f"--nats-url={nats_url}",
        "--json",
    ]
    done = await asyncio.to_thread(
        subprocess.run, command, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    expect(done.returncode in (0, 1) and done.stdout, f"the audit could not run: {done.stderr}")
    return dict(json.loads(done.stdout.splitlines()[-1]))
