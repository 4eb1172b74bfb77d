"""Reporting, blocking and muting other players, and taking one's own data out."""

from collections.abc import AsyncGenerator
from typing import Literal

from taheet_client.channel import Channel
from taheet_proto.accounts.v1 import accounts_pb2
from taheet_proto.accounts.v1 import safety_pb2 as pb
from taheet_proto.matchmaking.v1.lounge_pb2 import Lounge

Ground = Literal["cheating", "offensive_name", "harassment", "impersonation", "stalling", "spam", "other"]


class Safety:
    """The other player is never told of any of this."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def report_player(
        self, player_id: str, ground: Ground = "other", *, room_id: str = "", comment: str = ""
    ) -> None:
        """Give `room_id` if it happened at a table, so that operators can see the replay."""
        request = pb.ReportRequest(
            kind=pb.REPORT_KIND_PLAYER,
            player_id=player_id,
            ground=accounts_pb2.Ground.Value(f"GROUND_{ground.upper()}"),
            room_id=room_id,
            comment=comment,
        )
        await self._channel.call(request, pb.ReportResponse)

    async def report_name(
        self, player_id: str, seen: str = "", *, room_id: str = "", comment: str = ""
    ) -> None:
        request = pb.ReportRequest(
            kind=pb.REPORT_KIND_NAME, player_id=player_id, seen_text=seen, room_id=room_id, comment=comment
        )
        await self._channel.call(request, pb.ReportResponse)

    async def report_title(self, lounge: Lounge, *, comment: str = "") -> None:
        request = pb.ReportRequest(
            kind=pb.REPORT_KIND_TITLE,
            lounge_id=lounge.lounge_id,
            lounge_code=lounge.code,
            seen_text=lounge.settings.name,
            comment=comment,
        )
        await self._channel.call(request, pb.ReportResponse)

    async def block(self, player_id: str, blocked: bool = True) -> None:
        """They cannot join the player's Lounge or send them table talk. It has no effect on Ranked."""
        await self._channel.call(
            pb.SetBlockedRequest(player_id=player_id, blocked=blocked), pb.SetBlockedResponse
        )

    async def mute(self, player_id: str, muted: bool = True) -> None:
        await self._channel.call(pb.SetMutedRequest(player_id=player_id, muted=muted), pb.SetMutedResponse)

    async def avoided(self) -> list[pb.AvoidedPlayer]:
        """Everyone who is blocked or muted, newest first."""
        return list((await self._channel.call(pb.ListAvoidedRequest(), pb.ListAvoidedResponse)).players)

    async def find(self, player_code: str) -> accounts_pb2.Player:
        request = pb.FindPlayerByCodeRequest(player_code=player_code)
        return (await self._channel.call(request, pb.FindPlayerByCodeResponse)).player

    async def acknowledge(self, sanction: accounts_pb2.Sanction) -> None:
        """Say that the player has read one of `accounts.details().sanctions`."""
        request = pb.AcknowledgeSanctionRequest(sanction_id=sanction.sanction_id)
        await self._channel.call(request, pb.AcknowledgeSanctionResponse)

    async def export(
        self, *, username: str = "", password: str = "", refresh_token: str = ""
    ) -> AsyncGenerator[pb.ExportFile, None]:
        """The player's data: one JSON file, or several if there is much.

        It works while banned. A client that could not sign in gives a username and password, or a token.
        """
        request = pb.ExportMyDataRequest(proof=self._proof(username, password, refresh_token))
        while True:
            file = (await self._channel.call(request, pb.ExportMyDataResponse, signed=False)).file
            yield file
            if not file.next_part_token:
                return
            request.part_token = file.next_part_token

    async def erase(self, *, username: str = "", password: str = "", refresh_token: str = "") -> None:
        """Delete the account for good, on the terms of `export`. A player who has a password must give it."""
        request = pb.EraseMyAccountRequest(proof=self._proof(username, password, refresh_token))
        await self._channel.call(request, pb.EraseMyAccountResponse, signed=False)
        if request.proof.refresh_token == self._channel.refresh_token:
            self._channel.forget()

    def _proof(self, username: str, password: str, refresh_token: str) -> pb.Proof:
        own = "" if username else self._channel.refresh_token
        return pb.Proof(username=username, password=password, refresh_token=refresh_token or own)
