"""The RPCs for players, and the one for matchmaking."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from google.protobuf.message import Message

from taheet_platform import paging
from taheet_platform.database import Database
from taheet_platform.ids import checked_id
from taheet_platform.refusals import Refusal, invalid
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.ranking.v1 import internal_pb2
from taheet_proto.ranking.v1 import ranking_pb2 as pb
from taheet_ranking import board, store
from taheet_ranking.names import Names
from taheet_ranking.player import Player
from taheet_ranking.refusals import RankingReason
from taheet_ranking.scorekeeper import Scorekeeper
from taheet_ranking.scoring import RatingChange
from taheet_ranking.seasons import Season
from taheet_ranking.statistics import Statistics

LARGEST_BATCH = 1000


class Handlers:
    def __init__(self, database: Database, keeper: Scorekeeper, names: Names) -> None:
        self._database = database
        self._keeper = keeper
        self._names = names
        self._provisional_stages = keeper.threshold.stages

    async def get_profile(self, request: pb.GetProfileRequest, caller: Caller) -> pb.GetProfileResponse:
        player_id = checked_id("player_id", request.player_id or caller.player_id)
        season = await self._season(0)
        names = await self._names.of([player_id])
        async with self._database.read() as connection:
            player = await store.read_player(connection, player_id)
            rating = player.rating_in(season.number)
            rank = (
                await board.rank_of(connection, season.number, rating.skill.rating) if rating.on_board else 0
            )
        if player.deleted or player_id not in names:
            raise Refusal(RankingReason.NO_SUCH_PROFILE)
        proven, threshold = player.record.has_place(season.number), self._keeper.threshold
        return pb.GetProfileResponse(
            player_id=player_id,
            display_name=names[player_id] or (caller.display_name if player_id == caller.player_id else ""),
            season=season,
            rating=self._rating_of(player, season.number),
            rank=rank,
            statistics=_statistics(player.statistics),
            opponents_needed=0 if proven else max(0, threshold.opponents - len(player.record.established)),
            taken_off_board=player.off_board_action_id is not None and player_id == caller.player_id,
        )

    async def list_rating_history(
        self, request: pb.ListRatingHistoryRequest, caller: Caller
    ) -> pb.ListRatingHistoryResponse:
        player_id = checked_id("player_id", request.player_id or caller.player_id)
        size = paging.page_size(request.page_size)
        (before,) = _read_token(request.page_token, int) or (None,)
        async with self._database.read() as connection:
            if (await store.read_player(connection, player_id)).deleted:
                raise Refusal(RankingReason.NO_SUCH_PROFILE)
            found = await store.read_history(connection, player_id, before, size + 1)
        token = paging.page_token(found[size - 1].number) if len(found) > size else ""
        return pb.ListRatingHistoryResponse(changes=map(self._change, found[:size]), next_page_token=token)

    async def get_rating_changes(
        self, request: pb.GetRatingChangesRequest, caller: Caller
    ) -> pb.GetRatingChangesResponse:
        room_id = checked_id("room_id", request.room_id)
        async with self._database.read() as connection:
            changes = await store.read_match_changes(connection, room_id)
        return pb.GetRatingChangesResponse(
            applied=changes is not None, changes=map(self._change, changes or ())
        )

    async def get_leaderboard(
        self, request: pb.GetLeaderboardRequest, caller: Caller
    ) -> pb.GetLeaderboardResponse:
        size = paging.page_size(request.page_size)
        # The token names its season, so that paging through a rollover stays on one board.
        number, *after = _read_token(request.page_token, int, int, str) or (request.season,)
        if request.season not in (0, number):
            raise invalid("page_token", "is from another season's leaderboard")
        season = await self._season(number)
        async with self._database.read() as connection:
            page = await board.top(connection, season.number, size, board.Position(*after) if after else None)
        return pb.GetLeaderboardResponse(
            season=season,
            rows=await self._rows(page),
            next_page_token=_token(season, page),
            players=page.players,
        )

    async def get_leaderboard_around_me(
        self, request: pb.GetLeaderboardAroundMeRequest, caller: Caller
    ) -> pb.GetLeaderboardAroundMeResponse:
        size, season = paging.page_size(request.page_size), await self._season(request.season)
        async with self._database.read() as connection:
            page = await board.around(connection, season.number, size, caller.player_id)
        return pb.GetLeaderboardAroundMeResponse(
            season=season,
            rows=await self._rows(page),
            next_page_token=_token(season, page),
            players=page.players,
        )

    async def list_seasons(self, request: pb.ListSeasonsRequest, caller: Caller) -> pb.ListSeasonsResponse:
        size, begun = paging.page_size(request.page_size), await self._keeper.seasons()
        (before,) = _read_token(request.page_token, int) or (len(begun) + 1,)
        shown = [season for season in reversed(begun) if season.number < before][:size]
        return pb.ListSeasonsResponse(
            seasons=[_season(season, len(begun)) for season in shown],
            next_page_token=paging.page_token(shown[-1].number) if shown and shown[-1].number > 1 else "",
        )

    async def get_ratings(
        self, request: internal_pb2.GetRatingsRequest, caller: Caller
    ) -> internal_pb2.GetRatingsResponse:
        if len(request.player_ids) > LARGEST_BATCH:
            raise invalid("player_ids", f"must have at most {LARGEST_BATCH} items")
        player_ids = [checked_id("player_ids", each) for each in request.player_ids]
        season = await self._season(0)
        async with self._database.read() as connection:
            found = await store.read_players(connection, player_ids)
        ratings = ((each, self._rating_of(found[each], season.number)) for each in player_ids)
        return internal_pb2.GetRatingsResponse(
            ratings=[
                internal_pb2.PlayerRating(
                    player_id=each, rating=rating.value, provisional=rating.provisional, stages=rating.stages
                )
                for each, rating in ratings
            ]
        )

    async def export(self, player_id: str, page_token: str) -> tuple[dict[str, Iterable[Message]], str]:
        asked = pb.ListRatingHistoryRequest(page_size=paging.MAX_PAGE_SIZE, page_token=page_token)
        player = Caller(player_id=player_id)
        page = await self.list_rating_history(asked, player)
        profile = [] if page_token else [await self.get_profile(pb.GetProfileRequest(), player)]
        return {"profile": profile, "rating_changes": page.changes}, page.next_page_token

    async def _season(self, number: int) -> pb.Season:
        """0 is the current one."""
        begun = await self._keeper.seasons()
        if not 0 <= number <= len(begun):
            raise Refusal(RankingReason.NO_SUCH_SEASON)
        return _season(begun[number - 1], len(begun))

    async def _rows(self, page: board.BoardPage) -> list[pb.LeaderboardRow]:
        names = await self._names.of([row.player_id for row in page.rows])
        return [
            pb.LeaderboardRow(
                rank=row.rank,
                player_id=row.player_id,
                display_name=names.get(row.player_id, ""),
                rating=self._rating(row.rating, row.stages),
            )
            for row in page.rows
        ]

    def _rating(self, value: int, stages: int, *, unproven: bool = False) -> pb.Rating:
        return pb.Rating(
            value=value, provisional=unproven or stages < self._provisional_stages, stages=stages
        )

    def _rating_of(self, player: Player, season: int) -> pb.Rating:
        rating = player.rating_in(season)
        return self._rating(rating.skill.rating, rating.stages, unproven=not player.record.has_place(season))

    def _change(self, change: RatingChange) -> pb.RatingChange:
        return pb.RatingChange(
            room_id=change.room_id,
            player_id=change.player_id,
            seat=change.seat,
            season=change.season,
            before=change.rating_before,
            after=change.rating_after,
            provisional=change.unproven or change.season_stages < self._provisional_stages,
            weight=change.weight,
            finished_at_ms=change.finished_at_ms,
        )


def _read_token(token: str, *types: type) -> tuple[Any, ...] | None:
    key = paging.read_page_token(token, *types)
    # The columns that these keys are compared with are 32 bits wide.
    if key and any(isinstance(part, int) and abs(part) >= 2**31 for part in key):
        raise invalid("page_token", "is not one that this list gave out")
    return key


def _token(season: pb.Season, page: board.BoardPage) -> str:
    return paging.page_token(season.number, *page.last) if page.last else ""


def _season(season: Season, current: int) -> pb.Season:
    return pb.Season(
        number=season.number,
        starts_at_ms=season.starts_at_ms,
        ends_at_ms=season.ends_at_ms,
        current=season.number == current,
    )


def _statistics(statistics: Statistics) -> pb.Statistics:
    counts = asdict(statistics)
    del counts["place_sum"]
    return pb.Statistics(mean_place=statistics.mean_place, **counts)
