"""What is to be pushed. It is stored with the change that causes it, once for each device that wants it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from urllib.parse import quote

from taheet_proto.social.v1 import inbox_pb2
from taheet_proto.social.v1 import push_pb2 as pb
from taheet_social.storage.schema import PUSHES, SUBSCRIPTIONS
from taheet_social.storage.store import Change, Store


class Kind(NamedTuple):
    switch: pb.PushKind.ValueType
    #: After this it is of no use, to us or to the push service.
    life_seconds: int


#: By their names in a push.
KINDS = {
    "friend_request": Kind(pb.PUSH_KIND_FRIENDS, 86_400),
    "friend_accepted": Kind(pb.PUSH_KIND_FRIENDS, 86_400),
    "lounge_invitation": Kind(pb.PUSH_KIND_INVITATIONS, 600),
    "duel_challenge": Kind(pb.PUSH_KIND_INVITATIONS, 600),
    "tournament_invitation": Kind(pb.PUSH_KIND_INVITATIONS, 3600),
    "tournament_starting": Kind(pb.PUSH_KIND_TOURNAMENTS, 900),
    "tournament_cancelled": Kind(pb.PUSH_KIND_TOURNAMENTS, 86_400),
    "tournament_result": Kind(pb.PUSH_KIND_TOURNAMENTS, 86_400),
    "match_starting": Kind(pb.PUSH_KIND_MATCHES, 120),
    "turn": Kind(pb.PUSH_KIND_TURNS, 40),
}


class Push(NamedTuple):
    kind: str
    url: str
    tag: str
    at_ms: int
    notification_id: str = ""


def room_push(kind: str, room_id: str, at_ms: int, notification_id: str = "") -> Push:
    return Push(kind, f"/room/{room_id}", f"room-{room_id}", at_ms, notification_id)


def push_for(notification: inbox_pb2.Notification) -> Push | None:
    """None for what waits in the inbox alone."""
    key, at_ms, tournament = notification.notification_id, notification.created_at_ms, notification.tournament
    if notification.kind == inbox_pb2.NOTIFICATION_KIND_TOURNAMENT_MATCH:
        return room_push("match_starting", tournament.room_id, at_ms, key)
    kind = inbox_pb2.NotificationKind.Name(notification.kind).removeprefix("NOTIFICATION_KIND_").lower()
    if kind not in KINDS:
        return None
    url = "/friends"
    if notification.HasField("lounge"):
        url = f"/lounge/{_in_link(notification.lounge.code)}"
    elif notification.HasField("tournament"):
        url = f"/tournament/{_in_link(tournament.code or tournament.tournament_id)}"
    return Push(kind, url, key, at_ms, key)


def _in_link(code: str) -> str:
    return quote(code.replace(" ", ""), safe="")


class PushQueue:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._put = store.upsert(PUSHES)
        #: Called after a commit that has added some.
        self.wake: Callable[[], None] = lambda: None

    async def add(self, change: Change, pushes: Sequence[tuple[str, Push]]) -> None:
        """For locked players."""
        player_ids = {player_id for player_id, _ in pushes if change.players[player_id].has_push}
        if not player_ids:
            return
        devices = await change.rows(SUBSCRIPTIONS.select().where(SUBSCRIPTIONS.c.player_id.in_(player_ids)))
        rows = {
            (device.endpoint_hash, push.tag): {
                "endpoint_hash": device.endpoint_hash,
                "tag": push.tag,
                "push_id": self._store.new_id(),
                "kind": push.kind,
                "url": push.url,
                "notification_id": push.notification_id,
                "created_at_ms": push.at_ms,
                "due_at_ms": change.now_ms,
                "expires_at_ms": push.at_ms + 1000 * KINDS[push.kind].life_seconds,
                "attempts": 0,
            }
            for player_id, push in pushes
            for device in devices
            if device.player_id == player_id and device.kinds >> KINDS[push.kind].switch & 1
        }
        if rows:
            await change.connection.execute(self._put, [*rows.values()])
            change.afterwards.append(self.wake)
