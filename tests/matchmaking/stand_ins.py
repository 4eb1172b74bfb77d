"""Table, economy, ranking and accounts as one gRPC server that a test can break at a chosen step.

test_system.py runs the same stories against the real ones.
"""

import asyncio
from collections import Counter, defaultdict
from contextlib import asynccontextmanager

from tests.support.operator_log import LocalOperatorLog

from taheet_platform import serving
from taheet_platform.clock import now_ms
from taheet_platform.refusals import Refusal
from taheet_proto.accounts.v1 import internal_pb2 as accounts
from taheet_proto.accounts.v1 import operator_log_pb2 as operator_log
from taheet_proto.accounts.v1 import restrictions_pb2 as restrictions
from taheet_proto.economy.v1 import economy_pb2, pools_pb2
from taheet_proto.economy.v1 import internal_pb2 as economy
from taheet_proto.game.v1.game_pb2 import OUTCOME_FINISHED, OUTCOME_VOIDED, MatchResult
from taheet_proto.ranking.v1 import internal_pb2 as ranking
from taheet_proto.table.v1 import fair_play_pb2 as fair_play
from taheet_proto.table.v1 import internal_pb2 as table

TOKEN = "the-tests-service-token"
DESCRIPTORS = [
    table.DESCRIPTOR.services_by_name["TableInternalService"],
    economy.DESCRIPTOR.services_by_name["EconomyInternalService"],
    pools_pb2.DESCRIPTOR.services_by_name["PoolInternalService"],
    ranking.DESCRIPTOR.services_by_name["RankingInternalService"],
    accounts.DESCRIPTOR.services_by_name["AccountInternalService"],
    restrictions.DESCRIPTOR.services_by_name["RestrictionService"],
    operator_log.DESCRIPTOR.services_by_name["OperatorLogService"],
    fair_play.DESCRIPTOR.services_by_name["FairPlayInternalService"],
]


class StandIns:
    def __init__(self):
        self.rooms = {}
        self.states = {}
        self.results = []
        self.endings = {}
        self.holds = {}
        #: The fees that are held, the ids of those that never will be, and how each pool was closed.
        self.fees, self.closed_fees, self.pools = {}, set(), {}
        self.released = set()
        self.coins = defaultdict(lambda: 1000)
        self.ratings = defaultdict(lambda: 1500)
        self.at_limit = set()
        self.accounts = {}
        self.account_changes = []
        #: By who and whom: True for a block, False for a mute.
        self.avoidances = {}
        self.silenced, self.offensive = set(), set()
        self.pairs_apart = []
        self.operator_log = LocalOperatorLog()
        self.begin_action, self.end_action = self.operator_log.begin_action, self.operator_log.end_action
        #: Answer FindPractice as a worker of release 0.1.0 does.
        self.released_table = False
        self.calls = Counter()
        #: By handler name: refuse before the work, refuse after it (a lost answer), or wait after it.
        self.refuse, self.lose_answer, self.stall = {}, {}, {}

    def __getattr__(self, name):
        async def handle(request, caller):
            self.calls[name] += 1
            if name in self.refuse:
                raise Refusal(self.refuse[name])
            response = getattr(type(self), f"_{name}")(self, request)
            if name in self.stall:
                await self.stall[name].wait()
            if name in self.lose_answer:
                raise Refusal(self.lose_answer[name])
            return response

        return handle

    @asynccontextmanager
    async def served(self):
        """Gives the settings that lead matchmaking here."""
        server = serving.new_server()
        server.add_generic_rpc_handlers([serving.handlers_for(each, self, TOKEN) for each in DESCRIPTORS])
        address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
        await server.start()
        try:
            yield {f"{name}_address": address for name in ("table", "economy", "ranking", "accounts")}
        finally:
            await server.stop(0)

    def stall_after(self, name):
        self.stall[name] = asyncio.Event()
        return self.stall[name]

    def finish(self, room_id, *, announce=True):
        self.states[room_id] = table.ROOM_STATE_ENDED
        self.holds.pop(room_id, None)
        if announce:
            self.results.append(MatchResult(room_id=room_id, outcome=OUTCOME_FINISHED))

    def decide(self, room_id, best_first=None, *, announce=True):
        """End a match in this order of players, by default that of the seats."""
        seats = self.rooms[room_id].seats
        by_seat = [seat.player_id for seat in seats]
        order = [by_seat.index(each) for each in best_first or by_seat]
        standings = [{"seat": seat, "place": place} for place, seat in enumerate(order, 1)]
        self.endings[room_id] = MatchResult(
            outcome=OUTCOME_FINISHED, seats=seats, stages=[{"order": order}], standings=standings
        )
        self.finish(room_id, announce=announce)

    def void(self, room_id):
        self.endings[room_id] = MatchResult(outcome=OUTCOME_VOIDED)
        self.finish(room_id)

    def open_rooms_now(self):
        return [key for key, state in self.states.items() if state == table.ROOM_STATE_OPEN]

    def rename(self, player_id, name):
        self.accounts[player_id] = {"display_name": name}
        self.account_changes.append(("renames", {"player_id": player_id, "renamed_at_ms": now_ms()}))

    def remove(self, player_id, **how):
        self.accounts[player_id] = how
        self.account_changes.append(("removals", {"player_id": player_id, "removed_at_ms": now_ms()} | how))

    def restore(self, player_id, name):
        self.accounts[player_id] = {"display_name": name}
        self.account_changes.append(("restorations", {"player_id": player_id, "restored_at_ms": now_ms()}))

    def silence(self, player_id, name):
        self.silenced.add(player_id)
        self.rename(player_id, name)

    def people_in(self, room_id):
        return {seat.player_id for seat in self.rooms[room_id].seats if seat.player_id}

    def available(self, player_id):
        held = (room for room in self.holds.values() if player_id in [p.player_id for p in room.players])
        fees = sum(fee.coins for fee in self.fees.values() if fee.player_id == player_id)
        return self.coins[player_id] - fees - sum(room.stake * room.stages for room in held)

    def _statuses(self, room_ids):
        return [
            table.RoomStatus(room_id=each, state=self.states.get(each), result=self.endings.get(each))
            for each in room_ids
        ]

    def _open_rooms(self, request):
        for room in request.rooms:
            if room.room_id not in self.states:
                assert not room.stake or room.room_id in self.holds, "a room opened without its stakes"
                self.rooms[room.room_id], self.states[room.room_id] = room, table.ROOM_STATE_OPEN
        return table.OpenRoomsResponse(rooms=self._statuses(room.room_id for room in request.rooms))

    def _resolve_rooms(self, request):
        for room_id in request.room_ids if request.bar_missing else ():
            self.states.setdefault(room_id, table.ROOM_STATE_BARRED)
        return table.ResolveRoomsResponse(rooms=self._statuses(request.room_ids))

    def _find_practice(self, request):
        latest = {room.seats[0].player_id: key for key, room in self.rooms.items() if room.kind == 1}
        room_ids = [] if self.released_table else [latest.get(each, "") for each in request.player_ids]
        return table.FindPracticeResponse(room_id=latest.get(request.player_id), room_ids=room_ids)

    def _lookup_players(self, request):
        known = [key for key in request.player_ids if key in self.accounts]
        return accounts.LookupPlayersResponse(
            players=[{"player_id": key} | self.accounts[key] for key in known]
        )

    def _list_account_changes(self, request):
        page = accounts.ListAccountChangesResponse(cursor=str(len(self.account_changes) or ""))
        for kind, change in self.account_changes[int(request.cursor or 0) :]:
            getattr(page, kind).add(**change)
        return page

    def _get_restrictions(self, request):
        asked = set(request.player_ids)
        return restrictions.GetRestrictionsResponse(
            silences=[{"player_id": each} for each in asked & self.silenced],
            avoidances=[
                {"player_id": who, "other_id": whom, "blocked": blocked}
                for (who, whom), blocked in self.avoidances.items()
                if {who, whom} <= asked
            ],
        )

    def _check_title(self, request):
        worded = "OFFENSIVE" if request.title in self.offensive else "ALLOWED"
        verdict = "SILENCED" if request.player_id in self.silenced else worded
        return restrictions.CheckTitleResponse(verdict=f"TITLE_VERDICT_{verdict}")

    def _list_pairs_apart(self, request):
        """One pair to a page."""
        at, version = int(request.page_token or 0), str(self.pairs_apart)
        if request.known_version == version:
            return fair_play.ListPairsApartResponse(unchanged=True, version=version)
        return fair_play.ListPairsApartResponse(
            pairs=[{"first_player_id": a, "second_player_id": b} for a, b in self.pairs_apart[at : at + 1]],
            next_page_token=str(at + 1) if self.pairs_apart[at + 1 :] else "",
            version=version,
        )

    def _list_results(self, request):
        return table.ListResultsResponse(
            results=self.results[int(request.cursor or 0) :], cursor=str(len(self.results) or "")
        )

    def _get_ratings(self, request):
        return ranking.GetRatingsResponse(
            ratings=[
                ranking.PlayerRating(player_id=key, rating=self.ratings[key]) for key in request.player_ids
            ]
        )

    def _check_players(self, request):
        return economy.CheckPlayersResponse(
            players=[
                economy.Means(
                    available=self.available(key), daily_winnings_limit_reached=key in self.at_limit
                )
                for key in request.player_ids
            ]
        )

    def _hold_stakes(self, request):
        return economy.HoldStakesResponse(results=[self._hold(room) for room in request.rooms])

    def _hold(self, room):
        result = economy.HoldResult(room_id=room.room_id, outcome=economy.HOLD_OUTCOME_HELD)
        if room.room_id in self.released:
            result.outcome = economy.HOLD_OUTCOME_CLOSED
        elif room.room_id not in self.holds:
            for key in (player.player_id for player in room.players):
                if key in self.at_limit and room.bots:
                    result.refused.add(player_id=key, reason=economy_pb2.REASON_DAILY_WINNINGS_LIMIT)
                elif self.available(key) < room.stake * room.stages:
                    result.refused.add(player_id=key, reason=economy_pb2.REASON_NOT_ENOUGH_COINS)
            if result.refused:
                result.outcome = economy.HOLD_OUTCOME_REFUSED
            else:
                self.holds[room.room_id] = room
        return result

    def _release_stakes(self, request):
        for room_id in request.room_ids:
            assert self.states[room_id] == table.ROOM_STATE_BARRED
            self.holds.pop(room_id, None)
            self.released.add(room_id)
        return economy.ReleaseStakesResponse(released_room_ids=request.room_ids)

    def _hold_fees(self, request):
        return pools_pb2.HoldFeesResponse(results=[self._hold_fee(fee) for fee in request.fees])

    def _hold_fee(self, fee):
        if fee.fee_id in self.closed_fees or fee.tournament_id in self.pools:
            return pools_pb2.FeeResult()
        if fee.fee_id not in self.fees and self.available(fee.player_id) < fee.coins:
            return pools_pb2.FeeResult(refusal=economy_pb2.REASON_NOT_ENOUGH_COINS)
        self.fees[fee.fee_id] = fee
        return pools_pb2.FeeResult(held=True)

    def _refund_fees(self, request):
        for fee in request.fees:
            self.fees.pop(fee.fee_id, None)
            self.closed_fees.add(fee.fee_id)
        return pools_pb2.RefundFeesResponse()

    def _close_pool(self, request):
        if request.tournament_id not in self.pools:
            paid_in = [self.fees[key] for key in request.fee_ids]
            assert sum(fee.coins for fee in paid_in) + request.added == sum(p.coins for p in request.prizes)
            for fee in paid_in:
                self.coins[fee.player_id] -= fee.coins
            for prize in request.prizes:
                self.coins[prize.player_id] += prize.coins
            self.fees = {
                key: it for key, it in self.fees.items() if it.tournament_id != request.tournament_id
            }
        assert self.pools.setdefault(request.tournament_id, request) == request, (
            "a pool was closed in two ways"
        )
        return pools_pb2.ClosePoolResponse(paid=bool(request.prizes), prizes=request.prizes)
