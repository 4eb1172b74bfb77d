"""The formats of rooms and workers, and an index of each player's matches by kind."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# Release 0.1.0 voids a room that it cannot read, and asks nobody before it claims a partition. So the
# database itself refuses it a lease while such a room is open. `RoomStore.open` keeps the other half.
_NEWER_ROOM_IS_OPEN = "EXISTS (SELECT 1 FROM rooms WHERE state = 'open' AND format > 1)"
_WHY = "rooms are open that this release cannot read, so this worker gets no lease"
_GUARD_SQLITE = f"""
    CREATE TRIGGER protect_new_rooms BEFORE INSERT ON workers
    WHEN NEW.format IS NULL AND {_NEWER_ROOM_IS_OPEN}
    BEGIN SELECT RAISE(ABORT, '{_WHY}'); END
"""
# The lock waits for rooms that are being opened, and makes later ones wait until they can see this worker.
_CHECK_POSTGRES = f"""
    CREATE FUNCTION protect_new_rooms() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
    BEGIN
        IF NOT {_NEWER_ROOM_IS_OPEN} THEN LOCK TABLE rooms IN SHARE MODE; END IF;
        IF {_NEWER_ROOM_IS_OPEN} THEN RAISE EXCEPTION '{_WHY}'; END IF;
        RETURN NEW;
    END $$
"""
_GUARD_POSTGRES = """
    CREATE TRIGGER protect_new_rooms BEFORE INSERT ON workers
    FOR EACH ROW WHEN (NEW.format IS NULL) EXECUTE FUNCTION protect_new_rooms()
"""


def upgrade() -> None:
    # In the order in which a commit locks these tables, so that the two cannot deadlock.
    op.add_column("workers", sa.Column("format", sa.Integer))
    op.add_column("rooms", sa.Column("format", sa.Integer, nullable=False, server_default="1"))
    columns = ["player_id", "kind", "finished_at_ms", "room_id"]
    op.create_index("player_matches_by_kind", "player_matches", columns, if_not_exists=True)
    postgres = op.get_bind().dialect.name == "postgresql"
    for statement in (_CHECK_POSTGRES, _GUARD_POSTGRES) if postgres else (_GUARD_SQLITE,):
        op.execute(statement)
