"""What operators change must be in their log, and the log must be whole."""

from contextlib import AsyncExitStack
from functools import partial
from random import Random
from types import SimpleNamespace

import pytest
from tests.audit.world import empty_world
from tests.economy.results import ALI, BADR
from tests.economy.rig import migrated

from taheet_accounts.operators.log import DONE, ActionLog, Entry
from taheet_accounts.service import DEFINITION as ACCOUNTS
from taheet_accounts.storage.store import Store
from taheet_audit.audit import audit
from taheet_economy.ledger import Grant
from taheet_launcher import data_folder
from taheet_matchmaking.service import DEFINITION as MATCHMAKING
from taheet_social.service import DEFINITION as SOCIAL

pytestmark = pytest.mark.slow

# What is done, to which store, and the words that must report it.
DAMAGE = [
    (
        "economy",
        "UPDATE grants SET action_id = 'forged' WHERE coins > 0",
        "economy has it in grants.action_id",
    ),
    ("economy", "UPDATE grants SET action_id = NULL WHERE coins < 0", "no operator's action asked"),
    ("economy", "UPDATE grants SET action_id = 'take' WHERE coins > 0", "no operator's action asked"),
    ("economy", "DELETE FROM grants WHERE coins < 0", "the log has TakeBackCoins as done"),
    ("economy", "UPDATE bonus_override SET action_id = 'forged'", "bonus_override.action_id"),
    ("ranking", "UPDATE players SET off_board_action_id = 'forged'", "ranking has it in players.off_board"),
]


async def test_changes_that_the_log_lacks_and_changes_to_the_log_are_found(tmp_path, database_url):
    postgres = database_url.startswith("postgres")
    url_of = partial(data_folder.database_url, tmp_path, shared=database_url if postgres else None)

    async def findings():
        return " | ".join(each.detail for each in (await audit(url_of)).findings)

    async with AsyncExitStack() as stack:
        world = await stack.enter_async_context(empty_world(url_of))
        assert list((await audit(url_of)).unread) == ["matchmaking", "accounts", "social"]
        await stack.enter_async_context(migrated(MATCHMAKING, url_of("matchmaking")))
        await stack.enter_async_context(migrated(SOCIAL, url_of("social")))
        accounts = await stack.enter_async_context(migrated(ACCOUNTS, url_of("accounts")))
        clock = SimpleNamespace(now_ms=lambda: world.at_ms)
        log = ActionLog(Store(accounts, clock, Random(0), pytest.fail, pytest.fail, pytest.fail))
        for action_id, method, player_id, details in [
            ("grant", "GrantCoins", ALI, '{"grant_id": "0a", "coins": "50"}'),
            ("take", "TakeBackCoins", BADR, '{"take_id": "0b", "coins": "70"}'),
            ("bonus", "SetDailyBonus", "", "{}"),
            ("board", "SetOffBoard", ALI, "{}"),
        ]:
            await log.add(Entry(action_id, method=method, changes=True, player_id=player_id, details=details))
            await log.add(Entry(action_id, ends=True, outcome=DONE))
        await world.bank.grant(Grant("0a", ALI, 50, "a prize"), "", "grant")
        await world.bank.grant(Grant("0b", BADR, -70, "fed coins"), "", "take")
        await world.bank.bonus.override(300, "bonus")
        await world.keeper.take_off_board(ALI, "board")
        sound = await audit(url_of)
        assert (sound.findings, sound.unread, sound.operator_actions) == ([], {}, 4)

        saved = await world.save()
        for service, statement, words in DAMAGE:
            await world.run_sql(service, statement)
            assert words in await findings(), statement
            await world.restore(saved)

        triggers = ["append_only ON operator_log"] if postgres else ["on_update", "on_delete"]
        async with accounts.write() as connection:
            for trigger in triggers:
                await connection.exec_driver_sql(f"DROP TRIGGER operator_log_{trigger}")
            await connection.exec_driver_sql(
                "UPDATE operator_log SET operator_name = 'other' WHERE number = 1"
            )
            await connection.exec_driver_sql("DELETE FROM operator_log WHERE number = 6")
        assert [each[:7] for each in (await findings()).split(" | ")] == ["entry 1", "entry 7"]
