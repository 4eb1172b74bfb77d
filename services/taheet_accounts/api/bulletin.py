"""The handlers of AnnouncementService, BulletinInternalService and BulletinOperatorService."""

from dataclasses import asdict, dataclass

from taheet_accounts.operators.bulletin import Announcement, Bulletin
from taheet_platform import paging
from taheet_platform.ids import checked_id
from taheet_proto.accounts.v1 import announcements_pb2 as public_pb
from taheet_proto.accounts.v1 import bulletin_pb2 as pb
from taheet_proto.api.v1.caller_pb2 import Caller


@dataclass(frozen=True)
class BulletinHandlers:
    bulletin: Bulletin

    async def get_announcements(
        self, request: public_pb.GetAnnouncementsRequest, caller: Caller
    ) -> public_pb.GetAnnouncementsResponse:
        showing, version = await self.bulletin.current()
        return public_pb.GetAnnouncementsResponse(
            announcements=map(_message, showing), minimum_client_version=version
        )

    async def get_bulletin(self, request: pb.GetBulletinRequest, caller: Caller) -> pb.GetBulletinResponse:
        showing, version = await self.bulletin.current()
        return pb.GetBulletinResponse(announcements=map(_message, showing), minimum_client_version=version)

    async def list_announcements(
        self, request: pb.ListAnnouncementsRequest, caller: Caller
    ) -> pb.ListAnnouncementsResponse:
        size = paging.page_size(request.page_size)
        found = await self.bulletin.announcements(
            paging.read_page_token(request.page_token, int, str), size + 1
        )
        response = pb.ListAnnouncementsResponse(announcements=map(_message, found[:size]))
        if len(found) > size:
            last = found[size - 1]
            response.next_page_token = paging.page_token(last.ends_at_ms, last.announcement_id)
        return response

    async def put_announcement(
        self, request: pb.PutAnnouncementRequest, caller: Caller
    ) -> pb.PutAnnouncementResponse:
        sent = request.announcement
        announcement_id = checked_id("announcement_id", sent.announcement_id)
        typed = Announcement(announcement_id, sent.arabic, sent.english, sent.starts_at_ms, sent.ends_at_ms)
        return pb.PutAnnouncementResponse(
            announcement=_message(await self.bulletin.put(typed, caller.action_id))
        )

    async def remove_announcement(
        self, request: pb.RemoveAnnouncementRequest, caller: Caller
    ) -> pb.RemoveAnnouncementResponse:
        found = await self.bulletin.remove(checked_id("announcement_id", request.announcement_id))
        return pb.RemoveAnnouncementResponse(found=found)

    async def get_minimum_client_version(
        self, request: pb.GetMinimumClientVersionRequest, caller: Caller
    ) -> pb.GetMinimumClientVersionResponse:
        return pb.GetMinimumClientVersionResponse(version=await self.bulletin.minimum_version())

    async def set_minimum_client_version(
        self, request: pb.SetMinimumClientVersionRequest, caller: Caller
    ) -> pb.SetMinimumClientVersionResponse:
        version = await self.bulletin.set_minimum_version(request.version, caller.action_id)
        return pb.SetMinimumClientVersionResponse(version=version)


def _message(announcement: Announcement) -> public_pb.Announcement:
    return public_pb.Announcement(**asdict(announcement))
