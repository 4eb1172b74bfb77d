"""Failovers, the URLs that providers print, and PgBouncer."""

import asyncio
import os
import pwd
import shutil
import socket
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import sqlalchemy as sa
from tests.support.authority import Authority
from tests.support.relay import relay_to
from tests.support.waiting import eventually

from taheet_economy.service import DEFINITION as ECONOMY
from taheet_launcher import debian
from taheet_launcher.child import Child
from taheet_launcher.ports import LOOPBACK, free_port
from taheet_launcher.postgres import LocalPostgres, run_sql
from taheet_launcher.probes import wait_until
from taheet_platform import migrations
from taheet_platform.database import Database, UnusableDatabase, is_outage


@asynccontextmanager
async def opened(url, **options):
    database = Database(url, "economy", **options)
    try:
        yield database
    finally:
        await database.close()


async def value(database, query):
    async with database.read() as connection:
        return await connection.scalar(sa.text(query))


async def fill_pool(database, size):
    async with AsyncExitStack() as stack:
        for _ in range(size):
            await stack.enter_async_context(database.read())


def at(url, *hosts):
    parts = urlsplit(url)
    places = ",".join(f"{LOOPBACK}:{host}" if isinstance(host, int) else host for host in hosts)
    return parts._replace(netloc=f"{parts.netloc.rpartition('@')[0]}@{places}").geturl()


@pytest.mark.parametrize("silent_at", ["statement", "commit"])
async def test_one_silent_connection_condemns_the_pool_so_the_next_try_works(postgres_url, silent_at):
    async with (
        relay_to(urlsplit(postgres_url).port) as relay,
        opened(at(postgres_url, relay.port), pool_size=3, statement_seconds=2) as database,
    ):
        await fill_pool(database, 3)
        with pytest.raises(TimeoutError) as caught:
            async with database.write() as connection:
                if silent_at == "commit":
                    await connection.execute(sa.text("SELECT 1"))
                relay.go_silent()
                if silent_at == "statement":
                    await connection.execute(sa.text("SELECT 1"))
        assert is_outage(caught.value)
        assert await asyncio.gather(*(value(database, "SELECT 7") for _ in range(3))) == [7, 7, 7]


async def test_connections_to_a_demoted_primary_are_all_given_up(postgres_url):
    async with opened(postgres_url, pool_size=3) as database:
        async with AsyncExitStack() as stack:
            for _ in range(3):
                connection = await stack.enter_async_context(database.autocommit())
                await connection.execute(sa.text("SET default_transaction_read_only = on"))
        with pytest.raises(sa.exc.DBAPIError, match="read-only") as caught:
            async with database.write() as connection:
                await connection.execute(sa.text("CREATE TABLE public.t (n int)"))
        assert is_outage(caught.value)
        assert [await value(database, "SHOW transaction_read_only") for _ in range(3)] == ["off"] * 3


async def test_a_silent_first_host_does_not_keep_a_caller_from_the_second(postgres_url):
    with socket.create_server((LOOPBACK, 0)) as silent:
        url = at(postgres_url, silent.getsockname()[1], urlsplit(postgres_url).port)
        async with opened(f"{url}?connect_timeout=600") as database, asyncio.timeout(30):
            assert await value(database, "SELECT 7") == 7


async def test_of_several_hosts_one_that_is_read_only_is_not_taken(postgres_url):
    port, read_only = urlsplit(postgres_url).port, "options=-c%20default_transaction_read_only%3Don"
    async with opened(f"{at(postgres_url, port, port)}?{read_only}") as database:
        with pytest.raises(ConnectionError, match="target_session_attrs"):
            await database.ping()


async def test_both_ends_give_up_a_silent_connection_unless_the_url_says_otherwise(postgres_url):
    async with opened(postgres_url) as database, database.read() as connection:
        raw = (await connection.get_raw_connection()).driver_connection._transport.get_extra_info("socket")
        assert raw.getsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT) == 5000
        assert raw.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE) == 3
        assert await connection.scalar(sa.text("SHOW tcp_user_timeout")) == "20000"


@pytest.mark.slow
async def test_a_commit_that_is_given_up_stays_hidden_until_the_standby_has_it(tmp_path):
    # Only the writer's sessions wait, for a standby that never comes.
    with LocalPostgres(tmp_path, {"synchronous_commit": "local"}) as server:
        url = server.new_database()
        run_sql(url, "CREATE TABLE public.t (n int)")
        run_sql(url, "ALTER SYSTEM SET synchronous_standby_names = 'absent'")
        run_sql(url, "SELECT pg_reload_conf()")
        waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
        async with (
            opened(url) as reader,
            opened(f"{url}?options=-c%20synchronous_commit%3Don", statement_seconds=1) as writer,
        ):

            async def insert(how):
                async with how() as connection:
                    await connection.execute(sa.text("INSERT INTO public.t VALUES (1)"))

            async def rows_are(count):
                return await value(reader, "SELECT count(*) FROM public.t") == count

            async def all_wait():
                return await value(reader, waiting) == 4

            await eventually(lambda: value(reader, "SHOW synchronous_standby_names"), "the setting")
            # No commit waits until the checkpointer has read the setting, which it does before it works.
            await asyncio.to_thread(run_sql, url, "CHECKPOINT")
            ways = [writer.write, writer.autocommit]
            cancelled, timed_out = ([asyncio.create_task(insert(how)) for how in ways] for _ in range(2))
            await eventually(all_wait, "the commits to wait", 10)
            for task in cancelled:
                task.cancel()
            await asyncio.gather(*cancelled, *timed_out, return_exceptions=True)
            await asyncio.sleep(1.5)  # Past the server's own limit on a statement.
            assert await rows_are(0)
            await asyncio.to_thread(run_sql, url, "ALTER SYSTEM RESET synchronous_standby_names")
            await value(reader, "SELECT pg_reload_conf()")
            await eventually(lambda: rows_are(4), "the commits to end")


async def test_libpqs_usual_options_take_effect(postgres_url):
    options = (
        "channel_binding=prefer&connect_timeout=10&keepalives=1&keepalives_idle=33&keepalives_interval=7"
        "&keepalives_count=4&tcp_user_timeout=9000&gssencmode=disable&client_encoding=UTF8&sslmode=prefer"
        "&application_name=studio&options=-c%20lock_timeout%3D1234"
    )
    url = f" {postgres_url.replace('postgresql://', 'postgres://')}?{options}\n"
    async with opened(url) as database, database.read() as connection:
        shown = [
            await connection.scalar(sa.text(f"SHOW {name}"))
            for name in ("lock_timeout", "application_name", "search_path")
        ]
        assert shown == ["1234ms", "studio taheet_economy", "taheet_economy"]
        raw = (await connection.get_raw_connection()).driver_connection._transport.get_extra_info("socket")
        names = socket.TCP_KEEPIDLE, socket.TCP_KEEPINTVL, socket.TCP_KEEPCNT, socket.TCP_USER_TIMEOUT
        assert [raw.getsockopt(socket.IPPROTO_TCP, name) for name in names] == [33, 7, 4, 9000]
        assert raw.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)


@pytest.mark.parametrize(
    ("rest", "named"),
    [
        ("s3cret@db/x?pgbouncer=true", "'pgbouncer'"),
        ("s3cret@db/x?sslmod=require", "'sslmod'"),
        ("s3cret@db/x?gssencmode=require", "gssencmode"),
        ("s3cret@db/x?connect_timeout=soon", "connect_timeout"),
        ("s3cret@db/x?channel_binding=require&sslmode=disable", "channel_binding"),
        ("s3cret@db/x?sslrootcert=system&sslmode=require", "sslrootcert=system"),
        ("s3cret@x@db/x", "percent-encode"),
        ("x/s3cret@db/x", "percent-encode"),
        ("x?s3cret@db/x", "percent-encode"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name_and_without_the_password(rest, named):
    with pytest.raises(UnusableDatabase, match=named) as caught:
        Database(f"postgresql://user:{rest}", "economy")
    assert "s3cret" not in str(caught.value)


@contextmanager
def folder_of_nobody():
    """The servers refuse to run as root, and another user cannot reach the tests' own folders."""
    with tempfile.TemporaryDirectory(prefix="taheet-test-") as name:

        def hand_over():
            for path in (Path(name), *Path(name).rglob("*")) if os.geteuid() == 0 else ():
                os.chown(path, pwd.getpwnam("nobody").pw_uid, -1)

        yield Path(name), hand_over


@pytest.mark.slow
async def test_the_systems_authorities_vouch_for_the_server(tmp_path, monkeypatch):
    with folder_of_nobody() as (folder, hand_over):
        authority, stranger = Authority(folder), Authority(folder, "stranger")
        certificate, key = authority.issue("localhost")
        key.chmod(0o600)
        hand_over()
        settings = {"ssl": "on", "ssl_cert_file": str(certificate), "ssl_key_file": str(key)}
        with LocalPostgres(tmp_path, settings) as server:
            for options in ("sslrootcert=system", "sslmode=require&channel_binding=require"):
                url = f"{at(server.url, f'localhost:{server.port}')}?{options}"
                monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
                async with opened(url) as database:
                    assert await value(database, "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
                monkeypatch.setenv("SSL_CERT_FILE", str(stranger.file))
                async with opened(url) as database:
                    with pytest.raises(UnusableDatabase, match="certificate is not trusted"):
                        await database.ping()


@contextmanager
def pgbouncer(url, mode, log):
    program, environment = shutil.which("pgbouncer"), dict(os.environ)
    if program is None:
        root = debian.unpack(["pgbouncer"], with_dependencies=True)
        program = root / "usr/sbin/pgbouncer"
        environment["LD_LIBRARY_PATH"] = os.pathsep.join(map(str, root.glob("usr/lib/*-linux-*")))
    server, port = urlsplit(url), free_port()
    with folder_of_nobody() as (folder, hand_over):
        (folder / "users").write_text(f'"{server.username}" "{server.password}"\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={server.hostname} port={server.port}\n"
            f"[pgbouncer]\nlisten_addr = {LOOPBACK}\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = {folder / 'users'}\npool_mode = {mode}\n"
        )
        hand_over()
        as_nobody = ["--user=nobody"] if os.geteuid() == 0 else []
        child = Child(
            "pgbouncer", [program, *as_nobody, folder / "pgbouncer.ini"], log, environment=environment
        )
        child.start()
        try:
            wait_until(lambda: "process up" in log.read_text(), "PgBouncer to start")
            yield at(url, port)
        finally:
            child.kill()


@pytest.mark.slow
async def test_pgbouncer_in_session_mode_works_with_its_default_settings(postgres_url, tmp_path):
    with pgbouncer(postgres_url, "session", tmp_path / "log") as url:
        async with opened(url) as database:
            await migrations.prepare(database, ECONOMY.migrations, apply=True, wait_seconds=0)
            counts = await asyncio.gather(
                *(value(database, "SELECT count(*) FROM wallets") for _ in range(9))
            )
            assert counts == [0] * 9
            assert await value(database, "SHOW idle_in_transaction_session_timeout") == "10s"
    run_sql(postgres_url, "SELECT * FROM taheet_economy.wallets")


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["transaction", "statement"])
async def test_pgbouncer_in_another_mode_is_refused_at_once(postgres_url, tmp_path, mode):
    with pgbouncer(postgres_url, mode, tmp_path / "log") as url:
        async with opened(url) as database:
            with pytest.raises(UnusableDatabase, match="use pool_mode=session"):
                await migrations.prepare(database, ECONOMY.migrations, apply=True, wait_seconds=600)
