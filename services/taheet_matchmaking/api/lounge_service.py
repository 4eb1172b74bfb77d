"""The handlers of LoungeService."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from taheet_matchmaking.api.messages import LOUNGE_STATES, lounge_message, player_of, read_enum, read_terms
from taheet_matchmaking.lounges.codes import Address, read_address
from taheet_matchmaking.lounges.lounge import LoungeState
from taheet_matchmaking.lounges.lounges import Lounges, Rule
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.peers import BOT_LEVELS
from taheet_matchmaking.seating.room import BotLevel
from taheet_matchmaking.settings import MatchmakingSettings
from taheet_platform.buckets import Buckets
from taheet_platform.ids import checked_id
from taheet_platform.paging import page_size, page_token, read_page_token
from taheet_platform.refusals import Refusal, invalid
from taheet_platform.service import Service
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.matchmaking.v1 import lounge_pb2 as pb

_LISTED: dict[LoungeState | None, int] = {
    state: LOUNGE_STATES[state] for state in (LoungeState.OPEN, LoungeState.PLAYING)
}


class LoungeHandlers:
    def __init__(self, service: Service[MatchmakingSettings], lounges: Lounges) -> None:
        self._settings = service.settings
        self._lounges = lounges
        # A code is a private Lounge's only lock, so trying one after another must be slow.
        self._code_tries = Buckets(per_second=0.5, burst=20, clock=service.clock)

    async def create_lounge(self, request: pb.CreateLoungeRequest, caller: Caller) -> pb.CreateLoungeResponse:
        lounge_id = checked_id("lounge_id", request.lounge_id)
        terms = read_terms(request.settings, self._settings.lounge_max_stake, player_of(caller))
        lounge = await self._lounges.create(player_of(caller), lounge_id, terms)
        return pb.CreateLoungeResponse(lounge=lounge_message(lounge, caller.player_id))

    async def list_lounges(self, request: pb.ListLoungesRequest, caller: Caller) -> pb.ListLoungesResponse:
        size, before = page_size(request.page_size), read_page_token(request.page_token, int, str)
        state = read_enum("state", request.state, _LISTED, None)
        page, more = await self._lounges.finder.listed(player_of(caller), state, before, size)
        return pb.ListLoungesResponse(
            lounges=[lounge_message(lounge, caller.player_id) for lounge in page],
            next_page_token=page_token(*more) if more else "",
        )

    async def get_lounge(self, request: pb.GetLoungeRequest, caller: Caller) -> pb.GetLoungeResponse:
        address = self._address(request.lounge_id, request.code, caller)
        lounge = await self._lounges.show(player_of(caller), address)
        return pb.GetLoungeResponse(lounge=lounge_message(lounge, caller.player_id, address.code))

    async def join_lounge(self, request: pb.JoinLoungeRequest, caller: Caller) -> pb.JoinLoungeResponse:
        address = self._address(request.lounge_id, request.code, caller)
        wager = (request.accepted_stake, request.accepted_stages)
        lounge = await self._lounges.join(player_of(caller), address, wager)
        return pb.JoinLoungeResponse(lounge=lounge_message(lounge, caller.player_id))

    async def watch_lounge(
        self, request: pb.WatchLoungeRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchLoungeResponse]:
        if request.code:
            address = self._address(request.lounge_id, request.code, caller)
        else:
            address = Address(checked_id("lounge_id", request.lounge_id))
        visiting, lounge_id, shown = request.as_visitor or request.code, address.lounge_id, 0
        if visiting:
            lounge_id = (await self._lounges.finder.find(player_of(caller), address)).lounge_id
        async with aclosing(
            self._lounges.watchers.follow(lounge_id, self._settings.lounge_tick_seconds)
        ) as versions:
            async for version in versions:
                if version.state is LoungeState.CLOSED:
                    if not shown:
                        break
                    yield pb.WatchLoungeResponse(lounge=lounge_message(version, caller.player_id))
                    return
                if visiting:
                    version.require_visible(player_of(caller), address.code)
                else:
                    version.require_known(caller.player_id)
                lounge = await self._lounges.attend(version, caller.player_id)
                if version.version > shown and lounge.version == version.version:
                    shown = version.version
                    yield pb.WatchLoungeResponse(
                        lounge=lounge_message(lounge, caller.player_id, address.code)
                    )
                self._lounges.watchers.publish(lounge_id, lounge)
        raise Refusal(Reason.LOUNGE_NOT_FOUND)

    async def update_lounge(self, request: pb.UpdateLoungeRequest, caller: Caller) -> pb.UpdateLoungeResponse:
        terms = read_terms(request.settings, self._settings.lounge_max_stake, player_of(caller))
        lounge = await self._lounges.update(
            player_of(caller), checked_id("lounge_id", request.lounge_id), terms
        )
        return pb.UpdateLoungeResponse(lounge=lounge_message(lounge, caller.player_id))

    async def accept_stake(self, request: pb.AcceptStakeRequest, caller: Caller) -> pb.AcceptStakeResponse:
        wager = (request.stake, request.stages)
        lounge = await self._change(
            request.lounge_id, caller, lambda it, call: it.accept(call.player, wager, call.funds)
        )
        return pb.AcceptStakeResponse(lounge=lounge)

    async def add_bot(self, request: pb.AddBotRequest, caller: Caller) -> pb.AddBotResponse:
        bot_id = checked_id("bot_id", request.bot_id)
        level = read_enum("level", request.level, BOT_LEVELS, BotLevel.MEDIUM)
        lounge = await self._change(
            request.lounge_id,
            caller,
            lambda it, call: it.add_bot(caller.player_id, bot_id, level, call.now_ms),
        )
        return pb.AddBotResponse(lounge=lounge)

    async def remove_member(self, request: pb.RemoveMemberRequest, caller: Caller) -> pb.RemoveMemberResponse:
        member_id = checked_id("member_id", request.member_id)
        lounge = await self._lounges.remove(
            player_of(caller), checked_id("lounge_id", request.lounge_id), member_id
        )
        return pb.RemoveMemberResponse(lounge=lounge_message(lounge, caller.player_id))

    async def leave_lounge(self, request: pb.LeaveLoungeRequest, caller: Caller) -> pb.LeaveLoungeResponse:
        await self._lounges.leave(caller.player_id, checked_id("lounge_id", request.lounge_id))
        return pb.LeaveLoungeResponse()

    async def start_lounge(self, request: pb.StartLoungeRequest, caller: Caller) -> pb.StartLoungeResponse:
        lounge = await self._lounges.start(player_of(caller), checked_id("lounge_id", request.lounge_id))
        return pb.StartLoungeResponse(lounge=lounge_message(lounge, caller.player_id))

    async def rematch(self, request: pb.RematchRequest, caller: Caller) -> pb.RematchResponse:
        keep_ms = round(self._settings.rematch_seats_seconds * 1000)
        lounge = await self._lounges.rematch(
            player_of(caller), checked_id("lounge_id", request.lounge_id), keep_ms
        )
        return pb.RematchResponse(lounge=lounge_message(lounge, caller.player_id))

    async def _change(self, lounge_id: str, caller: Caller, rule: Rule) -> pb.Lounge:
        address = Address(checked_id("lounge_id", lounge_id))
        lounge = await self._lounges.change(player_of(caller), address, rule)
        return lounge_message(lounge, caller.player_id)

    def _address(self, lounge_id: str, code: str, caller: Caller) -> Address:
        if bool(lounge_id) == bool(code):
            raise invalid("code", "or lounge_id must be given, and not both")
        if lounge_id:
            return Address(checked_id("lounge_id", lounge_id))
        if self._settings.rate_limits == "on" and not caller.load_test:
            self._code_tries.take(caller.player_id)
        if (address := read_address(code)) is None:
            raise Refusal(
                Reason.LOUNGE_NOT_FOUND, "A code is four letters and four digits, such as KRMT 4829."
            )
        return address
