"""Economy's tables as they are today. `migrations/` makes them."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()

# A query must say this word for word, with no parameters, for the index on it to be used.
OF_THE_SYSTEM = text("account IN ('treasury', 'house')")

wallets = Table(
    "wallets",
    metadata,
    Column("player_id", Text, primary_key=True),
    Column("available", BigInteger, nullable=False),
    Column("held", BigInteger, nullable=False),
    Column("entries", BigInteger, nullable=False),
    Column("bonus_day", Integer, nullable=False),
    Column("bonus_claim_id", Text, nullable=False),
    Column("winnings_day", Integer, nullable=False),
    Column("winnings", BigInteger, nullable=False),
    Column("closed", Boolean, nullable=False),
    CheckConstraint("available >= 0 AND held >= 0", name="wallets_not_overdrawn"),
)

# Rows are only ever added. The key lets no cause move an account's coins twice, whatever the code above does.
entries = Table(
    "entries",
    metadata,
    Column("cause_id", Text, primary_key=True),
    Column("cause", Text, primary_key=True),
    Column("account", Text, primary_key=True),
    Column("number", BigInteger, nullable=False),
    Column("available_change", BigInteger, nullable=False),
    Column("held_change", BigInteger, nullable=False),
    Column("available", BigInteger, nullable=False),
    Column("held", BigInteger, nullable=False),
    Column("created_at_ms", BigInteger, nullable=False),
    Index("entries_by_account", "account", "number"),
    Index(
        "system_entries_by_time", "created_at_ms", sqlite_where=OF_THE_SYSTEM, postgresql_where=OF_THE_SYSTEM
    ),
)

escrows = Table(
    "escrows",
    metadata,
    Column("room_id", Text, primary_key=True),
    Column("state", Text, nullable=False),
    # The terms; null for a room that was given up before anything was held.
    Column("kind", Text),
    Column("stake", BigInteger),
    Column("stages", Integer),
    Column("players", Text),
    Column("bots", Integer),
    Column("held_at_ms", BigInteger),
    Column("check_at_ms", BigInteger),
    Column("closed_at_ms", BigInteger),
    Index(
        "escrows_to_check",
        "check_at_ms",
        sqlite_where=text("check_at_ms IS NOT NULL"),
        postgresql_where=text("check_at_ms IS NOT NULL"),
    ),
)

OPEN_POOL = text("refund_at_ms IS NOT NULL")

# Apart from escrows, which every release asks the table about and would refund.
pools = Table(
    "pools",
    metadata,
    Column("tournament_id", Text, primary_key=True),
    Column("state", Text, nullable=False),
    Column("held", BigInteger, nullable=False),
    Column("refund_at_ms", BigInteger),
    Column("closed_at_ms", BigInteger),
    # A JSON list of each winner's id, prize and coins withheld.
    Column("awards", Text, nullable=False),
    Index("open_pools", "refund_at_ms", sqlite_where=OPEN_POOL, postgresql_where=OPEN_POOL),
)

# A fee changes only under its pool's lock.
fees = Table(
    "fees",
    metadata,
    Column("fee_id", Text, primary_key=True),
    Column("tournament_id", Text, nullable=False),
    Column("player_id", Text, nullable=False),
    Column("coins", BigInteger, nullable=False),
    Column("state", Text, nullable=False),
    Column("held_at_ms", BigInteger, nullable=False),
    Index("fees_by_tournament", "tournament_id", "state"),
)

# Coins taken back or withheld are grants of a negative amount, which release 0.1.0 can read and audit.
grants = Table(
    "grants",
    metadata,
    Column("grant_id", Text, primary_key=True),
    Column("player_id", Text, nullable=False),
    Column("coins", BigInteger, nullable=False),
    Column("reason", Text, nullable=False),
    Column("operator_address", Text, nullable=False),
    Column("created_at_ms", BigInteger, nullable=False),
    # The entry in the operators' log, if an operator ordered it.
    Column("action_id", Text),
    # The match or the tournament, if these are its winnings that were withheld.
    Column("room_id", Text),
)

# One row at most.
bonus_override = Table(
    "bonus_override",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("coins", BigInteger, nullable=False),
    Column("action_id", Text, nullable=False),
)

daily_totals = Table(
    "daily_totals",
    metadata,
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("created", BigInteger, nullable=False),
    Column("destroyed", BigInteger, nullable=False),
    Column("from_house", BigInteger, nullable=False),
)
