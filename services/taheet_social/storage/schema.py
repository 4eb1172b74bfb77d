"""Social's tables, as the latest migration leaves them.

Every name begins with `social_`, as the tables may have to share a schema: see `taheet_platform.database`.
"""

import sqlalchemy as sa

METADATA = sa.MetaData()


def _key(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text, primary_key=True)


def _text(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text, nullable=False, server_default="")


def _number(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, nullable=False, server_default="0")


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


# A player's row is locked by whatever changes their lists, inbox or subscriptions, and holds their summary.
PLAYERS = sa.Table(
    "social_players",
    METADATA,
    _key("player_id"),
    _flag("deleted"),
    _flag("presence_hidden"),
    # They have had a friend or a subscription, so their connections are stored.
    _flag("tracked"),
    _flag("has_push"),
    _number("friends"),
    _number("requests_received"),
    _number("friends_version"),
    _number("unread"),
    _number("inbox_version"),
    # Ids, with spaces between.
    _text("read_announcements"),
    _number("request_day"),
    _number("requests_that_day"),
    # The last room whose start was pushed.
    _text("started_room_id"),
)

# Two rows for each friendship, each with one side's record.
FRIENDS = sa.Table(
    "social_friends",
    METADATA,
    _key("player_id"),
    _key("friend_id"),
    _number("since_ms"),
    _number("ahead"),
    _number("behind"),
    _number("level"),
    # This player's matches from before the friendship have been searched.
    _flag("past_counted"),
)

# The matches that are in a record. The lower id comes first.
SHARED_MATCHES = sa.Table(
    "social_shared_matches", METADATA, _key("first_id"), _key("second_id"), _key("room_id")
)

REQUESTS = sa.Table(
    "social_requests",
    METADATA,
    _key("sender_id"),
    _key("receiver_id"),
    _number("expires_at_ms"),
    # The receiver has blocked the sender, who alone sees it.
    _flag("hidden"),
    sa.Index("social_requests_by_receiver", "receiver_id", "hidden"),
    sa.Index("social_requests_by_expiry", "expires_at_ms"),
)

NOTIFICATIONS = sa.Table(
    "social_notifications",
    METADATA,
    _key("player_id"),
    _key("notification_id"),
    _number("kind"),
    _text("sender_id"),
    _number("created_at_ms"),
    _number("expires_at_ms"),
    _flag("read"),
    # It is no longer shown, and is kept so that it is not delivered again.
    _flag("withdrawn"),
    # A Notification, with no name in it.
    sa.Column("content", sa.LargeBinary, nullable=False),
    sa.Index("social_notifications_by_sender", "sender_id"),
    sa.Index("social_notifications_by_expiry", "expires_at_ms"),
)

# A gateway whose `expires_at_ms` is 0 is being forgotten.
GATEWAYS = sa.Table(
    "social_gateways", METADATA, _key("gateway_id"), _number("sequence"), _number("expires_at_ms")
)

CONNECTIONS = sa.Table(
    "social_connections",
    METADATA,
    _key("player_id"),
    _key("gateway_id"),
    _number("activity"),
    _flag("watchable"),
    _text("listed_lounge_id"),
    _flag("in_sight"),
    sa.Index("social_connections_by_gateway", "gateway_id"),
)

# By a hash of the endpoint, so a browser has one whoever signs in on it.
SUBSCRIPTIONS = sa.Table(
    "social_subscriptions",
    METADATA,
    _key("endpoint_hash"),
    _text("player_id"),
    _text("session_id"),
    _text("endpoint"),
    _text("p256dh"),
    _text("auth"),
    _text("language"),
    # A bit for each PushKind.
    _number("kinds"),
    _number("updated_at_ms"),
    # Its push service has asked for nothing to be sent before this.
    _number("paused_until_ms"),
    # Until then its player may be in a match.
    _number("listen_until_ms"),
    sa.Index("social_subscriptions_by_player", "player_id"),
    sa.Index("social_subscriptions_by_listening", "listen_until_ms"),
)

# What waits to be sent. A push takes the place of one with the same tag.
PUSHES = sa.Table(
    "social_pushes",
    METADATA,
    sa.Column(
        "endpoint_hash",
        sa.Text,
        sa.ForeignKey(SUBSCRIPTIONS.c.endpoint_hash, ondelete="CASCADE"),
        primary_key=True,
    ),
    _key("tag"),
    _text("push_id"),
    _text("kind"),
    _text("url"),
    _text("notification_id"),
    _number("created_at_ms"),
    _number("due_at_ms"),
    _number("expires_at_ms"),
    _number("attempts"),
    sa.Index("social_pushes_by_due", "due_at_ms"),
)

# One row: the VAPID key in PEM, unless the operators supply one.
PUSH_KEY = sa.Table("social_push_key", METADATA, _key("name"), _text("private_key"))

# Days are UTC, counted from 1970.
DAILY_COUNTS = sa.Table(
    "social_daily_counts",
    METADATA,
    sa.Column("day", sa.Integer, primary_key=True, autoincrement=False),
    _key("name"),
    _number("total"),
)
