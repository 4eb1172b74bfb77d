"""The real ledger against a plain model, with crashes at any step and commands repeated in any order."""

import asyncio
import itertools
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
import sqlalchemy as sa
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)
from tests.economy.results import ALI, BADR, BOT, CARA, finished, numbered, voided
from tests.economy.rig import TOKEN, migrated

from taheet_audit.ledger import check_ledger
from taheet_audit.report import Report
from taheet_economy import schema
from taheet_economy.bank import Bank
from taheet_economy.escrow import HoldOutcome, HoldRequest, Terms
from taheet_economy.events import apply_results
from taheet_economy.ledger import Grant
from taheet_economy.service import DEFINITION
from taheet_economy.settings import EconomySettings
from taheet_economy.wallet import DAY_MS
from taheet_match.kinds import RoomKind
from taheet_platform.refusals import Refusal

PLAYERS = (ALI, BADR, CARA)
START, BONUS = 100, 30
SETTINGS = EconomySettings(service_token=TOKEN, starting_coins=START, daily_bonus=BONUS)
AFTER_COMMIT = "after the commit"

players = st.sampled_from(PLAYERS)
crashes = st.one_of(st.none(), st.none(), st.just(AFTER_COMMIT), st.integers(1, 7))


class Crash(Exception):
    pass


class CrashingDatabase:
    """Fails a write after its nth statement, or after its commit but before the caller hears of it."""

    def __init__(self, database):
        self._database = database
        self.crash = None
        self.committed = False
        sa.event.listen(database.engine.sync_engine, "after_cursor_execute", self._count)

    def _count(self, *_):
        if isinstance(self.crash, int):
            self.crash -= 1
            if not self.crash:
                raise Crash

    @asynccontextmanager
    async def write(self):
        async with self._database.write() as connection:
            yield connection
        self.committed = True
        if self.crash == AFTER_COMMIT:
            raise Crash

    def __getattr__(self, name):
        return getattr(self._database, name)


class Model:
    def __init__(self):
        self.available = defaultdict(lambda: START)
        self.held = defaultdict(int)
        self.rooms = {}
        self.paid = set()
        self.closed = set()

    def hold(self, request):
        if request.room_id in self.rooms:
            return HoldOutcome.HELD if self.rooms[request.room_id] else HoldOutcome.CLOSED
        people, coins = request.terms.players, request.terms.stake * request.terms.stages
        if any(player in self.closed or self.available[player] < coins for player in people):
            return HoldOutcome.REFUSED
        self.rooms[request.room_id] = dict.fromkeys(people, coins)
        for player in people:
            self.available[player] -= coins
            self.held[player] += coins
        return HoldOutcome.HELD

    def end(self, result):
        won = {
            seat.player_id: sum(stage.coins[n] for stage in result.stages)
            for n, seat in enumerate(result.seats)
        }
        for player, coins in (self.rooms.get(result.room_id) or {}).items():
            self.available[player] += coins + won.get(player, 0)
            self.held[player] -= coins
        self.rooms[result.room_id] = None

    def pay_once(self, key, player, coins):
        if key not in self.paid:
            self.paid.add(key)
            self.available[player] += coins

    def wallets(self):
        return [
            (0 if player in self.closed else self.available[player], self.held[player]) for player in PLAYERS
        ]


class LedgerMachine(RuleBasedStateMachine):
    def __init__(self, run, database):
        super().__init__()
        self.run, self.database = run, database
        self.model, self.day = Model(), 0
        self.bank = Bank(database, SETTINGS, lambda: self.day * DAY_MS)
        self.numbers = itertools.count()
        # Whatever has been sent stays in these, and may arrive again at any time.
        self.requests, self.results = [], {}
        self.seats = {}
        run(self.empty_the_database())

    async def empty_the_database(self):
        async with self.database.write() as connection:
            for table in schema.metadata.tables.values():
                await connection.execute(table.delete())

    def attempt(self, command, crash, in_the_model):
        """A command takes effect wholly or not at all, and the wallets match the model after every one."""
        self.database.crash, self.database.committed = crash, False
        try:
            answer = self.run(command)
        except (Crash, Refusal):
            answer = None
        finally:
            self.database.crash = None
        expected = in_the_model() if self.database.committed else None
        assert [
            (each.available, each.held) for each in self.run(self.bank.peek(PLAYERS))
        ] == self.model.wallets()
        return answer, expected

    @initialize()
    def begin_with_a_room(self):
        self.seat_a_room([ALI, BADR], 0, 40, 1, None)

    @rule(
        people=st.lists(players, min_size=1, unique=True),
        bots=st.integers(0, 2),
        stake=st.sampled_from([1, 7, 20, 50]),
        stages=st.integers(1, 2),
        crash=crashes,
    )
    def seat_a_room(self, people, bots, stake, stages, crash):
        bots = max(bots, 2 - len(people))
        request = HoldRequest(
            numbered(next(self.numbers)), Terms(RoomKind.RANKED, stake, stages, frozenset(people), bots)
        )
        self.requests.append(request)
        self.seats[request.room_id] = people + [BOT] * bots
        self.hold([request], crash)

    @rule(data=st.data(), crash=crashes)
    def hold_again(self, data, crash):
        self.hold(data.draw(st.lists(st.sampled_from(self.requests), min_size=1, max_size=3)), crash)

    def hold(self, batch, crash):
        answer, expected = self.attempt(
            self.bank.hold(batch), crash, lambda: [self.model.hold(each) for each in batch]
        )
        assert answer is None or [result.outcome for result in answer] == expected

    @rule(data=st.data(), void=st.booleans(), crash=crashes)
    def end_a_room(self, data, void, crash):
        request = data.draw(st.sampled_from(self.requests))
        room_id, terms = request.room_id, request.terms
        # A room is played only once its stakes are held, but it can be given up before its hold arrives.
        if void or not self.model.rooms.get(room_id):
            result = voided(room_id)
        else:
            orders = [
                data.draw(st.permutations(range(len(self.seats[room_id])))) for _ in range(terms.stages)
            ]
            result = finished(room_id, self.seats[room_id], *orders, stake=terms.stake, at_ms=1)
        self.deliver([self.results.setdefault(room_id, result)], crash)

    @precondition(lambda self: self.results)
    @rule(data=st.data(), crash=crashes)
    def deliver_again(self, data, crash):
        rooms = data.draw(st.lists(st.sampled_from(sorted(self.results)), min_size=1, max_size=4))
        self.deliver([self.results[room_id] for room_id in rooms], crash)

    def deliver(self, batch, crash):
        self.attempt(apply_results(self.bank, batch), crash, lambda: [self.model.end(each) for each in batch])

    @rule(player=players, claim_id=st.sampled_from(["", "1", "2"]), new_day=st.booleans(), crash=crashes)
    def claim_the_bonus(self, player, claim_id, new_day, crash):
        self.day += new_day
        key = player, self.day
        due = key not in self.model.paid and player not in self.model.closed
        answer, _ = self.attempt(
            self.bank.claim_bonus(player, claim_id), crash, lambda: self.model.pay_once(key, player, BONUS)
        )
        assert answer or crash or not due

    @rule(player=players, coins=st.integers(1, 3), crash=crashes)
    def grant(self, player, coins, crash):
        grant = Grant(f"{player}{coins}", player, coins, "a test")
        self.attempt(self.bank.grant(grant), crash, lambda: self.model.pay_once(grant, player, coins))

    @precondition(lambda self: self.results)
    @rule(crash=crashes)
    def delete_an_account(self, crash):
        self.attempt(self.bank.close_wallets([CARA]), crash, lambda: self.model.closed.add(CARA))

    def teardown(self):
        async def findings():
            report = Report(grace_seconds=0, started_at_ms=0)
            async with self.database.snapshot() as connection:
                await check_ledger(connection, report)
            return report.findings

        self.deliver([self.results.get(each.room_id) or voided(each.room_id) for each in self.requests], None)
        assert not any(held for _, held in self.model.wallets())
        assert self.run(findings()) == []


def explore(database_url, *, examples, with_seed):
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        database = CrashingDatabase(runner.run(stack.enter_async_context(migrated(DEFINITION, database_url))))

        @seed(with_seed)
        def machine():
            return LedgerMachine(runner.run, database)

        limits = settings(
            max_examples=examples,
            stateful_step_count=25,
            deadline=None,
            database=None,
            # Shrinking against a real database takes minutes, and 25 steps can be read as they are.
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        try:
            run_state_machine_as_test(machine, settings=limits)
        finally:
            runner.run(stack.aclose())


def test_the_ledger_matches_its_model_through_crashes_and_repeats(tmp_path):
    explore(f"sqlite:///{tmp_path}/economy.db", examples=12, with_seed=1)


@pytest.mark.slow
def test_the_ledger_matches_its_model_at_length_on_postgresql(postgres_url):
    explore(postgres_url, examples=30, with_seed=2)
