"""The audit's counts, its grace period and its command."""

import asyncio
import json
from functools import partial

import pytest
from tests.audit.world import LOUNGE, RANKED, RUNNING, empty_world
from tests.economy.results import ALI, BADR, BOT, numbered
from typer.testing import CliRunner

from taheet_audit import audit as auditing
from taheet_audit import reading, stores
from taheet_audit.audit import audit
from taheet_cli.audit import app
from taheet_launcher import data_folder
from taheet_launcher.ports import free_port
from taheet_match.kinds import RoomKind
from taheet_platform.clock import now_ms
from taheet_table.storage.retention import Retention
from taheet_table.storage.totals import DAY_MS, MatchTotals


@pytest.fixture
def url_of(tmp_path, database_url):
    return partial(
        data_folder.database_url, tmp_path, shared=None if database_url.startswith("sqlite") else database_url
    )


async def command(*arguments):
    return await asyncio.to_thread(CliRunner().invoke, app, list(map(str, arguments)))


async def test_sound_stores_are_counted_and_left_as_they_were_and_damage_fails_the_command(
    url_of, tmp_path, monkeypatch
):
    monkeypatch.setattr(reading, "PAGE", 3)
    where = (
        ("--data", tmp_path) if url_of("table").startswith("sqlite") else ("--database-url", url_of("table"))
    )
    async with empty_world(url_of) as world:
        await world.fill()
        before = [list(tables.values()) for _, tables in await world.save()]
        sound = await command(*where, "--json")
        assert [list(tables.values()) for _, tables in await world.save()] == before
        await world.run_sql("economy", "INSERT INTO escrows (room_id, state) VALUES ('\x1b[2J', 'settled')")
        damaged = await command(*where)

    assert sound.exit_code == 0
    assert (
        json.loads(sound.stdout).items()
        >= {
            "ok": True,
            "findings": [],
            "in_flight": 0,
            "real_matches": 4,
            "settled_matches": 4,
            "ranked_matches": 2,
            "rated_matches": 2,
            "practice_matches": 1,
            "voided_matches": 1,
            "open_rooms": 1,
        }.items()
    )
    assert damaged.exit_code == 1
    assert damaged.stdout.endswith(
        "settlement \\x1b[2J: it is settled, but the table has no such match\n1 finding.\n"
    )


async def test_unfinished_work_is_in_flight_until_the_grace_period_is_over(url_of):
    async with empty_world(url_of, age_ms=600_000) as world:
        await world.end(await world.open(RANKED, RoomKind.RANKED, [ALI, BOT], 10))
        await world.hold(RUNNING, RoomKind.RANKED, [BADR, BOT], 10)
    patient, strict = await audit(url_of, grace_seconds=3600), await audit(url_of, grace_seconds=300)
    assert (patient.ok, patient.in_flight, patient.real_matches, patient.settled_matches) == (True, 3, 1, 0)
    assert (strict.in_flight, strict.finding_counts) == (0, {"settlement": 1, "rating": 1, "hold": 1})


async def test_matches_that_end_at_every_step_of_an_audit_are_no_findings(url_of, monkeypatch):
    async with empty_world(url_of, age_ms=0) as world:
        rooms = [await world.open(numbered(0), RoomKind.RANKED, [ALI, BADR], 10)]

        def after_a_match(step):
            async def interrupted(*arguments):
                rooms.append(await world.open(numbered(len(rooms)), RoomKind.RANKED, [ALI, BADR], 10))
                await world.deliver(await world.end(rooms[-2]))
                return await step(*arguments)

            return interrupted

        monkeypatch.setattr(stores, "is_current", after_a_match(stores.is_current))
        for name in ("check_ledger", "check_ratings", "check_stakes", "check_escrows_without_a_room"):
            monkeypatch.setattr(auditing, name, after_a_match(getattr(auditing, name)))
        report = await audit(url_of, grace_seconds=3600)
    assert report.findings == []
    assert len(rooms) >= 8
    assert (report.settled_matches, report.rated_matches, report.real_matches) == (1, 2, 3)


async def test_a_store_that_cannot_be_read_is_named_and_is_not_a_finding(tmp_path, postgres_url):
    async def cause(*arguments):
        result = await command(*arguments, "--json")
        assert (result.exit_code, result.stdout) == (2, "")
        return result.stderr

    assert "there is no economy database at" in await cause("--data", tmp_path)
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "economy.db").write_text("not a database" * 100)
    assert "economy database cannot be read" in await cause("--data", tmp_path)
    assert "economy database is empty" in await cause("--database-url", postgres_url)
    assert "postgresql://" in await cause("--database-url", "mysql://localhost/taheet")
    away = await cause("--database-url", f"postgresql://me:secret@127.0.0.1:{free_port()}/taheet")
    assert "cannot be read" in away and "secret" not in away


async def test_the_audit_passes_after_old_matches_are_removed_and_still_checks_what_they_left(url_of):
    async with empty_world(url_of, age_ms=40 * DAY_MS) as world:
        await world.fill()
        table = world.databases["table"]
        await MatchTotals(table).count_more(now_ms())
        await Retention(table).set_days(30, "an action")
        assert await Retention(table).remove_some(now_ms()) == 6
        report = await audit(url_of)
        assert (report.findings, report.settled_matches, report.rated_matches) == ([], 4, 2)
        await world.run_sql(
            "table", f"UPDATE rooms SET removed_outcome = 'voided' WHERE room_id = '{LOUNGE}'"
        )
        await world.run_sql("ranking", f"UPDATE players SET stages = stages + 1 WHERE player_id = '{ALI}'")
        await world.run_sql(
            "economy",
            "UPDATE entries SET available_change = available_change + 1"
            f" WHERE cause_id = '{RANKED}' AND cause = 'settlement' AND account = '{ALI}'",
        )
        found = {(finding.check, finding.subject) for finding in (await audit(url_of)).findings}
    assert found >= {
        ("settlement", LOUNGE),
        ("rating", LOUNGE),
        ("statistics", "stages"),
        ("settlement", RANKED),
    }
