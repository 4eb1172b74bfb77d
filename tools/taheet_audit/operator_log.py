"""The operators' log against itself, and against what operators have changed.

An action is logged before it is run, so the log's snapshot must be the last one taken.
"""

import json
from collections.abc import Mapping

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.operators.log import DONE, entry_of
from taheet_accounts.operators.tables import LOG
from taheet_audit.reading import pages, rows
from taheet_audit.report import Check, Report
from taheet_economy.schema import grants

#: The actions that move coins: the field that has the grant's id, and the sign of its coins.
_COIN_ACTIONS = {"GrantCoins": ("grant_id", 1), "TakeBackCoins": ("take_id", -1)}
_CHANGES = sa.select(LOG).where(LOG.c.changes, ~LOG.c.ends)


async def check_operator_log(stores: Mapping[str, AsyncConnection], report: Report) -> None:
    accounts, economy = stores["accounts"], stores["economy"]
    await _check_chain(accounts, report)
    for service, store in stores.items():
        for column in await store.run_sync(_action_columns):
            await _check_logged(accounts, store, service, column, report)
    await _check_coin_actions(accounts, economy, report)
    await _check_grants(accounts, economy, report)


async def _check_chain(accounts: AsyncConnection, report: Report) -> None:
    previous = ""
    async for row in rows(accounts, LOG.select().order_by(LOG.c.number)):
        if entry_of(row).hash_after(previous) != row.hash:
            detail = f"entry {row.number} was altered, or the one before it was taken out"
            report.find(Check.OPERATOR_LOG, row.action_id, detail)
        previous = row.hash
        report.operator_actions += not row.ends


def _action_columns(connection: sa.Connection) -> list[sa.ColumnClause[str]]:
    """Every service names an action in a column whose name ends in `action_id`."""
    return [
        sa.table(table, sa.column(column["name"])).c[0]
        for (_, table), columns in sa.inspect(connection).get_multi_columns().items()
        for column in columns
        if column["name"].endswith("action_id") and table != LOG.name
    ]


async def _check_logged(
    accounts: AsyncConnection,
    store: AsyncConnection,
    service: str,
    column: sa.ColumnClause[str],
    report: Report,
) -> None:
    async for page in pages(store, sa.select(column).where(column != "").distinct()):
        named = {action_id for (action_id,) in page}
        logged = await accounts.scalars(sa.select(LOG.c.action_id).where(LOG.c.action_id.in_(named)))
        for action_id in sorted(named.difference(logged)):
            report.find(Check.OPERATOR_LOG, action_id, f"{service} has it in {column}, but the log does not")


def _ordered(action: sa.Row[object]) -> tuple[str, str, int]:
    """The id, the player and the coins of the grant that an action asked for."""
    field, sign = _COIN_ACTIONS.get(action.method, ("", 0))
    try:
        details = json.loads(action.details)
        return details[field], action.player_id, sign * int(details["coins"])
    except (ValueError, LookupError, TypeError):
        return "", action.player_id, 0


async def _check_coin_actions(accounts: AsyncConnection, economy: AsyncConnection, report: Report) -> None:
    ending = LOG.alias()
    done = sa.exists().where(ending.c.action_id == LOG.c.action_id, ending.c.outcome == DONE)
    async for page in pages(accounts, _CHANGES.where(LOG.c.method.in_(_COIN_ACTIONS), done)):
        asked = grants.c.grant_id.in_([_ordered(action)[0] for action in page])
        found = await economy.execute(sa.select(*grants.c["grant_id", "player_id", "coins"]).where(asked))
        paid = set(map(tuple, found))
        for action in page:
            if _ordered(action) not in paid:
                detail = f"the log has {action.method} as done, but the ledger does not"
                report.unfinished(action.at_ms, Check.OPERATOR_LOG, action.action_id, detail)


async def _check_grants(accounts: AsyncConnection, economy: AsyncConnection, report: Report) -> None:
    # Release 0.1.0 logs no grant, and takes no coins back.
    attributed = sa.or_(
        grants.c.action_id.is_not(None), sa.and_(grants.c.coins < 0, grants.c.room_id.is_(None))
    )
    async for page in pages(economy, grants.select().where(attributed)):
        actions = await accounts.execute(_CHANGES.where(LOG.c.action_id.in_([row.action_id for row in page])))
        ordered = {action.action_id: _ordered(action) for action in actions}
        for row in page:
            if ordered.get(row.action_id) != (row.grant_id, row.player_id, row.coins):
                report.find(Check.GRANT, row.grant_id, "no operator's action asked for these coins")
