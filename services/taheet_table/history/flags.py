"""FairPlayService, for operators, and FairPlayInternalService, for matchmaking."""

from collections.abc import Sequence

from taheet_match.terms import Terms
from taheet_platform import paging
from taheet_platform.ids import checked_id, is_id
from taheet_platform.refusals import Refusal, invalid
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.table.v1 import fair_play_pb2 as pb
from taheet_table.fair_play.detector import is_examined
from taheet_table.fair_play.evidence import choice_number
from taheet_table.history.matches import FinishedMatches
from taheet_table.history.replays import choices_of
from taheet_table.refusals import TableReason
from taheet_table.storage.archive import read_result
from taheet_table.storage.flags import Flag, Flags, FlagState
from taheet_text import BadText, line

MATCHES_SHOWN = 10
MOVES_SHOWN = 20
PAIRS_PER_PAGE = 5000
LONGEST_REASON = 500

_NUMBERS = {state.value: pb.FlagState.Value(f"FLAG_STATE_{state.name}") for state in FlagState}
_STATES = {number: FlagState(state) for state, number in _NUMBERS.items()}


class FlagHandlers:
    def __init__(self, service: Service[ServiceSettings], matches: FinishedMatches) -> None:
        self._clock = service.clock
        self._flags = Flags(service.database)
        self._matches = matches

    async def list_flags(self, request: pb.ListFlagsRequest, caller: Caller) -> pb.ListFlagsResponse:
        if request.state and request.state not in _STATES:
            raise invalid("state", "is not a state of a flag")
        player_id = request.player_id and checked_id("player_id", request.player_id)
        size, before = (
            paging.page_size(request.page_size),
            paging.read_page_token(request.page_token, int, str),
        )
        found = await self._flags.page(_STATES.get(request.state), player_id, before, size + 1)
        flags = await self._messages(found[:size])
        token = paging.page_token(flags[-1].raised_at_ms, flags[-1].flag_id) if len(found) > size else ""
        return pb.ListFlagsResponse(flags=flags, next_page_token=token)

    async def get_flag(self, request: pb.GetFlagRequest, caller: Caller) -> pb.GetFlagResponse:
        if not is_id(request.flag_id) or (flag := await self._flags.find(request.flag_id)) is None:
            raise Refusal(TableReason.FLAG_NOT_FOUND)
        archive, before = self._matches.archive, (flag.evidence_until_ms + 1, "")
        shared = await archive.matches_of(flag.first_id, None, before, paging.MAX_PAGE_SIZE, flag.second_id)
        results = [result for result in map(read_result, shared) if is_examined(result)][:MATCHES_SHOWN]
        await self._matches.name_players(results)
        played = await archive.played([result.room_id for result in results])
        matches = [
            pb.SharedMatch(result=result, moves=await self._sparing_moves(flag, *played[result.room_id]))
            for result in results
            if result.room_id in played
        ]
        return pb.GetFlagResponse(flag=(await self._messages([flag]))[0], matches=matches)

    async def decide_flag(self, request: pb.DecideFlagRequest, caller: Caller) -> pb.DecideFlagResponse:
        if (state := _STATES.get(request.state, FlagState.OPEN)) is FlagState.OPEN:
            raise invalid("state", "must be confirmed or dismissed")
        try:
            reason = line(request.reason, LONGEST_REASON)
        except BadText as error:
            raise invalid("reason", str(error)) from None
        if not is_id(request.flag_id) or (flag := await self._flags.find(request.flag_id)) is None:
            raise Refusal(TableReason.FLAG_NOT_FOUND)
        # Names first, so that a decision which stands is never answered with a refusal.
        names = await self._matches.names.of([flag.first_id, flag.second_id])
        decided = await self._flags.decide(
            flag.flag_id, state, caller.operator_name, reason, caller.action_id, self._clock.now_ms()
        )
        return pb.DecideFlagResponse(flag=_message(decided, names))

    async def list_pairs_apart(
        self, request: pb.ListPairsApartRequest, caller: Caller
    ) -> pb.ListPairsApartResponse:
        version = str((await self._flags.progress()).revision)
        if request.known_version == version:
            return pb.ListPairsApartResponse(version=version, unchanged=True)
        (after_id,) = paging.read_page_token(request.page_token, str) or ("",)
        found = await self._flags.standing(after_id, PAIRS_PER_PAGE)
        return pb.ListPairsApartResponse(
            pairs=[
                pb.PairApart(first_player_id=first, second_player_id=second) for _, first, second in found
            ],
            next_page_token=paging.page_token(found[-1][0]) if len(found) == PAIRS_PER_PAGE else "",
            version=version,
        )

    async def _messages(self, flags: Sequence[Flag]) -> list[pb.Flag]:
        names = await self._matches.names.of(
            each for flag in flags for each in (flag.first_id, flag.second_id)
        )
        return [_message(flag, names) for flag in flags]

    async def _sparing_moves(self, flag: Flag, stored_terms: str, journal: bytes) -> list[pb.SparingMove]:
        """Those that the medium bot would have made too tell an operator little, and are left out."""
        terms = Terms.from_json(stored_terms)
        pair = {terms.seat_of(flag.first_id), terms.seat_of(flag.second_id)}
        async with self._matches.turn():
            _, choices = await choices_of(terms, journal)
        odd = [
            each
            for each in choices
            if each.spared and not each.position.natural and {each.seat, each.other} == pair
        ]
        return [
            pb.SparingMove(
                player_id=terms.seats[each.seat].player_id,
                stage=each.stage,
                turn=each.turn,
                choice=choice_number(each.position.kind),
                card=str(each.card or ""),
                instead_of=str(each.hurtful or ""),
            )
            for each in sorted(odd, key=lambda each: each.turn)[:MOVES_SHOWN]
        ]


def _message(flag: Flag, names: dict[str, str]) -> pb.Flag:
    pair = (flag.first_id, flag.second_id)
    return pb.Flag(
        flag_id=flag.flag_id,
        state=_NUMBERS[flag.state],
        players=[pb.FlaggedPlayer(player_id=each, display_name=names.get(each, "")) for each in pair],
        raised_at_ms=flag.raised_at_ms,
        evidence=pb.Evidence.FromString(flag.evidence),
        decided_by=flag.decided_by or "",
        decided_at_ms=flag.decided_at_ms or 0,
        decision_reason=flag.reason or "",
    )
