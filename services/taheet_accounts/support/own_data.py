"""Accounts' own share of an export. It leaves out secrets, operators' names, and who reported the player."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from taheet_accounts.moderation.avoidance import Avoidances
from taheet_accounts.moderation.reports import Reports
from taheet_accounts.players import renames
from taheet_accounts.players.player_codes import code_of
from taheet_accounts.players.sessions import DAY_MS, Sessions
from taheet_accounts.storage import players
from taheet_accounts.storage.schema import ACTIVE_DAYS, BAN_RECORDS, IDENTITIES, SANCTIONS
from taheet_accounts.storage.store import Store
from taheet_accounts.support.exports import Page
from taheet_platform.paging import read_cursor

REPORTS_A_PAGE = 200

_ACCOUNT = "player_id display_name username email pending_email language created_at_ms banned deleted"
_SANCTION = "kind ground reason former_name given_at_ms until_ms acknowledged lifted_at_ms"
_REPORT = "player_id kind ground comment room_id lounge_id reported_at_ms"


@dataclass(frozen=True)
class OwnData:
    store: Store
    sessions: Sessions
    avoidances: Avoidances
    reports: Reports

    async def page(self, player_id: str, token: str) -> Page:
        sections = {} if token else await self._all_but_reports(player_id)
        made = await self.reports.made_by(player_id, read_cursor(token), REPORTS_A_PAGE)
        sections["reports_made"] = _records(made, _REPORT)
        return Page(
            [
                (name, [json.dumps(each, ensure_ascii=False) for each in rows])
                for name, rows in sections.items()
            ],
            str(made[-1].number) if len(made) == REPORTS_A_PAGE else "",
        )

    async def _all_but_reports(self, player_id: str) -> dict[str, list[dict[str, Any]]]:
        avoided = await self.avoidances.of(player_id)
        async with self.store.database.read() as connection:
            identities, sanctions, bans, days = [
                (await connection.execute(table.select().filter_by(player_id=player_id))).all()
                for table in (IDENTITIES, SANCTIONS, BAN_RECORDS, ACTIVE_DAYS)
            ]
            (account,) = _records([await players.existing(connection, player_id)], _ACCOUNT)
            devices = await self.sessions.devices_of(connection, player_id)
            former = await renames.former_names(connection, player_id)
        return {
            "account": [account | {"player_code": code_of(player_id)}],
            "former_names": [{"display_name": name, "until_ms": until_ms} for name, until_ms in former],
            "devices": _records(devices.values(), "name signed_in_at_ms used_at_ms"),
            "identities": _records(identities, "provider_id issuer subject label linked_at_ms"),
            "active_days": [
                {"first_ms": row.first_day * DAY_MS, "last_ms": row.last_day * DAY_MS} for row in days
            ],
            "blocked_and_muted": _records(avoided, "other_id blocked muted since_ms"),
            "sanctions": _records(sanctions, _SANCTION),
            "bans_and_unbans": _records(bans, "banned recorded_at_ms"),
        }


def _records(rows: Iterable[Any], fields: str) -> list[dict[str, Any]]:
    return [{name: getattr(row, name) for name in fields.split()} for row in rows]
