"""Keeps what this version's API and stored data look like, for every later version to be tested against.

`make release-fixture` runs it, once for each release. The data holds a settled Ranked match, a Ranked result
that is still in the outbox, a staked Lounge in mid-trick with a card request open, and two friends.
"""

import asyncio
import json
import lzma
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import AsyncExitStack, closing
from importlib.metadata import version
from pathlib import Path

from tests.faults.match import Match

from taheet_client import Client
from taheet_launcher.postgres import LocalPostgres, run_sql
from taheet_launcher.system import System

RELEASES = Path(__file__).with_name("releases")
SERVICES = ("accounts", "matchmaking", "table", "economy", "ranking", "social")
#: No key is ever committed. A service makes a new one when it finds none.
KEY_TABLES = {"accounts": ("signing_keys", "ban_hash_key"), "social": ("social_push_key",)}
NAMES = {"layla": "ليلى", "omar": "Omar", "huda": "هدى", "sami": "Sami", "noor": "نور"}
PASSWORD = "a password for old data"
SETTINGS = {
    "TAHEET_RATE_LIMITS": "off",
    "TAHEET_QUEUES": json.dumps([{"id": "duel", "seats": 2, "stake": 50, "speed": "relaxed"}]),
    "TAHEET_PAUSE_SCALE": "0",
    "TAHEET_BOTS_AFTER_SECONDS": "600",
    "TAHEET_RELAXED_TURN_SECONDS": "600",
    "TAHEET_REQUEST_SECONDS": "600",
    "TAHEET_OVERLOAD_LAG_SECONDS": "60",
}


async def sit(stack, clients, room_id):
    return Match(clients, [await stack.enter_async_context(client.table(room_id)) for client in clients])


async def play(system):
    async with AsyncExitStack() as stack:
        clients = {username: await stack.enter_async_context(Client(system.url)) for username in NAMES}
        for username, client in clients.items():
            await client.accounts.create_guest(NAMES[username])
            await client.accounts.register(username, PASSWORD)
        *lounging, sami, noor = clients.values()
        for other in (noor, lounging[0]):
            await other.friends.add(sami.player_id)
        await sami.friends.accept(noor.player_id)
        await sami.inbox.push_settings()

        async def duel():
            [room_id] = set(
                await asyncio.gather(sami.matchmaking.ranked("duel"), noor.matchmaking.ranked("duel"))
            )
            return await sit(stack, [sami, noor], room_id)

        results = [await (await duel()).finish()]
        await sami.wallet.settlement(results[0].room_id)
        await sami.ranking.changes(results[0].room_id)

        lounge = await lounging[0].lounges.create(name="سهرة", seats=3, stages=2, speed="relaxed", stake=20)
        for guest in lounging[1:]:
            await guest.lounges.accept_stake(await guest.lounges.join(lounge.code))
        running = await sit(stack, lounging, await lounging[0].lounges.start(lounge))
        await running.play(moves=7)
        await running.seat(0).request_cards(1)
        await running.read_until(lambda state: state.request)

        last = await duel()
        for name in ("nats", "economy", "ranking", "matchmaking-1", "social"):
            await asyncio.to_thread(system.hold_down, name)
        results.append(await last.finish())
        coins = [
            standing.coins
            for result in results
            for standing in result.standings
            if result.seats[standing.seat].player_id == sami.player_id
        ]
        return {
            "duels": [result.room_id for result in results],
            "coins_won_by_sami": coins,
            "running_room": running.room_id,
            "event_number": running.state.event_number,
            "hands": [list(table.state.hand) for table in running.tables],
            "acknowledged": running.acknowledged,
            "friends_of_sami": [noor.player_id],
        }


def record(data, database_url=None):
    with System(data, database_url=database_url, settings=SETTINGS) as system:
        return asyncio.run(play(system))


def forget_keys(service, schema=""):
    return "".join(f"DELETE FROM {schema}{table};" for table in KEY_TABLES.get(service, ()))


def save(path, facts, dumps):
    path.write_bytes(lzma.compress(json.dumps({"facts": facts, "dumps": dumps}).encode()))


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    buf = Path(sys.executable).with_name("buf")
    subprocess.run([buf, "build", "--exclude-source-info", "-o", folder / "api.binpb.gz"], check=True)
    with tempfile.TemporaryDirectory() as scratch, LocalPostgres(Path(scratch)) as postgres:
        data = Path(scratch, "sqlite")
        facts, dumps = record(data), {}
        for service in SERVICES:
            with closing(sqlite3.connect(data / f"{service}.db")) as connection:
                connection.executescript(forget_keys(service))
                dumps[service] = "\n".join(connection.iterdump())
        save(folder / "sqlite.json.xz", facts, dumps)

        url = postgres.new_database()
        facts = record(Path(scratch, "postgresql"), url)
        run_sql(url, "".join(forget_keys(service, f"taheet_{service}.") for service in SERVICES))
        command = [postgres.programs / "pg_dump", "--inserts", "--no-owner", "--no-privileges", url]
        dump = subprocess.check_output(command, env=postgres.environment, encoding="utf-8")
        statements = "\n".join(line for line in dump.split("\n") if not line.startswith(("\\", "--")))
        save(folder / "postgresql.json.xz", facts, {"all": statements})


if __name__ == "__main__":
    main(RELEASES / version("taheet"))
