"""A real worker in the test's own event loop, with faults put into its commits, rooms and database."""

import asyncio
import gc
from contextlib import AsyncExitStack
from functools import partial

import pytest
import sqlalchemy as sa
from prometheus_client import REGISTRY
from tests.support.waiting import eventually

from taheet_match import agenda, journal, views
from taheet_match.match import Match
from taheet_platform.refusals import Refusal
from taheet_proto.game.v1 import game_pb2
from taheet_table.storage import commits
from taheet_table.storage.schema import JOURNAL, ROOMS, WORKERS


def broken(*_, **__):
    raise ZeroDivisionError


def as_if_from_a_later_release(with_a_new_setting, with_a_new_verb):
    return [
        ROOMS.update()
        .where(ROOMS.c.room_id == with_a_new_setting)
        .values(terms=sa.func.json_set(ROOMS.c.terms, "$.jokers", 2)),
        JOURNAL.insert().values(room_id=with_a_new_verb, number=1, line="5 shuffle 0"),
    ]


async def test_nothing_is_shown_or_acknowledged_before_its_commit(worker, monkeypatch):
    async with worker() as gateway:
        room_id, _, play_ace = await gateway.dealt()
        commit, entered, go_on = commits.commit, asyncio.Event(), asyncio.Event()

        async def slow(*arguments):
            entered.set()
            await go_on.wait()
            await commit(*arguments)

        monkeypatch.setattr(commits, "commit", slow)
        move = await play_ace()
        await entered.wait()
        repeat, late_watch = await play_ace(), await gateway.send(1, watch={"room_id": room_id})
        await asyncio.sleep(0.3)
        assert (gateway.replies, gateway.cards_shown(), gateway.updates[late_watch]) == ({}, set(), [])
        go_on.set()
        await eventually(lambda: repeat in gateway.replies and gateway.updates[late_watch])
        assert gateway.replies[move].message == gateway.replies[repeat].message != b""
        assert gateway.cards_shown() == {"AS"}


@pytest.mark.parametrize("landed", [False, True])
async def test_after_a_commit_with_no_answer_the_room_is_what_the_journal_says(worker, monkeypatch, landed):
    async with worker() as gateway:
        room_id, _, play_ace = await gateway.dealt()
        commit = commits.commit

        async def unanswered(*arguments):
            monkeypatch.undo()
            if landed:
                await commit(*arguments)
            raise ConnectionError

        monkeypatch.setattr(commits, "commit", unanswered)
        await play_ace()
        await gateway.reader
        assert (gateway.replies, gateway.cards_shown()) == ({}, set())
        _, snapshot = await gateway.watch(room_id)
        assert [entry.card for entry in snapshot.table] == (["AS"] if landed else [])
        again = await play_ace()
        assert not (await eventually(lambda: gateway.replies.get(again))).refusal
        assert len((await gateway.watch(room_id))[1].table) == 1


async def test_a_worker_that_does_not_yet_know_that_it_was_fenced_neither_writes_nor_shows(worker):
    async with worker() as gateway:
        _, _, play_ace = await gateway.dealt()
        async with gateway.database.write() as connection:
            await connection.execute(WORKERS.update().values(epoch=-1))
        await play_ace()
        await eventually(lambda: gateway.reader.done() or gateway.replies)
        async with gateway.database.read() as connection:
            lines = (await connection.scalars(JOURNAL.select().with_only_columns(JOURNAL.c.line))).all()
        assert (gateway.replies, gateway.cards_shown()) == ({}, set())
        assert not any("play" in line for line in lines)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
class TestOnOneEngine:
    @pytest.mark.parametrize(("owner", "name"), [(Match, "_advance"), (views, "move_updates")])
    async def test_a_bug_in_a_command_refuses_it_and_the_match_goes_on(
        self, worker, monkeypatch, owner, name
    ):
        async with worker() as gateway:
            room_id, _, play_ace = await gateway.dealt()
            _, before = await gateway.watch(room_id)
            with monkeypatch.context() as patch:
                patch.setattr(owner, name, broken)
                assert await gateway.outcome(await play_ace()) == "INTERNAL"
            assert (await gateway.watch(room_id))[1] == before
            assert await gateway.outcome(await play_ace()) == "OK"
            assert gateway.cards_shown() == {"AS"}
            await gateway.played_out(room_id)

    async def test_a_player_cannot_have_a_room_rebuilt_over_and_over(self, worker, monkeypatch):
        async with worker() as gateway:
            _, _, play_ace = await gateway.dealt()
            monkeypatch.setattr(Match, "_advance", broken)
            sent = [await play_ace() for _ in range(6)]
            assert [await gateway.outcome(each) for each in sent] == ["INTERNAL"] * 4 + ["RATE_LIMITED"] * 2

    async def test_only_a_room_that_cannot_be_rebuilt_is_voided(self, worker, monkeypatch):
        async with worker() as gateway:
            (doomed, watch, play_doomed), (_, _, play_other) = await gateway.dealt(), await gateway.dealt()
            with monkeypatch.context() as patch:
                patch.setattr(Match, "_advance", broken)
                patch.setattr(journal, "rebuild", broken)
                await play_doomed()
                await eventually(lambda: watch in gateway.replies)
            assert gateway.updates[watch][-1].snapshot.result.outcome == game_pb2.OUTCOME_VOIDED
            assert (await gateway.result(doomed)).outcome == game_pb2.OUTCOME_VOIDED
            assert await gateway.outcome(await play_other()) == "OK"

    async def test_a_bug_in_a_bot_does_not_stall_its_table(self, worker, monkeypatch):
        monkeypatch.setattr(agenda, "choose", broken)
        async with worker(normal_turn_seconds=0.01) as gateway:
            await gateway.watch(await gateway.open())
            await eventually(lambda: len(gateway.cards_shown()) >= 2, "cards to be played")

    async def test_a_room_whose_next_move_always_fails_is_voided_in_the_end(self, worker, monkeypatch):
        monkeypatch.setattr(Match, "_advance", broken)
        async with worker(normal_turn_seconds=0.01, stuck_room_seconds=0.2) as gateway:
            watch, _ = await gateway.watch(room_id := await gateway.open())
            await gateway.outcome(watch)
            result = await gateway.result(room_id)
            assert result.outcome == game_pb2.OUTCOME_VOIDED
            assert result.finished_at_ms - result.opened_at_ms >= 200

    async def test_a_room_of_a_later_release_is_left_as_it_is_until_its_time_is_up(self, worker):
        async with worker() as gateway:
            rooms = [(await gateway.dealt())[0] for _ in range(3)]
            async with gateway.database.write() as connection:
                for statement in as_if_from_a_later_release(*rooms[:2]):
                    await connection.execute(statement)
        async with worker() as gateway:
            await gateway.watch(rooms[2])
            for room_id in rooms[:2]:
                assert await gateway.call(0, leave_room={"room_id": room_id}) == "UNAVAILABLE"
                assert not (await gateway.result(room_id)).outcome
            assert REGISTRY.get_sample_value("taheet_rooms_unreadable") == 2
        async with worker(stuck_room_seconds=0.0001) as gateway:
            await gateway.watch(rooms[2])
            assert await gateway.call(0, leave_room={"room_id": rooms[1]}) == "OK"
            assert (await gateway.result(rooms[1])).outcome == game_pb2.OUTCOME_VOIDED

    async def test_moves_and_the_lease_go_on_while_the_shared_pool_is_taken(self, worker):
        async with worker(lease_seconds=3, database_pool_size=3) as gateway, AsyncExitStack() as stack:
            _, _, play_ace = await gateway.dealt()
            connection = await stack.enter_async_context(gateway.database.read())
            renewed_at = WORKERS.select().with_only_columns(WORKERS.c.renewed_at_ms)
            before = await connection.scalar(renewed_at)
            assert await gateway.outcome(await play_ace()) == "OK"

            async def renewed():
                return await connection.scalar(renewed_at) > before

            await eventually(renewed, "the lease to be renewed")

    @pytest.mark.slow
    async def test_a_worker_that_cannot_write_the_journal_is_neither_ready_nor_routed_to(self, worker):
        async def run_sql(statement):
            async with gateway.database.write() as connection:
                await connection.exec_driver_sql(statement)

        async def unrouted():
            return not any(await gateway.routes())

        async with worker(lease_seconds=3) as gateway:
            room_id, _, play_ace = await gateway.dealt()
            await run_sql("CREATE TRIGGER full BEFORE INSERT ON journal BEGIN SELECT RAISE(ABORT, 'no'); END")
            await play_ace()
            await eventually(unrouted, "the routes to name no worker")
            assert await gateway.service.problems() == ["the worker holds no lease"]
            for loop in ("commits", "lease renewal"):
                overdue = partial(REGISTRY.get_sample_value, "taheet_loop_overdue_seconds", {"loop": loop})
                await eventually(overdue, f"{loop} to show as overdue")
            await run_sql("DROP TRIGGER full")
            await gateway.watch(room_id)
            assert await gateway.outcome(await play_ace()) == "OK"
            assert not await gateway.service.problems() and all(await gateway.routes())

    async def test_a_new_practice_room_closes_the_last(self, worker):
        async with worker() as gateway:
            first = await gateway.open(game_pb2.ROOM_KIND_PRACTICE)
            watch, _ = await gateway.watch(first)
            second = await gateway.open(game_pb2.ROOM_KIND_PRACTICE)
            await eventually(lambda: watch in gateway.replies)
            assert (await gateway.result(first)).close_reason == game_pb2.CLOSE_REASON_REPLACED
            assert not (await gateway.result(second)).outcome

    async def test_a_room_that_everyone_left_is_played_out_without_pauses(self, worker):
        async with worker(pause_scale=1000) as gateway:
            result = await gateway.result(await gateway.played_out(await gateway.open()))
            assert len(result.stages) == 1

    async def test_a_finished_match_leaves_memory_without_the_cycle_collector(self, worker):
        def in_memory(room_id):
            return any(isinstance(each, Match) and each.terms.room_id == room_id for each in gc.get_objects())

        async with worker() as gateway:
            gc.disable()
            try:
                room_id = await gateway.open(game_pb2.ROOM_KIND_PRACTICE)
                await gateway.watch(room_id)
                assert in_memory(room_id)
                left = await gateway.send(0, leave_room={"room_id": room_id})
                await eventually(lambda: left in gateway.replies)
                await gateway.watch(await gateway.open())
                await eventually(lambda: not in_memory(room_id), "the room to be freed", seconds=10)
            finally:
                gc.enable()

    async def test_a_full_worker_refuses_new_rooms_and_keeps_its_own_going(self, worker):
        async with worker(max_rooms=1) as gateway:
            _, _, play_ace = await gateway.dealt()
            with pytest.raises(Refusal, match="OVERLOADED") as refusal:
                await gateway.open()
            assert refusal.value.retryable
            await play_ace()
            await eventually(gateway.cards_shown)
