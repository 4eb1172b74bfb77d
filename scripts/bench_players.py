"""Times operators' searches and lists with 1,000,000 players on a temporary PostgreSQL.

It fills accounts' real schema in SQL, starts the real service, and calls it over gRPC as a gateway does, so
each time includes the check of the operator and the entry in the log. The exit status is 1 if any call's 95th
percentile is 100 ms or more.
"""

import argparse
import asyncio
import hashlib
import random
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from google.protobuf import message_factory

from taheet_accounts.players.player_codes import code_of
from taheet_accounts.service import DEFINITION
from taheet_accounts.storage.name_parts import key_of
from taheet_gateway.policy.routes import every_method, path_of
from taheet_launcher.credentials import Credentials
from taheet_launcher.nats import LocalNats
from taheet_launcher.postgres import LocalPostgres
from taheet_launcher.services import Place, ServiceProcess, shared_variables
from taheet_platform.database import Database
from taheet_platform.migrations import migrate
from taheet_platform.paging import page_token
from taheet_platform.peers import Peer
from taheet_proto.accounts.v1 import moderation_pb2 as pb
from taheet_proto.accounts.v1.operator_pb2 import ListBanRecordsRequest
from taheet_proto.api.v1.caller_pb2 import Caller

TARGET_MS = 100
CALLS = 60
NAMES = ("Guest", "محمد", "أحمد", "ليلى", "عبد الله", "نور", "Sami", "Layla", "Omar", "أبو علي")
METHODS = {method.input_type: method for method in every_method()}

# Player n is named for n mod 10 and has a number. One in 4 is registered, one in 20 reported five times, and
# one in 20 banned. A filled table is indexed sooner than an indexed one is filled.
FILL = """
INSERT INTO players (player_id, display_name, indexed_name, indexed_key, created_at_ms, load_test, banned,
    deleted, generation, username, username_key, spelling_key, email, email_key)
SELECT md5(n::text), name, name, key, n, false, mod(n, 20) = 1, false, 0, login, login, login, email, email
FROM generate_series(0, {players} - 1) n, LATERAL (SELECT
    (ARRAY[{names}])[mod(n, 10) + 1] || ' ' || mod(n / 10, 10000) AS name,
    (ARRAY[{keys}])[mod(n, 10) + 1] || mod(n / 10, 10000) AS key,
    CASE WHEN mod(n, 4) = 0 THEN 'user' || n END AS login,
    CASE WHEN mod(n, 4) = 0 THEN 'user' || n || '@mail.test' END AS email) made
ORDER BY 1;
ALTER TABLE name_parts DROP CONSTRAINT name_parts_pkey;
INSERT INTO name_parts
SELECT substr(indexed_key, generate_series(1, length(indexed_key))), player_id FROM players;
ALTER TABLE name_parts ADD PRIMARY KEY (part, player_id);
SET session_replication_role = replica;
INSERT INTO sessions (token_hash, player_id, used_at_ms)
SELECT player_id, player_id, 9e12 FROM players ORDER BY 1;
INSERT INTO reports (player_id, reporter_id, kind, ground, text, claimed_text, comment, room_id, lounge_id,
    reporter_present, reported_at_ms, outcome)
SELECT md5((n / 5 * 20)::text), md5(n::text), 'NAME', 'OTHER', 'A name', '', 'A comment', '', '', false, n,
    CASE WHEN mod(n, 7) < 4 THEN 'DISMISSED' END
FROM generate_series(0, {players} / 4 - 1) n;
INSERT INTO report_groups
SELECT player_id, count(*), -count(*), min(number), min(reported_at_ms), max(number)
FROM reports WHERE outcome IS NULL GROUP BY 1;
INSERT INTO ban_records (player_id, banned, reason, operator_address, recorded_at_ms)
SELECT player_id, true, 'A reason', '', 0 FROM players WHERE banned;
INSERT INTO sanctions (sanction_id, player_id, kind, ground, reason, former_name, given_at_ms, given_by,
    action_id, until_ms, acknowledged, ban_record_id)
SELECT player_id, player_id, 'BAN', 'OTHER', reason, '', 0, '', '', 0, false, id FROM ban_records;
INSERT INTO player_totals SELECT n, 1, 1, 1, 1, 1, 1 FROM generate_series(0, 40000) n;
ANALYZE
"""


def player_id(number: int) -> str:
    return hashlib.md5(str(number).encode()).hexdigest()


def cases(players: int) -> dict[str, tuple[Callable[[int], Any], Callable[[Any], object]]]:
    """For each, a request about a registered and reported player, and what must hold of its answer."""

    def search(query: Callable[[int], str], found: Callable[[int], bool]) -> Any:
        return lambda n: pb.SearchPlayersRequest(query=query(n)), lambda page: found(len(page.players))

    def full(field: str) -> Callable[[Any], bool]:
        return lambda page: len(getattr(page, field)) == 20

    return {
        "search by code": search(lambda n: code_of(player_id(n)), lambda found: found == 1),
        "search by id": search(player_id, lambda found: found == 1),
        "search by username": search(lambda n: f"USER{n}", lambda found: found == 1),
        "search by e-mail": search(lambda n: f"user{n}@mail.test", lambda found: found == 1),
        "search by a rare part of a name": search(lambda n: f"est {n // 10 % 10000}", bool),
        "search by a part of a fifth of the names": search(lambda _: "حمد", lambda found: found == 20),
        "search by one letter": search(lambda _: "u", lambda found: found == 20),
        "search that finds nobody": search(lambda n: f"nobody {n}", lambda found: not found),
        "search, far into its pages": (
            lambda n: pb.SearchPlayersRequest(
                query="sam", page_token=page_token(b"sami3".hex(), player_id(n))
            ),
            full("players"),
        ),
        "a player's page": (
            lambda n: pb.GetPlayerRecordRequest(player_id=player_id(n)),
            lambda page: page.reports,
        ),
        "100 players by id": (
            lambda n: pb.GetPlayerSummariesRequest(
                player_ids=[player_id((n + k) % players) for k in range(100)]
            ),
            lambda page: len(page.players) == 100,
        ),
        "report groups": (lambda _: pb.ListReportGroupsRequest(), full("groups")),
        "report groups, far into their pages": (
            lambda n: pb.ListReportGroupsRequest(page_token=page_token(-2, n // 8)),
            full("groups"),
        ),
        "open reports": (
            lambda n: pb.ListReportsRequest(open_only=True, page_token=page_token(100 + n // 4)),
            full("reports"),
        ),
        "a player's reports": (
            lambda n: pb.ListReportsRequest(player_id=player_id(n)),
            lambda page: page.reports,
        ),
        "sanctions": (
            lambda n: pb.ListSanctionsRequest(page_token=page_token(30 + n // 20)),
            full("records"),
        ),
        "ban records": (lambda _: ListBanRecordsRequest(), full("records")),
        "a year's chart": (
            lambda _: pb.GetPlayerChartRequest(days=366),
            lambda chart: chart.days[0].daily_players,
        ),
    }


async def fill(url: str, players: int) -> None:
    assert DEFINITION.migrations
    names, keys = (", ".join(f"'{each}'" for each in texts) for texts in (NAMES, map(key_of, NAMES)))
    async with AsyncExitStack() as stack:
        database = Database(url, DEFINITION.name, statement_seconds=3600)
        stack.push_async_callback(database.close)
        await migrate(database, DEFINITION.migrations)
        connection = await stack.enter_async_context(database.autocommit())
        for statement in FILL.format(players=players, names=names, keys=keys).split(";"):
            await connection.exec_driver_sql(statement)
        size = await connection.exec_driver_sql("SELECT pg_size_pretty(pg_total_relation_size('name_parts'))")
        print(f"The index of names takes {size.scalar_one()}.")


async def measure(address: str, credentials: Credentials, players: int) -> bool:
    rng, met = random.Random(1), True
    peer, operator = (
        Peer(address, credentials.service),
        Caller(operator=True, operator_credential=credentials.operator),
    )
    print(f"{f'{players:,} players, {CALLS} calls each':<44}  median     p95")
    for name, (request_about, holds) in cases(players).items():
        method = METHODS[request_about(0).DESCRIPTOR]
        answer_type = message_factory.GetMessageClass(method.output_type)
        send: Any = peer.channel.unary_unary(
            path_of(method), lambda each: each.SerializeToString(), answer_type.FromString
        )
        times = []
        for _ in range(CALLS):
            request = request_about(rng.randrange(players // 20) * 20)
            started = time.perf_counter()
            answer = await peer.call(send, request, caller=operator, timeout=60)
            times.append((time.perf_counter() - started) * 1000)
            assert holds(answer), f"{name}: {request} was answered with {answer}"
        p95 = quantiles(times, n=20)[-1]
        met &= p95 < TARGET_MS
        print(f"{name:<44}{median(times):5.1f} ms{p95:5.0f} ms", flush=True)
    await peer.close()
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1_000_000)
    players = parser.parse_args().players
    if players < 10_000:
        parser.error("--players must be at least 10000")
    # These only speed up the filling; commits are still synced.
    filling = {
        "wal_level": "minimal",
        "max_wal_senders": "0",
        "max_wal_size": "8GB",
        "maintenance_work_mem": "512MB",
    }
    with tempfile.TemporaryDirectory() as folder, LocalPostgres(Path(folder), filling) as postgres:
        url, place, credentials = postgres.new_database(), Place("accounts"), Credentials()
        print(f"Making {players:,} players...", file=sys.stderr)
        asyncio.run(fill(url, players))
        nats = LocalNats(Path(folder), credentials.nats)
        variables = shared_variables([place], nats.url, credentials)
        accounts = ServiceProcess(
            "accounts", place, Path(folder) / "accounts.log", variables | {"TAHEET_DATABASE_URL": url}
        )
        with ExitStack() as running:
            for child in (nats, accounts):
                child.start()
                running.callback(child.stop)
                child.wait_ready()
            return 0 if asyncio.run(measure(place.address, credentials, players)) else 1


if __name__ == "__main__":
    sys.exit(main())
