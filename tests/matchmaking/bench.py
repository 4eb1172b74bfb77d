"""What a match costs matchmaking: its process's CPU time and, on PostgreSQL, its statements and commits.

Matchmaking runs as `taheet serve` with real NATS and a real database. The other services are the tests'
stand-ins, and no card is played, so the rates of `make bench` fit on a small machine.
"""

import argparse
import asyncio
import json
import os
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import asyncpg
import nats
import psutil
import uvloop
from tests.matchmaking.replicas import TOKEN, Replica, seat_all
from tests.matchmaking.stand_ins import StandIns

from taheet_launcher.child import Child
from taheet_launcher.nats import LocalNats
from taheet_launcher.ports import free_port
from taheet_launcher.postgres import LocalPostgres
from taheet_platform.feeds import MATCH_FINISHED

# Table's outbox announces results this often under load.
RESULTS_SECONDS = 0.4
WARM_UP_SECONDS = 3
STATEMENTS = "SELECT query, calls FROM pg_stat_statements WHERE query NOT LIKE '%pg_stat%'"


async def lounge(players):
    host, *guests = players
    made = await host.host(name="Load test", seats=4)
    await asyncio.gather(*(guest.join(made) for guest in guests))
    return (await host.on(made, "StartLounge")).room_id


async def ranked(players):
    """Its matches play on, as in `taheet loadtest matchmaking`."""
    assert all(ticket.room_id for ticket in await seat_all(players, "classic"))


async def offer(story, replica, peers, bus, rate, seconds):
    loop, started = asyncio.get_running_loop(), []

    async def match():
        started.append(await story(replica.players(4)))

    async def finish():
        while True:
            await asyncio.sleep(RESULTS_SECONDS)
            over, started[:] = [room_id for room_id in started if room_id], []
            for room_id in over:
                peers.finish(room_id)
                await bus.publish(MATCH_FINISHED, b"")

    finishing, began = asyncio.create_task(finish()), loop.time()
    async with asyncio.TaskGroup() as matches:
        for number in range(round(rate * seconds)):
            await asyncio.sleep(began + number / rate - loop.time())
            matches.create_task(match())
    await asyncio.sleep(2 * RESULTS_SECONDS)
    finishing.cancel()
    return loop.time() - began


async def measure(options, folder, nats_url, postgres):
    peers, port, admin_port = StandIns(), free_port(), free_port()
    url = postgres.new_database() if postgres else f"sqlite:///{folder}/matchmaking.db"
    async with peers.served() as addresses:
        settings = addresses | {"port": port, "admin_port": admin_port, "service_token": TOKEN}
        settings |= {"database_url": url, "nats_url": nats_url}
        child = Child(
            "matchmaking",
            [sys.executable, "-m", "taheet_cli", "serve", "matchmaking"],
            folder / "matchmaking.log",
            environment=os.environ | {f"TAHEET_{key.upper()}": str(value) for key, value in settings.items()},
            ready_url=f"http://127.0.0.1:{admin_port}/readyz",
        )
        child.start()
        try:
            await asyncio.to_thread(child.wait_ready)
            replica, bus = Replica(port), await nats.connect(nats_url)
            database = await asyncpg.connect(url) if postgres else None
            if database:
                await database.execute("CREATE EXTENSION pg_stat_statements")

            async def used():
                server = psutil.Process(postgres.pid) if postgres else None
                counts = Counter({f"call {name}": calls for name, calls in peers.calls.items()})
                counts["matchmaking_ms"] = 1000 * sum(psutil.Process(child.pid).cpu_times()[:2])
                for process in (server, *server.children()) if server else ():
                    counts["postgresql_ms"] += 1000 * sum(process.cpu_times()[:4])
                for query, calls in await database.fetch(STATEMENTS) if database else ():
                    counts["statements"] += calls
                    counts["commits"] += calls * query.startswith("COMMIT")
                    counts[f"sql {' '.join(query.split())[:70]}"] += calls
                return counts

            for story, rate in ((lounge, options.lounges), (ranked, options.tickets / 4)):
                if rate:
                    await offer(story, replica, peers, bus, rate, WARM_UP_SECONDS)
                    before = await used()
                    took = await offer(story, replica, peers, bus, rate, options.seconds)
                    report(story.__name__, await used() - before, rate, took, options)
            await bus.close()
        except Exception:
            print(child.log.read_text()[-2000:], file=sys.stderr)
            raise
        finally:
            await asyncio.to_thread(child.stop)


def report(story, used, rate, took, options):
    each = {name: round(total / round(rate * options.seconds), 2) for name, total in used.most_common()}
    for name, count in each.items() if options.detail else ():
        print(f"{count:8.2f}  {name}")
    totals = {name: count for name, count in each.items() if " " not in name}
    print(json.dumps({"story": story, "matches_a_second": rate, "seconds": round(took, 1)} | totals))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sqlite", action="store_true")
    parser.add_argument("--lounges", type=float, default=14, help="Lounge matches a second")
    parser.add_argument("--tickets", type=float, default=200, help="tickets a second")
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--detail", action="store_true", help="list every statement and call")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/var/tmp")))
        counting = {"shared_preload_libraries": "pg_stat_statements"}
        postgres = None if options.sqlite else stack.enter_context(LocalPostgres(folder, counting))
        uvloop.run(measure(options, folder, stack.enter_context(LocalNats(folder)).url, postgres))


if __name__ == "__main__":
    main()
