"""The handlers of InboxService and PushService."""

from dataclasses import dataclass

from taheet_platform.ids import checked_id
from taheet_platform.refusals import invalid
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.social.v1 import inbox_pb2 as pb
from taheet_proto.social.v1 import push_pb2
from taheet_social.inbox import Inbox
from taheet_social.push.subscriptions import Subscriptions
from taheet_social.push.tables import TableListener

MAX_MARKED = 200


@dataclass(frozen=True)
class InboxHandlers:
    inbox: Inbox

    async def list_notifications(
        self, request: pb.ListNotificationsRequest, caller: Caller
    ) -> pb.ListNotificationsResponse:
        return pb.ListNotificationsResponse(notifications=await self.inbox.of(caller.player_id))

    async def mark_read(self, request: pb.MarkReadRequest, caller: Caller) -> pb.MarkReadResponse:
        if len(request.notification_ids) > MAX_MARKED:
            raise invalid("notification_ids", f"must be at most {MAX_MARKED}")
        ids = [checked_id("notification_ids", each) for each in request.notification_ids]
        await self.inbox.mark_read(caller.player_id, ids)
        return pb.MarkReadResponse()


@dataclass(frozen=True)
class PushHandlers:
    subscriptions: Subscriptions
    listener: TableListener

    async def get_push_settings(
        self, request: push_pb2.GetPushSettingsRequest, caller: Caller
    ) -> push_pb2.GetPushSettingsResponse:
        return push_pb2.GetPushSettingsResponse(
            public_key=await self.subscriptions.public_key(), device=await self._device(caller)
        )

    async def set_push_subscription(
        self, request: push_pb2.SetPushSubscriptionRequest, caller: Caller
    ) -> push_pb2.SetPushSubscriptionResponse:
        await self.subscriptions.put(caller, request)
        await self.listener.saw([caller.player_id], new_device=True)
        return push_pb2.SetPushSubscriptionResponse(device=await self._device(caller))

    async def delete_push_subscription(
        self, request: push_pb2.DeletePushSubscriptionRequest, caller: Caller
    ) -> push_pb2.DeletePushSubscriptionResponse:
        await self.subscriptions.drop_device(caller.player_id, caller.session_id)
        return push_pb2.DeletePushSubscriptionResponse()

    async def _device(self, caller: Caller) -> push_pb2.PushDevice | None:
        devices = await self.subscriptions.of(caller.player_id)
        return next((each for each in devices if each.device_id == caller.session_id), None)
