"""Matchmaking's tables, as the latest migration leaves them."""

import sqlalchemy as sa

METADATA = sa.MetaData()

# Where each player is. Its primary key is what keeps anyone out of two real rooms.
PLACES = sa.Table(
    "places",
    METADATA,
    sa.Column("player_id", sa.Text, primary_key=True),
    sa.Column("ticket_id", sa.Text),
    sa.Column("lounge_id", sa.Text),
    sa.Column("seen_at_ms", sa.BigInteger, nullable=False),
    sa.Column("tournament_id", sa.Text),
    sa.Index("places_by_lounge", "lounge_id"),
)

# The place that a player last lost without giving it up, until they take another.
LAPSES = sa.Table(
    "lapses",
    METADATA,
    sa.Column("player_id", sa.Text, primary_key=True),
    sa.Column("ticket_id", sa.Text),
    sa.Column("lounge_id", sa.Text),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("at_ms", sa.BigInteger, nullable=False),
    sa.Index("lapses_by_time", "at_ms"),
)

# Names that have changed so lately that a token may still carry the old one.
NEW_NAMES = sa.Table(
    "new_names",
    METADATA,
    sa.Column("player_id", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("changed_at_ms", sa.BigInteger, nullable=False),
    sa.Index("new_names_by_time", "changed_at_ms"),
)

TICKETS = sa.Table(
    "tickets",
    METADATA,
    sa.Column("ticket_id", sa.Text, primary_key=True),
    sa.Column("player_id", sa.Text, nullable=False),
    sa.Column("player_name", sa.Text, nullable=False),
    sa.Column("load_test", sa.Boolean, nullable=False),
    # A Queue as JSON.
    sa.Column("queue", sa.Text, nullable=False),
    sa.Column("rating", sa.Integer, nullable=False),
    sa.Column("may_meet_bots", sa.Boolean, nullable=False),
    sa.Column("created_at_ms", sa.BigInteger, nullable=False),
    sa.Column("traceparent", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("room_id", sa.Text),
    sa.Column("refusal", sa.Text),
    sa.Column("cancel_wanted", sa.Boolean, nullable=False),
    sa.Column("ended_at_ms", sa.BigInteger),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Index("tickets_by_state", "state", "created_at_ms"),
    sa.Index("tickets_by_player", "player_id"),
)

_TITLED = sa.text("title_by IS NOT NULL")

# A Lounge is read and changed whole, so it is one JSON document; the other columns are for finding it.
LOUNGES = sa.Table(
    "lounges",
    METADATA,
    sa.Column("lounge_id", sa.Text, primary_key=True),
    sa.Column("code", sa.Text),
    sa.Column("state", sa.Text, nullable=False),
    # "public", or "load_test" for the list that load tests see; null if it is in no list.
    sa.Column("list", sa.Text),
    sa.Column("room_id", sa.Text),
    sa.Column("created_at_ms", sa.BigInteger, nullable=False),
    sa.Column("changed_at_ms", sa.BigInteger, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
    # Who typed its title, which may outlast their seat.
    sa.Column("title_by", sa.Text),
    sa.Index("lounges_by_author", "title_by", postgresql_where=_TITLED, sqlite_where=_TITLED),
    sa.Index("lounges_by_code", "code", unique=True),
    sa.Index("lounges_by_list", "list", "created_at_ms", "lounge_id"),
    sa.Index("lounges_by_list_and_state", "list", "state", "created_at_ms", "lounge_id"),
    sa.Index("lounges_by_state", "state"),
    sa.Index("lounges_by_change", "state", "changed_at_ms", "lounge_id"),
)

# The codes that a Lounge had before its host removed someone.
FORMER_CODES = sa.Table(
    "former_codes",
    METADATA,
    sa.Column("code", sa.Text, primary_key=True),
    sa.Column("lounge_id", sa.Text, sa.ForeignKey(LOUNGES.c.lounge_id, ondelete="CASCADE"), nullable=False),
    sa.Index("former_codes_by_lounge", "lounge_id"),
)

# Who has finished a match in which Lounge. They have no place in it any more, but it may still name them.
PAST_PLAYERS = sa.Table(
    "past_players",
    METADATA,
    sa.Column("player_id", sa.Text, primary_key=True),
    sa.Column("lounge_id", sa.Text, sa.ForeignKey(LOUNGES.c.lounge_id, ondelete="CASCADE"), primary_key=True),
    sa.Column("finished_at_ms", sa.BigInteger, nullable=False),
    sa.Index("past_players_by_lounge", "lounge_id"),
)

# The last rematch that each player was offered. The Lounge says whether the offer stands.
INVITATIONS = sa.Table(
    "invitations",
    METADATA,
    sa.Column("player_id", sa.Text, primary_key=True),
    sa.Column("lounge_id", sa.Text, nullable=False),
    sa.Index("invitations_by_lounge", "lounge_id"),
)

# Real rooms, from the moment that their players are claimed until they are freed and any refund is made.
ROOMS = sa.Table(
    "rooms",
    METADATA,
    sa.Column("room_id", sa.Text, primary_key=True),
    sa.Column("step", sa.Text, nullable=False),
    sa.Column("created_at_ms", sa.BigInteger, nullable=False),
    sa.Column("check_at_ms", sa.BigInteger, nullable=False),
    # A Room as JSON.
    sa.Column("document", sa.Text, nullable=False),
    sa.Index("rooms_by_step", "step", "check_at_ms"),
)

# Every change that operators have made. The newest is in force.
LIVE_SETTINGS = sa.Table(
    "live_settings",
    METADATA,
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("action_id", sa.Text, nullable=False),
    # Choices as JSON.
    sa.Column("document", sa.Text, nullable=False),
)

# A histogram for each UTC day and queue.
QUEUE_WAITS = sa.Table(
    "queue_waits",
    METADATA,
    sa.Column("day", sa.Integer, primary_key=True),
    sa.Column("queue_id", sa.Text, primary_key=True),
    sa.Column("bucket", sa.Integer, primary_key=True),
    sa.Column("tickets", sa.BigInteger, nullable=False),
    sa.Column("waited_ms", sa.BigInteger, nullable=False),
)

# A tournament, an entry, a table and a schedule are each one JSON document; the rest is for finding it.
TOURNAMENTS = sa.Table(
    "tournaments",
    METADATA,
    sa.Column("tournament_id", sa.Text, primary_key=True),
    sa.Column("code", sa.Text),
    # Which of the players' lists it is in; null if it is private or cancelled.
    sa.Column("list", sa.Text),
    sa.Column("ended", sa.Boolean, nullable=False),
    sa.Column("starts_at_ms", sa.BigInteger, nullable=False),
    sa.Column("due_at_ms", sa.BigInteger),
    sa.Column("unsettled_since_ms", sa.BigInteger),
    sa.Column("host_id", sa.Text),
    # Until it ends. Being unique, it limits how many one player hosts.
    sa.Column("host_slot", sa.Text),
    sa.Column("action_id", sa.Text, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
    sa.Index("tournaments_by_code", "code", unique=True),
    sa.Index("tournaments_by_list", "list", "starts_at_ms", "tournament_id"),
    sa.Index("tournaments_by_start", "ended", "starts_at_ms", "tournament_id"),
    sa.Index("tournaments_due", "due_at_ms"),
    sa.Index("tournaments_unsettled", "unsettled_since_ms"),
    sa.Index("tournaments_by_host", "host_id"),
    sa.Index("tournaments_by_host_slot", "host_slot", unique=True),
)

_TROPHY = sa.text("trophy_at_ms IS NOT NULL")

ENTRIES = sa.Table(
    "tournament_entries",
    METADATA,
    sa.Column("tournament_id", sa.Text, primary_key=True),
    sa.Column("player_id", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("room_id", sa.Text),
    sa.Column("entered_at_ms", sa.BigInteger, nullable=False),
    sa.Column("trophy_at_ms", sa.BigInteger),
    sa.Column("document", sa.Text, nullable=False),
    sa.Index("entries_by_state", "tournament_id", "state"),
    sa.Index("entries_by_player", "player_id", "entered_at_ms", "tournament_id"),
    sa.Index(
        "trophies",
        "player_id",
        "trophy_at_ms",
        "tournament_id",
        postgresql_where=_TROPHY,
        sqlite_where=_TROPHY,
    ),
)

TOURNAMENT_TABLES = sa.Table(
    "tournament_tables",
    METADATA,
    sa.Column("tournament_id", sa.Text, primary_key=True),
    sa.Column("round", sa.Integer, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("room_id", sa.Text),
    sa.Column("document", sa.Text, nullable=False),
    sa.Index("tournament_tables_by_state", "tournament_id", "state"),
    sa.Index("tournament_tables_by_room", "room_id"),
)

SCHEDULES = sa.Table(
    "tournament_schedules",
    METADATA,
    sa.Column("schedule_id", sa.Text, primary_key=True),
    # Null once it is stopped.
    sa.Column("next_at_ms", sa.BigInteger),
    sa.Column("action_id", sa.Text, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
    sa.Index("schedules_due", "next_at_ms"),
)

# Entry fees that are to be given back, until economy has confirmed it.
FEE_REFUNDS = sa.Table(
    "fee_refunds",
    METADATA,
    sa.Column("fee_id", sa.Text, primary_key=True),
    sa.Column("tournament_id", sa.Text, nullable=False),
    sa.Column("player_id", sa.Text, nullable=False),
    sa.Column("since_ms", sa.BigInteger, nullable=False),
    sa.Index("fee_refunds_by_time", "since_ms"),
)

TOURNAMENT_NEWS = sa.Table(
    "tournament_news",
    METADATA,
    sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("at_ms", sa.BigInteger, nullable=False),
    sa.Column("payload", sa.LargeBinary, nullable=False),
    sa.Index("tournament_news_by_time", "at_ms"),
)
