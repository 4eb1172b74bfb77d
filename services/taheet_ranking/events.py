"""The facts that ranking follows: matches that ended, and accounts that were banned, restored or deleted."""

import logging
from collections.abc import Sequence

from taheet_match.kinds import RoomKind
from taheet_platform.ids import checked_id, is_id
from taheet_proto.accounts.v1.events_pb2 import PlayerRemoved, PlayerRestored
from taheet_proto.game.v1 import game_pb2
from taheet_ranking import metrics
from taheet_ranking.match import Match, PlayedStage, Tally, UnfitResult
from taheet_ranking.rating import Bot
from taheet_ranking.scorekeeper import AccountNews, Scorekeeper

log = logging.getLogger(__name__)

_BOTS = {
    game_pb2.BOT_LEVEL_EASY: Bot.EASY,
    game_pb2.BOT_LEVEL_MEDIUM: Bot.MEDIUM,
    game_pb2.BOT_LEVEL_HARD: Bot.HARD,
}


async def apply_results(keeper: Scorekeeper, results: Sequence[game_pb2.MatchResult]) -> None:
    matches = []
    for result in results:
        if result.kind == game_pb2.ROOM_KIND_PRACTICE:
            # Dropped and not parked: a parked event would be a trace of Practice in this database.
            metrics.PRACTICE_REFUSED.inc()
            log.warning("a Practice result was refused", extra={"room_id": result.room_id})
        else:
            matches.append(_match(result))
    await keeper.count(matches)


async def apply_removals(keeper: Scorekeeper, removals: Sequence[PlayerRemoved]) -> None:
    await keeper.change_accounts(
        [
            AccountNews(checked_id("player_id", each.player_id), each.version, each.banned, each.deleted)
            for each in removals
        ]
    )


async def apply_restorations(keeper: Scorekeeper, restorations: Sequence[PlayerRestored]) -> None:
    await keeper.change_accounts(
        [AccountNews(checked_id("player_id", each.player_id), each.version) for each in restorations]
    )


def _match(result: game_pb2.MatchResult) -> Match:
    kind = RoomKind.of(result.kind)
    if not (is_id(result.room_id) and kind and kind.is_real):
        raise UnfitResult("the result is not of a Lounge or a Ranked room")
    if result.outcome == game_pb2.OUTCOME_VOIDED:
        return Match(result.room_id, kind, result.finished_at_ms, voided=True)
    if result.outcome != game_pb2.OUTCOME_FINISHED:
        raise UnfitResult(f"room {result.room_id} was neither finished nor voided")
    try:
        seats, stages = tuple(map(_sitter, result.seats)), tuple(map(_stage, result.stages))
        return Match(result.room_id, kind, result.finished_at_ms, seats, stages, result.load_test)
    except UnfitResult as error:
        raise UnfitResult(f"room {result.room_id}: {error}") from None


def _sitter(seat: game_pb2.Seat) -> str | Bot:
    if seat.bot in _BOTS and not seat.player_id:
        return _BOTS[seat.bot]
    if is_id(seat.player_id) and not seat.bot:
        return seat.player_id
    raise UnfitResult("a seat is not one person's or one bot's")


def _stage(stage: game_pb2.StageResult) -> PlayedStage:
    tallies = (Tally(each.taheets_given, each.taheets_taken, each.burns_won) for each in stage.tallies)
    return PlayedStage(tuple(stage.order), tuple(tallies))
