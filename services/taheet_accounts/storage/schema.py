"""The accounts database.

Release 0.1.0 may write to it at any time. It leaves the newer columns and tables as they are, so code that
reads them must cope with values that are missing or stale.
"""

import sqlalchemy as sa

from taheet_platform.database import SERIAL

METADATA = sa.MetaData()

# Work that release 0.1.0 leaves undone. A query must repeat these very words to use their indexes.
UNKEYED = sa.text("username IS NOT NULL AND spelling_key IS NULL")
UNERASED = sa.text("deleted AND NOT erased")
# Names that the search does not know yet, whichever release wrote them.
UNINDEXED = sa.text("indexed_name <> display_name AND NOT load_test")
OPEN = sa.text("outcome IS NULL")


def _partial_index(name: str, column: str, where: sa.TextClause, *, unique: bool = False) -> sa.Index:
    return sa.Index(name, column, unique=unique, sqlite_where=where, postgresql_where=where)


def _owner(*, nullable: bool = False) -> sa.Column[str]:
    """Erasure deletes a player's rows from the tables in `OWNED`."""
    return sa.Column("player_id", sa.Text, sa.ForeignKey("players.player_id"), nullable=nullable)


# A deleted player keeps a row with no names, so that old matches can show the id as deleted.
PLAYERS = sa.Table(
    "players",
    METADATA,
    sa.Column("player_id", sa.Text, primary_key=True),
    sa.Column("display_name", sa.Text, nullable=False),
    sa.Column("created_at_ms", sa.BigInteger, nullable=False),
    sa.Column("load_test", sa.Boolean, nullable=False),
    sa.Column("username", sa.Text),
    sa.Column("username_key", sa.Text),
    sa.Column("password_hash", sa.Text),
    sa.Column("banned", sa.Boolean, nullable=False),
    sa.Column("deleted", sa.Boolean, nullable=False),
    sa.Column("generation", sa.BigInteger, nullable=False),
    sa.Column("revoked_at_ms", sa.BigInteger),
    # Not unique: two accounts from release 0.1.0 may be spellings of one name.
    sa.Column("spelling_key", sa.Text),
    sa.Column("clean_password_hash", sa.Text),
    sa.Column("email", sa.Text),
    sa.Column("email_key", sa.Text),
    sa.Column("pending_email", sa.Text),
    sa.Column("language", sa.Text),
    sa.Column("linked", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("erased", sa.Boolean, nullable=False, server_default=sa.false()),
    # The display name that `name_parts` holds, and the key that those parts were cut from.
    sa.Column("indexed_name", sa.Text, nullable=False, server_default=""),
    sa.Column("indexed_key", sa.Text, nullable=False, server_default=""),
    sa.Column("erasure_action_id", sa.Text),
    _partial_index("players_unindexed", "created_at_ms", UNINDEXED),
    _partial_index("players_by_spelling", "spelling_key", sa.text("spelling_key IS NOT NULL")),
    _partial_index("players_by_email", "email_key", sa.text("email_key IS NOT NULL"), unique=True),
    _partial_index("players_unkeyed", "player_id", UNKEYED),
    _partial_index("players_unerased", "player_id", UNERASED),
    sa.Index("players_by_username", "username_key", unique=True),
    sa.Index("players_by_revocation", "revoked_at_ms"),
)

# One for each refresh token, of which only a hash is kept. A device has several if its sign-in was retried.
SESSIONS = sa.Table(
    "sessions",
    METADATA,
    sa.Column("token_hash", sa.Text, primary_key=True),
    _owner(),
    sa.Column("used_at_ms", sa.BigInteger, nullable=False),
    sa.Column("session_id", sa.Text),
    sa.Column("device_name", sa.Text),
    sa.Column("signed_in_at_ms", sa.BigInteger),
    sa.Index("sessions_by_player", "player_id"),
    sa.Index("sessions_by_use", "used_at_ms"),
)

# By a hash of the username, whether or not anyone has it: people type passwords into that box too.
PASSWORD_ATTEMPTS = sa.Table(
    "password_attempts",
    METADATA,
    sa.Column("username_hash", sa.Text, primary_key=True),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("resets_at_ms", sa.BigInteger, nullable=False),
    sa.Index("password_attempts_by_reset", "resets_at_ms"),
)

# The key with the highest number signs. The others have lost their private half.
SIGNING_KEYS = sa.Table(
    "signing_keys",
    METADATA,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("key_id", sa.Text, nullable=False),
    sa.Column("public_key", sa.LargeBinary, nullable=False),
    sa.Column("private_key", sa.LargeBinary),
    sa.Column("accepted_until_ms", sa.BigInteger),
    # In the place of `private_key`, when the installation has a secret to encrypt it with.
    sa.Column("encrypted_key", sa.LargeBinary),
)

BAN_RECORDS = sa.Table(
    "ban_records",
    METADATA,
    sa.Column("id", SERIAL, primary_key=True),
    sa.Column("player_id", sa.Text, sa.ForeignKey("players.player_id"), nullable=False),
    sa.Column("banned", sa.Boolean, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("operator_address", sa.Text, nullable=False),
    sa.Column("recorded_at_ms", sa.BigInteger, nullable=False),
    sa.Column("action_id", sa.Text),
    sa.Index("ban_records_by_player", "player_id", "id"),
)

# Bans, unbans and deletions, numbered in the order of the commits. The head is one row, with the last number.
CHANGES = sa.Table(
    "changes",
    METADATA,
    sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("payload", sa.LargeBinary, nullable=False),
)
CHANGES_HEAD = sa.Table(
    "changes_head", METADATA, sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False)
)

# Every other fact, in the same numbering. Release 0.1.0 would read one in `changes` as a lifted ban.
OTHER_CHANGES = sa.Table(
    "other_changes",
    METADATA,
    sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("payload", sa.LargeBinary, nullable=False),
)

# Devices that were signed out, for as long as an access token of theirs could still be good.
REVOKED_SESSIONS = sa.Table(
    "revoked_sessions",
    METADATA,
    sa.Column("session_id", sa.Text, primary_key=True),
    _owner(),
    sa.Column("expires_at_ms", sa.BigInteger, nullable=False),
    sa.Index("revoked_sessions_by_expiry", "expires_at_ms"),
    sa.Index("revoked_sessions_by_player", "player_id"),
)

# Calls that used up their own credential, so that each can be answered again.
RECEIPTS = sa.Table(
    "receipts",
    METADATA,
    sa.Column("call_hash", sa.Text, primary_key=True),
    _owner(),
    sa.Column("generation", sa.BigInteger, nullable=False),
    sa.Column("session_id", sa.Text, nullable=False),
    sa.Column("expires_at_ms", sa.BigInteger, nullable=False),
    sa.Index("receipts_by_expiry", "expires_at_ms"),
    sa.Index("receipts_by_player", "player_id"),
)

# Unused codes.
RECOVERY_CODES = sa.Table(
    "recovery_codes",
    METADATA,
    sa.Column("code_hash", sa.Text, primary_key=True),
    _owner(),
    sa.Index("recovery_codes_by_player", "player_id"),
)

# Mail to send. A reset has no player, because whether its address has one is found out only later.
MAIL_QUEUE = sa.Table(
    "mail_queue",
    METADATA,
    sa.Column("mail_id", sa.Text, primary_key=True),
    _owner(nullable=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("address", sa.Text, nullable=False),
    sa.Column("language", sa.Text, nullable=False),
    sa.Column("queued_at_ms", sa.BigInteger, nullable=False),
    sa.Column("due_at_ms", sa.BigInteger, nullable=False),
    sa.Index("mail_queue_by_age", "queued_at_ms"),
    sa.Index("mail_queue_by_due", "due_at_ms"),
    sa.Index("mail_queue_by_player", "player_id"),
)

# Links that were mailed. Each is void once the password that it was made under has changed.
MAIL_LINKS = sa.Table(
    "mail_links",
    METADATA,
    sa.Column("token_hash", sa.Text, primary_key=True),
    _owner(),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("address", sa.Text, nullable=False),
    sa.Column("password_mark", sa.Text, nullable=False),
    sa.Column("expires_at_ms", sa.BigInteger, nullable=False),
    sa.Index("mail_links_by_expiry", "expires_at_ms"),
    sa.Index("mail_links_by_player", "player_id"),
)

# How much mail was asked for, by a hash of the mailbox or of the player.
MAIL_COUNTS = sa.Table(
    "mail_counts",
    METADATA,
    sa.Column("key_hash", sa.Text, primary_key=True),
    sa.Column("mails", sa.Integer, nullable=False),
    sa.Column("resets_at_ms", sa.BigInteger, nullable=False),
    sa.Index("mail_counts_by_reset", "resets_at_ms"),
)

# Accounts at OpenID Connect providers. The label is only ever shown, never matched.
IDENTITIES = sa.Table(
    "identities",
    METADATA,
    sa.Column("issuer", sa.Text, primary_key=True),
    sa.Column("subject", sa.Text, primary_key=True),
    _owner(),
    sa.Column("provider_id", sa.Text, nullable=False),
    sa.Column("label", sa.Text, nullable=False),
    sa.Column("linked_at_ms", sa.BigInteger, nullable=False),
    sa.Index("identities_by_player", "player_id", "provider_id", unique=True),
)

# Browsers that are away at a provider. One that is to link has the caller's player, generation and session.
PROVIDER_VISITS = sa.Table(
    "provider_visits",
    METADATA,
    sa.Column("secret_hash", sa.Text, primary_key=True),
    _owner(nullable=True),
    sa.Column("generation", sa.BigInteger, nullable=False),
    sa.Column("session_id", sa.Text, nullable=False),
    sa.Column("provider_id", sa.Text, nullable=False),
    sa.Column("display_name", sa.Text, nullable=False),
    sa.Column("expires_at_ms", sa.BigInteger, nullable=False),
    sa.Index("provider_visits_by_expiry", "expires_at_ms"),
    sa.Index("provider_visits_by_player", "player_id"),
)

# A ban holds only while its `ban_record_id` is the player's last record: release 0.1.0 writes just those.
SANCTIONS = sa.Table(
    "sanctions",
    METADATA,
    sa.Column("number", SERIAL, primary_key=True),
    sa.Column("sanction_id", sa.Text, nullable=False),
    _owner(),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("ground", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("former_name", sa.Text, nullable=False),
    sa.Column("given_at_ms", sa.BigInteger, nullable=False),
    sa.Column("given_by", sa.Text, nullable=False),
    sa.Column("action_id", sa.Text, nullable=False),
    sa.Column("until_ms", sa.BigInteger, nullable=False),
    sa.Column("acknowledged", sa.Boolean, nullable=False),
    sa.Column("ban_record_id", sa.BigInteger),
    sa.Column("lifted_at_ms", sa.BigInteger),
    sa.Column("lifted_by", sa.Text),
    sa.Column("lift_action_id", sa.Text),
    # `until_ms`, until the end has been carried out.
    sa.Column("due_at_ms", sa.BigInteger),
    sa.Index("sanctions_by_id", "sanction_id", unique=True),
    sa.Index("sanctions_by_player", "player_id", "number"),
    _partial_index("sanctions_by_due", "due_at_ms", sa.text("due_at_ms IS NOT NULL")),
)

# Keyed hashes of the address and the identities of an account that was deleted while banned.
BAN_HASHES = sa.Table(
    "ban_hashes",
    METADATA,
    sa.Column("keyed_hash", sa.Text, primary_key=True),
    sa.Column("player_id", sa.Text, sa.ForeignKey("players.player_id"), primary_key=True),
    sa.Index("ban_hashes_by_player", "player_id"),
)
# One row.
BAN_HASH_KEY = sa.Table(
    "ban_hash_key",
    METADATA,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("key", sa.Text, nullable=False),
)

# `text` is always the reported player's own, so it goes with their account.
REPORTS = sa.Table(
    "reports",
    METADATA,
    sa.Column("number", SERIAL, primary_key=True),
    _owner(),
    sa.Column("reporter_id", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("ground", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("claimed_text", sa.Text, nullable=False),
    sa.Column("comment", sa.Text, nullable=False),
    sa.Column("room_id", sa.Text, nullable=False),
    sa.Column("lounge_id", sa.Text, nullable=False),
    sa.Column("reporter_present", sa.Boolean, nullable=False),
    sa.Column("reported_at_ms", sa.BigInteger, nullable=False),
    sa.Column("outcome", sa.Text),
    sa.Column("resolved_by", sa.Text),
    sa.Column("resolved_at_ms", sa.BigInteger),
    sa.Column("action_id", sa.Text),
    sa.Index("reports_by_player", "player_id", "number"),
    sa.Index("reports_by_reporter", "reporter_id", "number"),
    _partial_index("reports_open", "number", OPEN),
)

# Each player's open reports, summed up under the lock of the player's row.
REPORT_GROUPS = sa.Table(
    "report_groups",
    METADATA,
    sa.Column("player_id", sa.Text, sa.ForeignKey("players.player_id"), primary_key=True),
    sa.Column("reports", sa.Integer, nullable=False),
    # Negative, so that one ascending index gives the order of the work.
    sa.Column("minus_reporters", sa.Integer, nullable=False),
    sa.Column("first_number", sa.BigInteger, nullable=False),
    sa.Column("first_at_ms", sa.BigInteger, nullable=False),
    sa.Column("last_number", sa.BigInteger, nullable=False),
    sa.Index("report_groups_by_urgency", "minus_reporters", "first_number"),
)

# Blocks and mutes. A row has at least one of them.
AVOIDANCES = sa.Table(
    "avoidances",
    METADATA,
    sa.Column("player_id", sa.Text, sa.ForeignKey("players.player_id"), primary_key=True),
    sa.Column("other_id", sa.Text, primary_key=True),
    sa.Column("blocked", sa.Boolean, nullable=False),
    sa.Column("muted", sa.Boolean, nullable=False),
    sa.Column("since_ms", sa.BigInteger, nullable=False),
    sa.Index("avoidances_by_other", "other_id"),
)

# The last few, so that a change of name does not outrun a report.
FORMER_NAMES = sa.Table(
    "former_names",
    METADATA,
    sa.Column("number", SERIAL, primary_key=True),
    _owner(),
    sa.Column("display_name", sa.Text, nullable=False),
    sa.Column("until_ms", sa.BigInteger, nullable=False),
    sa.Index("former_names_by_player", "player_id", "number"),
)

# Every ending of each display name, in the order of their bytes.
NAME_PARTS = sa.Table(
    "name_parts",
    METADATA,
    sa.Column("part", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), primary_key=True),
    sa.Column("player_id", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), primary_key=True),
    sqlite_with_rowid=False,
)

# How many reports and exports a player has asked for.
CALL_COUNTS = sa.Table(
    "call_counts",
    METADATA,
    sa.Column("key_hash", sa.Text, primary_key=True),
    sa.Column("calls", sa.Integer, nullable=False),
    sa.Column("resets_at_ms", sa.BigInteger, nullable=False),
    sa.Index("call_counts_by_reset", "resets_at_ms"),
)

FILTER_WORDS = sa.Table(
    "filter_words",
    METADATA,
    sa.Column("word_key", sa.Text, primary_key=True),
    sa.Column("word", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("anywhere", sa.Boolean, nullable=False),
    sa.Column("action_id", sa.Text),
)
# One row, which rises with each change of the words. It is absent until the starting list is in.
FILTER_VERSION = sa.Table(
    "filter_version",
    METADATA,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("version", sa.BigInteger, nullable=False),
)

# Days are UTC, counted from 1970.
ACTIVE_DAYS = sa.Table(
    "active_days",
    METADATA,
    sa.Column("player_id", sa.Text, sa.ForeignKey("players.player_id"), primary_key=True),
    sa.Column("first_day", sa.Integer, nullable=False),
    sa.Column("last_day", sa.Integer, nullable=False),
)
PLAYER_TOTALS = sa.Table(
    "player_totals",
    METADATA,
    sa.Column("day", sa.Integer, primary_key=True, autoincrement=False),
    *(
        sa.Column(name, sa.BigInteger, nullable=False)
        for name in ("daily", "monthly", "made", "back_1", "back_7", "back_30")
    ),
)

#: What goes with a deleted account.
OWNED = (
    SESSIONS,
    REVOKED_SESSIONS,
    RECEIPTS,
    RECOVERY_CODES,
    MAIL_QUEUE,
    MAIL_LINKS,
    IDENTITIES,
    PROVIDER_VISITS,
    REPORTS,
    REPORT_GROUPS,
    AVOIDANCES,
    FORMER_NAMES,
    ACTIVE_DAYS,
)
#: The times after which rows are of no more use.
EXPIRIES = (
    PASSWORD_ATTEMPTS.c.resets_at_ms,
    MAIL_COUNTS.c.resets_at_ms,
    CALL_COUNTS.c.resets_at_ms,
    *(table.c.expires_at_ms for table in (REVOKED_SESSIONS, RECEIPTS, MAIL_LINKS, PROVIDER_VISITS)),
)
