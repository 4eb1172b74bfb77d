"""What a transaction must know of players who may take a place, read in one round trip."""

from collections.abc import Collection

import sqlalchemy as sa

from taheet_matchmaking.seating.places import READ_PLACES, Place, Places
from taheet_matchmaking.seating.renames import NewNames
from taheet_matchmaking.storage.schema import LAPSES, NEW_NAMES
from taheet_matchmaking.storage.transaction import Transaction
from taheet_platform.statements import among_keys


def _as_places(table: sa.Table, value: sa.ColumnElement[str] | sa.Null) -> sa.Select[*tuple[object, ...]]:
    source = sa.literal_column(f"'{table.name}'", sa.Text)
    columns = (table.c.player_id, value, sa.null(), sa.null(), sa.null(), source)
    return sa.select(*columns).where(among_keys(table.c.player_id))


_READ = sa.union_all(
    READ_PLACES.add_columns(sa.literal_column("'places'")),
    _as_places(NEW_NAMES, NEW_NAMES.c.name),
    _as_places(LAPSES, sa.null()),
)


async def read_entrants(transaction: Transaction, player_ids: Collection[str]) -> None:
    if not player_ids:
        return
    places = transaction.part(Places)
    for player_id, *values, table in await transaction.connection.execute(_READ, {"keys": player_ids}):
        if table == NEW_NAMES.name:
            transaction.part(NewNames).known[player_id] = values[0]
        elif table == LAPSES.name:
            places.lapsed.add(player_id)
        else:
            places.known[player_id] = Place(*values)
