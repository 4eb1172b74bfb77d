"""The handlers of DeviceService."""

from dataclasses import dataclass

from taheet_accounts.api.messages import bearer, device
from taheet_accounts.players.sessions import Sessions
from taheet_platform.ids import checked_id
from taheet_proto.accounts.v1 import devices_pb2 as pb
from taheet_proto.api.v1.caller_pb2 import Caller


@dataclass(frozen=True)
class DeviceHandlers:
    sessions: Sessions

    async def list_devices(self, request: pb.ListDevicesRequest, caller: Caller) -> pb.ListDevicesResponse:
        devices = await self.sessions.devices(bearer(caller))
        return pb.ListDevicesResponse(devices=[device(each, caller.session_id) for each in devices])

    async def sign_out_device(
        self, request: pb.SignOutDeviceRequest, caller: Caller
    ) -> pb.SignOutDeviceResponse:
        await self.sessions.sign_out_device(bearer(caller), checked_id("device_id", request.device_id))
        return pb.SignOutDeviceResponse()
