"""The handlers of DeviceService."""

from dataclasses import dataclass

from taheet_accounts.api.messages import bearer
from taheet_accounts.players.sessions import Sessions
from taheet_platform.ids import checked_id
from taheet_proto.accounts.v1 import devices_pb2 as pb
from taheet_proto.api.v1.caller_pb2 import Caller


@dataclass(frozen=True)
class DeviceHandlers:
    sessions: Sessions

    async def list_devices(self, request: pb.ListDevicesRequest, caller: Caller) -> pb.ListDevicesResponse:
        response = pb.ListDevicesResponse()
        for device in await self.sessions.devices(bearer(caller)):
            response.devices.add(
                device_id=device.session_id,
                name=device.name,
                signed_in_at_ms=device.signed_in_at_ms,
                last_used_at_ms=device.used_at_ms,
                current=device.session_id == caller.session_id,
            )
        return response

    async def sign_out_device(
        self, request: pb.SignOutDeviceRequest, caller: Caller
    ) -> pb.SignOutDeviceResponse:
        await self.sessions.sign_out_device(bearer(caller), checked_id("device_id", request.device_id))
        return pb.SignOutDeviceResponse()
