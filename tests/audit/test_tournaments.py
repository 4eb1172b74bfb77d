"""A tournament that a real system played passes the audit, and each kind of damage to it is reported."""

import shutil
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from taheet_audit.audit import audit
from taheet_launcher.data_folder import database_url
from taheet_load.tournament.run import Plan, Run

pytestmark = [pytest.mark.slow, pytest.mark.long]

ONE_FEE = "WHERE fee_id = (SELECT min(fee_id) FROM fees)"
FIRST_TABLE = "WHERE round = 1 AND number = 1"


def changed(table, path, value, where=""):
    return f"UPDATE {table} SET document = json_set(document, '$.{path}', {value}) {where}"


def placed(place):
    return f"WHERE document ->> 'place' = {place}"


# The store, what is done to it, and the check and the words that must report it.
DAMAGE = [
    ("economy", "UPDATE pools SET held = 1", "fee", "counts 1 as held"),
    ("economy", "DELETE FROM pools", "fee", "belongs to no pool"),
    ("economy", f"UPDATE fees SET state = 'held' {ONE_FEE}", "fee", "it is held, but its pool is paid"),
    ("economy", f"UPDATE fees SET state = 'refunded' {ONE_FEE}", "fee", "whose fee is not held"),
    ("economy", "UPDATE pools SET awards = json_set(awards, '$[0][1]', 999)", "prize", "its prizes come to"),
    ("economy", "UPDATE pools SET state = 'open'", "prize", "finished, but its pool is open"),
    ("matchmaking", "DELETE FROM tournaments", "fee", "there is no such tournament"),
    ("matchmaking", f"DELETE FROM tournament_entries {placed(4)}", "fee", "did not take part"),
    ("matchmaking", changed("tournaments", "state", "'cancelled'"), "prize", "but its pool is paid"),
    ("matchmaking", changed("tournaments", "state", "'lost'"), "seat", "cannot be read"),
    (
        "matchmaking",
        changed("tournament_entries", "prize", 1, placed(1)),
        "prize",
        "not those of its standings",
    ),
    ("matchmaking", changed("tournament_entries", "place", 9, placed(1)), "prize", "a lower place"),
    ("matchmaking", changed("tournament_tables", "round", 1), "seat", "2 tables at once"),
    ("matchmaking", changed("tournament_tables", "through", "json('[]')"), "seat", "did not go through"),
    (
        "matchmaking",
        changed(
            "tournament_tables",
            "players[0]",
            "document ->> '$.players[3]', '$.players[3]', document ->> '$.players[0]'",
            FIRST_TABLE,
        ),
        "seat",
        "another result",
    ),
]


async def test_each_kind_of_damage_is_found(start_system, tmp_path):
    system = start_system(settings={"TAHEET_DAILY_TOURNAMENT": "off"})
    assert (await Run(Plan(system.url, 8, system.credentials.operator, think_ms=0)).run()).ok
    system.stop()
    sound = await audit(partial(database_url, system.data, shared=None))
    assert (sound.findings, sound.tournaments, sound.real_matches) == ([], 1, 3)

    for number, (service, statement, check, words) in enumerate(DAMAGE):
        url_of = partial(database_url, shutil.copytree(system.data, tmp_path / str(number)), shared=None)
        with closing(sqlite3.connect(url_of(service).removeprefix("sqlite:///"))) as store, store:
            assert store.execute(statement).rowcount, statement
        findings = (await audit(url_of, grace_seconds=0)).findings
        assert any(each.check == check and words in each.detail for each in findings), (statement, findings)
