"""The player's notifications, and having them pushed to this device."""

from collections.abc import Iterable
from typing import Literal, get_args

from taheet_client.channel import Channel
from taheet_proto.social.v1 import inbox_pb2 as pb
from taheet_proto.social.v1 import push_pb2

PushKind = Literal["invitations", "matches", "tournaments", "turns", "friends"]


class Inbox:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def notifications(self) -> list[pb.Notification]:
        """Newest first."""
        reply = await self._channel.call(pb.ListNotificationsRequest(), pb.ListNotificationsResponse)
        return list(reply.notifications)

    async def mark_read(self, *notification_ids: str) -> None:
        await self._channel.call(pb.MarkReadRequest(notification_ids=notification_ids), pb.MarkReadResponse)

    async def push_settings(self) -> push_pb2.GetPushSettingsResponse:
        """The key to subscribe with, and this device's subscription."""
        return await self._channel.call(push_pb2.GetPushSettingsRequest(), push_pb2.GetPushSettingsResponse)

    async def subscribe(
        self,
        endpoint: str,
        p256dh: str,
        auth: str,
        *,
        language: str = "ar",
        kinds: Iterable[PushKind] = get_args(PushKind),
    ) -> push_pb2.PushDevice:
        request = push_pb2.SetPushSubscriptionRequest(
            endpoint=endpoint,
            p256dh=p256dh,
            auth=auth,
            language=language,
            kinds=[push_pb2.PushKind.Value(f"PUSH_KIND_{kind.upper()}") for kind in kinds],
        )
        return (await self._channel.call(request, push_pb2.SetPushSubscriptionResponse)).device

    async def unsubscribe(self) -> None:
        request = push_pb2.DeletePushSubscriptionRequest()
        await self._channel.call(request, push_pb2.DeletePushSubscriptionResponse)
