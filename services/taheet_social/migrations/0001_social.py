"""Friends, presence, the inbox and push."""

import sqlalchemy as sa
from alembic import op

from taheet_platform.event_tables import FEED_CURSORS, PARKED_EVENTS, table_of

revision = "0001"
down_revision = None


def _key(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text, primary_key=True)


def _text(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text, nullable=False, server_default="")


def _number(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, nullable=False, server_default="0")


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def upgrade() -> None:
    op.create_table(
        "social_players",
        _key("player_id"),
        _flag("deleted"),
        _flag("presence_hidden"),
        _flag("tracked"),
        _flag("has_push"),
        _number("friends"),
        _number("requests_received"),
        _number("friends_version"),
        _number("unread"),
        _number("inbox_version"),
        _text("read_announcements"),
        _number("request_day"),
        _number("requests_that_day"),
        _text("started_room_id"),
    )
    op.create_table(
        "social_friends",
        _key("player_id"),
        _key("friend_id"),
        _number("since_ms"),
        _number("ahead"),
        _number("behind"),
        _number("level"),
        _flag("past_counted"),
    )
    op.create_table("social_shared_matches", _key("first_id"), _key("second_id"), _key("room_id"))
    op.create_table(
        "social_requests",
        _key("sender_id"),
        _key("receiver_id"),
        _number("expires_at_ms"),
        _flag("hidden"),
        sa.Index("social_requests_by_receiver", "receiver_id", "hidden"),
        sa.Index("social_requests_by_expiry", "expires_at_ms"),
    )
    op.create_table(
        "social_notifications",
        _key("player_id"),
        _key("notification_id"),
        _number("kind"),
        _text("sender_id"),
        _number("created_at_ms"),
        _number("expires_at_ms"),
        _flag("read"),
        _flag("withdrawn"),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Index("social_notifications_by_sender", "sender_id"),
        sa.Index("social_notifications_by_expiry", "expires_at_ms"),
    )
    op.create_table("social_gateways", _key("gateway_id"), _number("sequence"), _number("expires_at_ms"))
    op.create_table(
        "social_connections",
        _key("player_id"),
        _key("gateway_id"),
        _number("activity"),
        _flag("watchable"),
        _text("listed_lounge_id"),
        _flag("in_sight"),
        sa.Index("social_connections_by_gateway", "gateway_id"),
    )
    op.create_table(
        "social_subscriptions",
        _key("endpoint_hash"),
        _text("player_id"),
        _text("session_id"),
        _text("endpoint"),
        _text("p256dh"),
        _text("auth"),
        _text("language"),
        _number("kinds"),
        _number("updated_at_ms"),
        _number("paused_until_ms"),
        _number("listen_until_ms"),
        sa.Index("social_subscriptions_by_player", "player_id"),
        sa.Index("social_subscriptions_by_listening", "listen_until_ms"),
    )
    op.create_table(
        "social_pushes",
        sa.Column(
            "endpoint_hash",
            sa.Text,
            sa.ForeignKey("social_subscriptions.endpoint_hash", ondelete="CASCADE"),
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
    op.create_table("social_push_key", _key("name"), _text("private_key"))
    op.create_table(
        "social_daily_counts",
        sa.Column("day", sa.Integer, primary_key=True, autoincrement=False),
        _key("name"),
        _number("total"),
    )
    for table in (PARKED_EVENTS, FEED_CURSORS):
        table_of("social", table).create(op.get_bind())
