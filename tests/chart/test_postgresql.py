"""roles.sql, backup.sh and restore.sh as on a managed PostgreSQL, where nobody is a superuser."""

import asyncio
import os
from contextlib import contextmanager
from subprocess import PIPE, Popen

import pytest
from tests.chart.programs import postgres_programs, run
from tests.chart.rendering import CHART
from tests.chart.stores import STORING, address

from taheet_audit.friends import check_friends
from taheet_audit.report import Report
from taheet_audit.stores import snapshot_of
from taheet_launcher.postgres import LocalPostgres, run_sql
from taheet_launcher.services import taheet_command
from taheet_social.service import DEFINITION as SOCIAL

pytestmark = pytest.mark.slow

PASSWORDS = {f"{role.upper()}_PASSWORD": f"{role}'s p@ss" for role in [*STORING, "auditor", "admin"]}
OWN_ROLE = {"SOCIAL_PASSWORD": "social's p@ss"}
NAMES = "ليلى\nOmar\n"


class Server:
    """Its clients are those of the chart's PostgreSQL image, whatever its own version."""

    def __init__(self, postgres):
        self.postgres = postgres
        self.url = f"postgresql://{address(postgres)}/taheet"
        self.programs = postgres_programs(17)
        run_sql(postgres.url, "CREATE ROLE taheet_admin LOGIN CREATEROLE CREATEDB PASSWORD 'admin''s p@ss'")

    def environment(self, role):
        login = {"PGUSER": f"taheet_{role}", "PGPASSWORD": (PASSWORDS | OWN_ROLE)[f"{role.upper()}_PASSWORD"]}
        path = f"{self.programs}{os.pathsep}{os.environ['PATH']}"
        return PASSWORDS | login | {"PATH": path, "DATABASE_URL": self.url, "PGCLIENTENCODING": "UTF8"}

    def sql(self, role, statement, **options):
        return run("psql", "-XAtqc", statement, self.url, environment=self.environment(role), **options)

    def empty(self):
        run_sql(self.postgres.url, "DROP DATABASE IF EXISTS taheet WITH (FORCE)")
        for role in [*STORING, "social", "auditor"]:
            run_sql(self.postgres.url, f"DROP ROLE IF EXISTS taheet_{role}")
        run_sql(self.postgres.url, "CREATE DATABASE taheet OWNER taheet_admin")
        run("psql", "-Xf", CHART / "files/roles.sql", self.url, environment=self.environment("admin"))

    def fill(self):
        for service in STORING:
            self.sql(
                service,
                "CREATE TABLE names (id serial PRIMARY KEY, name text);"
                "INSERT INTO names (name) VALUES ('ليلى'), ('Omar')",
            )

    def names(self):
        return {self.sql("auditor", f"SELECT name FROM taheet_{each}.names").stdout for each in STORING}

    def back_up(self, folder, keep=7, **options):
        command = ["bash", CHART / "files/backup.sh", folder, keep]
        return run(*command, environment=self.environment("auditor"), **options)

    def restore(self, file, check=False, **variables):
        environment = self.environment("auditor") | variables
        return run("bash", CHART / "files/restore.sh", file, environment=environment, check=check)

    @contextmanager
    def connected(self, role):
        options = {"env": self.environment(role), "stdin": PIPE, "stdout": PIPE, "text": True}
        with Popen(["psql", "-XAt", self.url], **options) as session:
            print("SELECT 1;", file=session.stdin, flush=True)
            assert session.stdout.readline() == "1\n"
            yield


@pytest.fixture(scope="module", params=[15, 17])
def running(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(postgres_programs(request.param)), prepend=os.pathsep)
        postgres = LocalPostgres(tmp_path_factory.mktemp("postgres"), {"fsync": "off"})
    with postgres:
        server = Server(postgres)
        server.empty()
        assert server.sql("admin", "SHOW server_version").stdout.startswith(f"{request.param}.")
        yield server


@pytest.fixture
def server(running):
    running.empty()
    running.fill()
    return running


def test_a_service_has_only_its_own_schema_and_the_auditor_only_reads(server):
    assert server.names() == {NAMES}
    for role, statement in [
        ("ranking", "SELECT * FROM taheet_accounts.names"),
        ("ranking", "CREATE TABLE public.mine ()"),
        ("auditor", "DELETE FROM taheet_economy.names"),
    ]:
        assert "permission denied" in server.sql(role, statement, check=False).stderr


def test_the_newest_dumps_are_kept_and_the_latest_is_restored_into_an_empty_database(server, tmp_path):
    for year in (2020, 2021):
        (tmp_path / f"taheet-{year}0101T000000Z.dump").write_text("older")
    name = server.back_up(tmp_path, keep=2).stdout.splitlines()[-1]
    kept = ["taheet-20210101T000000Z.dump", name]
    assert sorted(path.name for path in tmp_path.iterdir()) == kept

    server.empty()
    assert "holds no table" in server.back_up(tmp_path, keep=1, check=False).stderr
    assert sorted(path.name for path in tmp_path.glob("*.dump")) == kept

    assert server.restore(tmp_path / "latest", check=True).stdout == f"Restored {name}.\n"
    assert server.names() == {NAMES}
    assert server.sql("table", "INSERT INTO names (name) VALUES ('Nour') RETURNING id").stdout == "3\n"


def test_a_restore_drops_data_only_when_told_to_from_a_whole_dump_with_the_services_stopped(server, tmp_path):
    dump = tmp_path / server.back_up(tmp_path).stdout.splitlines()[-1]
    (tmp_path / "cut.dump").write_bytes(dump.read_bytes()[:-40])
    server.sql("accounts", "DELETE FROM names; CREATE TABLE added_later ()")

    assert "backup.restore.replace" in server.restore(dump).stderr
    assert "is damaged" in server.restore(tmp_path / "cut.dump", REPLACE="true").stderr
    assert dump.name in server.restore(tmp_path / "missing.dump", REPLACE="true").stderr
    with server.connected("ranking"):
        assert "still in use" in server.restore(dump, REPLACE="true", WAIT_SECONDS="0").stderr
    assert server.names() == {"", NAMES}

    server.restore(dump, check=True, REPLACE="true")
    assert server.names() == {NAMES}
    assert "does not exist" in server.sql("accounts", "SELECT * FROM added_later", check=False).stderr


async def audit_social(server):
    url = server.url.replace("//", "//taheet_auditor@")
    async with snapshot_of(SOCIAL, url, PASSWORDS["AUDITOR_PASSWORD"]) as social:
        await check_friends(social, report := Report(0, 0))
    assert report.ok


def start_social(server, role):
    """Migrates, and says in which schemas its tables are and how many players they hold."""
    url = server.url.replace("//", f"//taheet_{role}@")
    login = {"TAHEET_DATABASE_URL": url, "TAHEET_DATABASE_PASSWORD": server.environment(role)["PGPASSWORD"]}
    run(*taheet_command(), "migrate", "social", environment=login)
    asyncio.run(audit_social(server))
    schemas = server.sql("auditor", "SELECT DISTINCT schemaname FROM pg_tables WHERE tablename ~ '^social_'")
    (schema,) = schemas.stdout.split()
    return schema, int(server.sql("auditor", f"SELECT count(*) FROM {schema}.social_players").stdout)


@pytest.mark.long
@pytest.mark.parametrize("schema", ["taheet_ranking", "taheet_social"])
def test_social_needs_no_new_role_or_schema_is_restored_and_can_be_given_both(server, schema, tmp_path):
    if schema == "taheet_ranking":
        server.sql("admin", "DROP SCHEMA taheet_social")
    older = tmp_path / "older.dump"
    (tmp_path / server.back_up(tmp_path).stdout.splitlines()[-1]).rename(older)
    assert start_social(server, "ranking") == (schema, 0)
    server.sql("ranking", f"INSERT INTO {schema}.social_players (player_id) VALUES ('layla')")
    dump = tmp_path / server.back_up(tmp_path).stdout.splitlines()[-1]
    for file, players in ((older, 0), (dump, 1)):
        server.restore(file, check=True, REPLACE="true")
        assert start_social(server, "ranking") == (schema, players)

    script = CHART / "files/social-role.sql"
    run("psql", "-Xf", script, server.url, environment=server.environment("admin") | OWN_ROLE)
    assert start_social(server, "social") == ("taheet_social", 1)
    for role, table in (("ranking", "taheet_social.social_players"), ("social", "taheet_ranking.names")):
        assert "permission denied" in server.sql(role, f"SELECT * FROM {table}", check=False).stderr
    refusal = server.restore(dump, REPLACE="true", **OWN_ROLE).stderr
    assert ("on ranking's role" in refusal) == (schema == "taheet_ranking")
    assert start_social(server, "social") == ("taheet_social", 1)
