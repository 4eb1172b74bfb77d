"""What concerns the player, whichever room they are in or none."""

from collections.abc import AsyncGenerator

from taheet_client.channel import Channel
from taheet_proto.gateway.v1 import player_events_pb2 as pb


class PlayerEvents:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def watch(self, *, background: bool = False) -> AsyncGenerator[pb.WatchPlayerEventsResponse, None]:
        """`me`, `wallet` and `status`, each whole: at first, after every change, and again after a break.

        `social` and `presence` come too. While it runs the player is online, and gets no pushes unless it
        is in the `background`. It resumes by itself, and raises `Refused` once the player is signed out.
        """
        return self._channel.follow(
            pb.WatchPlayerEventsRequest(background=background),
            pb.WatchPlayerEventsResponse,
            final=lambda _: False,
        )
