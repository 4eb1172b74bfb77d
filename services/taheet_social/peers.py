"""What social asks of other services. Calls to a player's own RPCs are made in that player's name."""

import asyncio
from collections.abc import Iterable, Sequence

import taheet_text as text
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.accounts.v1 import internal_pb2 as internal
from taheet_proto.accounts.v1.accounts_pb2 import Player
from taheet_proto.accounts.v1.announcements_pb2 import Announcement, GetAnnouncementsRequest
from taheet_proto.accounts.v1.announcements_pb2_grpc import AnnouncementServiceStub
from taheet_proto.accounts.v1.internal_pb2_grpc import AccountInternalServiceStub
from taheet_proto.accounts.v1.restrictions_pb2 import GetRestrictionsRequest
from taheet_proto.accounts.v1.restrictions_pb2_grpc import RestrictionServiceStub
from taheet_proto.accounts.v1.safety_pb2 import FindPlayerByCodeRequest
from taheet_proto.accounts.v1.safety_pb2_grpc import SafetyServiceStub
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.game.v1.game_pb2 import ROOM_KIND_LOUNGE, ROOM_KIND_RANKED, MatchResult
from taheet_proto.matchmaking.v1.lounge_pb2 import CreateLoungeRequest, Lounge, LoungeSettings
from taheet_proto.matchmaking.v1.lounge_pb2_grpc import LoungeServiceStub
from taheet_proto.matchmaking.v1.matchmaking_pb2 import GetStatusRequest, GetStatusResponse
from taheet_proto.matchmaking.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from taheet_proto.matchmaking.v1.tournament_pb2 import GetTournamentRequest, Tournament
from taheet_proto.matchmaking.v1.tournament_pb2_grpc import TournamentServiceStub
from taheet_proto.ranking.v1.internal_pb2 import GetRatingsRequest, PlayerRating
from taheet_proto.ranking.v1.internal_pb2_grpc import RankingInternalServiceStub
from taheet_proto.table.v1.history_pb2 import ListMatchesRequest
from taheet_proto.table.v1.history_pb2_grpc import HistoryServiceStub

#: Who has blocked whom.
Blocks = set[tuple[str, str]]


def apart(blocks: Blocks, one: str, other: str) -> bool:
    return (one, other) in blocks or (other, one) in blocks


class Accounts:
    """Each call takes at most 1,000 players."""

    def __init__(self, service: Service[ServiceSettings]) -> None:
        peer = service.peer("accounts")
        self._call = peer.call
        self._internal = AccountInternalServiceStub(peer.channel)
        self._restrictions = RestrictionServiceStub(peer.channel)
        self._safety = SafetyServiceStub(peer.channel)
        self._announcements = AnnouncementServiceStub(peer.channel)

    async def players(self, player_ids: Iterable[str]) -> dict[str, Player]:
        """The unknown, the deleted and the banned are left out."""
        if not (ids := sorted(set(player_ids))):
            return {}
        found = await self._call(self._internal.LookupPlayers, internal.LookupPlayersRequest(player_ids=ids))
        return {each.player_id: each for each in found.players if not (each.deleted or each.banned)}

    async def player_with_code(self, typed: str, caller: Caller) -> str:
        try:
            code = text.code(typed, link_path="/friend/")
        except text.BadText:
            code = ""
        request = FindPlayerByCodeRequest(player_code=code)
        return (await self._call(self._safety.FindPlayerByCode, request, caller=caller)).player.player_id

    async def blocks_among(self, player_ids: Iterable[str]) -> Blocks:
        """It refuses while accounts is away: nothing is let through unchecked."""
        if len(ids := sorted(set(player_ids))) < 2:
            return set()
        found = await self._call(self._restrictions.GetRestrictions, GetRestrictionsRequest(player_ids=ids))
        return {(each.player_id, each.other_id) for each in found.avoidances if each.blocked}

    async def announcements(self) -> Sequence[Announcement]:
        return (
            await self._call(self._announcements.GetAnnouncements, GetAnnouncementsRequest())
        ).announcements

    async def open_sessions(self, player_ids: Iterable[str]) -> set[str]:
        request = internal.ListOpenSessionsRequest(player_ids=sorted(set(player_ids)))
        return set((await self._call(self._internal.ListOpenSessions, request)).session_ids)

    async def revoked_since(self, cursor: int) -> tuple[set[str], int]:
        """The players of whom some device was signed out, and the next cursor."""
        rules = await self._call(self._internal.GetTokenRules, internal.GetTokenRulesRequest(cursor=cursor))
        revoked = {each.player_id for each in rules.revocations}
        return revoked | {each.player_id for each in rules.session_revocations}, rules.cursor


class Matchmaking:
    def __init__(self, service: Service[ServiceSettings]) -> None:
        peer = service.peer("matchmaking")
        self._call = peer.call
        self._matchmaking = MatchmakingServiceStub(peer.channel)
        self._lounges = LoungeServiceStub(peer.channel)
        self._tournaments = TournamentServiceStub(peer.channel)

    async def status_of(self, player_id: str) -> GetStatusResponse:
        request, player = GetStatusRequest(passive=True), Caller(player_id=player_id)
        return await self._call(self._matchmaking.GetStatus, request, caller=player)

    async def create_lounge(self, host: Caller, lounge_id: str, settings: LoungeSettings) -> Lounge:
        request = CreateLoungeRequest(lounge_id=lounge_id, settings=settings)
        return (await self._call(self._lounges.CreateLounge, request, caller=host)).lounge

    async def tournament(self, viewer: Caller, tournament_id: str) -> Tournament:
        request = GetTournamentRequest(tournament_id=tournament_id)
        return (await self._call(self._tournaments.GetTournament, request, caller=viewer)).tournament


class PastPlay:
    def __init__(self, service: Service[ServiceSettings]) -> None:
        self._history, self._ranking = service.peer("history"), service.peer("ranking")
        self._list_matches = HistoryServiceStub(self._history.channel).ListMatches
        self._get_ratings = RankingInternalServiceStub(self._ranking.channel).GetRatings

    async def last_matches(self, player_id: str, of_each_kind: int) -> list[MatchResult]:
        """Real ones, newest first."""
        calls = (
            self._history.call(
                self._list_matches,
                ListMatchesRequest(page_size=of_each_kind, kind=kind),
                caller=Caller(player_id=player_id),
            )
            for kind in (ROOM_KIND_LOUNGE, ROOM_KIND_RANKED)
        )
        matches = (match for page in await asyncio.gather(*calls) for match in page.matches)
        return sorted(matches, key=lambda match: -match.finished_at_ms)

    async def ratings(self, player_ids: Iterable[str]) -> Sequence[PlayerRating]:
        request = GetRatingsRequest(player_ids=player_ids)
        return (await self._ranking.call(self._get_ratings, request)).ratings
