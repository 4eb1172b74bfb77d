"""The ledger against itself. The database does the sums, and only rows that are wrong come back."""

from sqlalchemy import and_, func, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_audit.reading import rows
from taheet_audit.report import Check, Report
from taheet_economy.ledger import SYSTEM_ACCOUNTS, Cause
from taheet_economy.schema import entries, escrows, fees, grants, pools, wallets

ROOM_CAUSES = (Cause.HOLD, Cause.SETTLEMENT, Cause.REFUND)
_GAIN = entries.c.available_change + entries.c.held_change
_OF_A_PLAYER = entries.c.account.not_in(SYSTEM_ACCOUNTS)


async def check_ledger(economy: AsyncConnection, report: Report) -> None:
    await _check_sums(economy, report)
    await _check_balances(economy, report)
    await _check_histories(economy, report)
    await _check_causes(economy, report)


async def _check_sums(economy: AsyncConnection, report: Report) -> None:
    if total := await economy.scalar(select(func.sum(_GAIN))):
        report.find(Check.LEDGER_SUM, "ledger", f"all entries sum to {total}, not to 0")
    transfers = select(entries.c.cause_id, entries.c.cause, func.sum(_GAIN).label("total"))
    unbalanced = transfers.group_by(entries.c.cause_id, entries.c.cause).having(func.sum(_GAIN) != 0)
    async for row in rows(economy, unbalanced):
        report.find(Check.LEDGER_SUM, row.cause_id, f"its {row.cause} sums to {row.total}, not to 0")


async def _check_balances(economy: AsyncConnection, report: Report) -> None:
    sums = (
        select(
            entries.c.account,
            func.sum(entries.c.available_change).label("available"),
            func.sum(entries.c.held_change).label("held"),
            func.count().label("entries"),
        )
        .group_by(entries.c.account)
        .subquery()
    )
    names = "available", "held", "entries"
    stored, summed = [wallets.c[name] for name in names], [func.coalesce(sums.c[name], 0) for name in names]
    differing = (
        select(wallets.c.player_id, *stored, *summed)
        .outerjoin(sums, sums.c.account == wallets.c.player_id)
        .where(or_(*(one != other for one, other in zip(stored, summed, strict=True))))
    )
    async for player_id, *values in rows(economy, differing):
        detail = "the wallet has {} available, {} held and {} entries, but its entries give {}, {} and {}"
        report.find(Check.BALANCE, player_id, detail.format(*values))

    has_wallet = select(wallets).where(wallets.c.player_id == entries.c.account).exists()
    async for row in rows(economy, select(entries.c.account).where(_OF_A_PLAYER, ~has_wallet).distinct()):
        report.find(Check.BALANCE, row.account, "the account has entries but no wallet")
    async for row in rows(economy, select(wallets).where(wallets.c.closed, wallets.c.available != 0)):
        report.find(Check.BALANCE, row.player_id, f"the wallet is closed but has {row.available} coins")


async def _check_histories(economy: AsyncConnection, report: Report) -> None:
    available, held = (
        func.sum(change).over(partition_by=entries.c.account, order_by=entries.c.number)
        for change in (entries.c.available_change, entries.c.held_change)
    )
    running = (
        select(entries, available.label("so_far"), held.label("held_so_far")).where(_OF_A_PLAYER).subquery()
    )
    wrong = or_(
        running.c.available != running.c.so_far,
        running.c.held != running.c.held_so_far,
        running.c.available < 0,
        running.c.held < 0,
    )
    first_wrong = (
        select(running.c.account, func.min(running.c.number)).where(wrong).group_by(running.c.account)
    )
    async for account, number in rows(economy, first_wrong):
        report.find(Check.BALANCE, account, f"entry {number} leaves a balance that is below 0 or not its sum")


async def _check_causes(economy: AsyncConnection, report: Report) -> None:
    transfers = select(entries.c.cause_id, entries.c.cause).distinct()
    async for row in rows(economy, transfers.where(entries.c.cause.not_in(tuple(Cause)))):
        report.find(Check.LEDGER_SUM, row.cause_id, f"coins moved for the unknown cause {row.cause}")

    keys = escrows.c.room_id, fees.c.fee_id, pools.c.tournament_id
    has_escrow = or_(*(select(key).where(key == entries.c.cause_id).exists() for key in keys))
    async for row in rows(economy, transfers.where(entries.c.cause.in_(ROOM_CAUSES), ~has_escrow)):
        report.find(Check.HOLD, row.cause_id, f"the ledger has a {row.cause} for a room with no escrow")

    paid_as_recorded = and_(
        entries.c.cause_id == grants.c.grant_id,
        entries.c.cause == Cause.GRANT,
        entries.c.account == grants.c.player_id,
        entries.c.available_change == grants.c.coins,
    )
    async for row in rows(economy, select(grants).where(~select(entries).where(paid_as_recorded).exists())):
        report.find(Check.GRANT, row.grant_id, "the grant was not paid as it was recorded")
    recorded = select(grants).where(grants.c.grant_id == entries.c.cause_id).exists()
    async for row in rows(economy, transfers.where(entries.c.cause == Cause.GRANT, ~recorded)):
        report.find(Check.GRANT, row.cause_id, "coins were granted with no recorded reason")
