"""No player, present or absent, stalls a table, and none loses a seat to a bad connection."""

import asyncio

import pytest
from tests.e2e.party import Players, any_legal, next_update, reason_of, recorded
from tests.e2e.wire import Wire

from taheet_client import Connection, Patience, Refused
from taheet_proto.game.v1 import game_pb2
from taheet_proto.table.v1 import room_pb2

pytestmark = pytest.mark.slow


async def connected(party, seat):
    """The seats that a newly opened stream shows as connected."""
    async with party.clients[seat].table(party.room_id) as table:
        return list((await next_update(table, room_pb2.Presence)).connected)


@pytest.mark.both_transports
async def test_reconnecting_while_the_old_connection_still_looks_alive(players):
    wire = await players.enter_async_context(Wire(players.url))
    commuter = await players.guest(url=wire.url, patience=Patience(attempt=1, silence=1))
    party = await players.party([commuter, await players.guest()])
    old = wire.go_dead()
    assert not (await next_update(party.tables[0], Connection)).up
    for _ in range(4):
        await party.step()
    # The old connection's end, when the gateway at last sees it, must not take the new one with it.
    steady = await players.table(await players.other_tab(commuter), party.room_id)
    wire.cut(old)
    for _ in range(4):
        await party.step()
    await steady.until(lambda state: state.event_number == party.state.event_number)
    assert vars(steady.state) == vars(party.state)
    assert await connected(party, 1) == [0, 1]
    assert not party.state.seats[0].stand_in


async def test_two_tabs_share_a_seat_and_closing_one_leaves_the_other(players):
    party = await players.party(await players.guests(2))
    seat = party.state.turn.seat
    first = party.tables[seat]
    second = await players.table(await players.other_tab(party.clients[seat]), party.room_id)
    assert second.state.hand == first.state.hand
    played = await second.play("AS")
    await party.settle(played)
    assert "AS" not in first.state.hand

    await first.close()
    party.tables[seat] = second
    await party.settle(played)
    await party.step()
    await party.step()
    assert await connected(party, 1 - seat) == [0, 1]
    await second.close()
    other = party.tables[1 - seat]
    await other.until(lambda _: other.present == {1 - seat})


async def test_reloading_gives_no_fresh_clock(players):
    party = await players.party(await players.guests(2))
    turn = party.state.turn
    await party.mover.close()
    other = party.tables[1 - turn.seat]
    await other.until(lambda _: turn.seat not in other.present)
    for _ in range(3):
        await asyncio.sleep(0.05)
        async with party.clients[turn.seat].table(party.room_id) as reloaded:
            await reloaded.return_to_seat()
            assert reloaded.state.turn.deadline_at_ms == turn.deadline_at_ms > 0


async def test_a_player_who_only_reloads_runs_out_of_time(players):
    party = await players.party(await players.guests(2), speed="fast")
    turn = party.state.turn
    await party.mover.close()
    for _ in range(600):
        async with party.clients[turn.seat].table(party.room_id) as reloaded:
            if reloaded.state.turn is None or reloaded.state.turn.turn != turn.turn:
                return
        await asyncio.sleep(0.05)
    pytest.fail("reloading kept the turn open")


@pytest.mark.parametrize("who", ["host", "next leader"])
async def test_the_match_goes_on_when_a_player_vanishes(players, who):
    party = await players.party(await players.guests(3), speed="fast")
    # The ace of spades is the highest card of the first trick, so its player leads the second.
    gone = 0 if who == "host" else party.state.turn.seat
    await party.tables[gone].close()
    staying = [table for seat, table in enumerate(party.tables) if seat != gone]
    result, _ = await asyncio.gather(*(table.play_out(any_legal) for table in staying))
    assert result.outcome == game_pb2.OUTCOME_FINISHED
    plays = recorded(await party.clients[gone].history.replay(party.room_id), room_pb2.CardPlayed)
    movers = [play.mover for play in plays if play.seat == gone]
    assert movers[:2] == [room_pb2.MOVER_CLOCK] * 2 and set(movers[2:]) == {room_pb2.MOVER_BOT}


async def test_a_request_whose_addressee_vanishes_is_declined_and_play_goes_on(default_system, transport):
    async with Players(default_system.url, transport) as players:
        party = await players.party(await players.guests(3))
        asker = party.mover
        giver = await party.ask(asker.state.seat)
        await party.tables[giver].close()
        answer = await next_update(asker, room_pb2.RequestAnswered)
        assert (answer.accepted, answer.mover) == (False, room_pb2.MOVER_CLOCK)
        await asker.until(lambda state: state.my_turn)
        assert asker.seconds_left > 0
        await asker.play("AS")


async def test_an_idle_player_is_replaced_after_two_turns_and_gets_the_seat_back(players):
    party = await players.party(await players.guests(2), speed="fast", stages=9)
    idle, busy = party.tables
    playing = asyncio.create_task(busy.play_out(any_legal))
    movers = []
    async for update in idle:
        if isinstance(update, room_pb2.CardPlayed) and update.seat == 0:
            movers.append(update.mover)
            if len(movers) == 3:
                break
    assert movers == [room_pb2.MOVER_CLOCK, room_pb2.MOVER_CLOCK, room_pb2.MOVER_BOT]
    assert idle.state.seats[0].stand_in

    await idle.close()
    back = await players.table(party.clients[0], party.room_id)
    await back.until(lambda state: not state.seats[0].stand_in)
    returned = asyncio.create_task(back.play_out(any_legal))
    watching = await players.table(party.clients[1], party.room_id)
    while (
        play := await next_update(watching, room_pb2.CardPlayed)
    ).seat or play.mover != room_pb2.MOVER_PLAYER:
        pass
    playing.cancel()
    returned.cancel()


async def test_a_table_with_nobody_left_finishes_and_its_result_counts(players):
    clients = await players.guests(2)
    room_id, _ = await asyncio.gather(*(client.matchmaking.ranked("hasty") for client in clients))
    async with clients[0].table(room_id) as table:
        await table.leave()  # The other never even arrives.
    paid = [(await client.wallet.settlement(room_id, wait=120)).coins for client in clients]
    assert sorted(paid) == [-100, 100]
    assert len((await clients[0].ranking.changes(room_id)).changes) == 2


async def test_a_move_sent_twice_or_late_is_played_once(players):
    party = await players.party(await players.guests(2))
    opener, turn = party.mover, party.state.turn.turn
    numbers = await asyncio.gather(*(opener.play("AS") for _ in range(3)))
    assert len(set(numbers)) == 1
    await party.settle(numbers[0])
    await party.step()
    assert party.mover is opener
    # Its turn has come round again, which is when a late copy would do harm.
    assert await opener.play("AS", turn=turn) == numbers[0]
    assert await reason_of(opener.play(opener.state.hand[-1], turn=turn)) == "TURN_PASSED"
    await party.finish()
    plays = recorded(await party.clients[0].history.replay(party.room_id), room_pb2.CardPlayed)
    assert [play.turn for play in plays] == list(range(turn, turn + len(plays)))


async def test_a_move_that_races_the_clock_ends_one_way(players):
    party = await players.party(await players.guests(2), speed="fast")
    outcomes = {}

    async def cut_it_fine(table):
        for early in (0.02, 0.004, 0, -0.02):
            await table.until(lambda state: state.my_turn)
            turn, card = table.state.turn.turn, any_legal(table.state)
            await asyncio.sleep((table.seconds_left or 0) - early)
            try:
                await table.play(card)
                outcomes[turn] = (card, True)
            except Refused as refusal:
                assert refusal.reason == "TURN_PASSED"
                outcomes[turn] = (card, False)
            # A prompt move, or a second timeout in a row would let the bot finish the match at once.
            await table.until(lambda state, turn=turn: state.my_turn and state.turn.turn > turn)
            played = await table.play(any_legal(table.state))
            await table.until(lambda state, played=played: state.event_number > played)
        await table.play_out(any_legal)

    await asyncio.gather(cut_it_fine(party.tables[0]), party.tables[1].play_out(any_legal))
    plays = recorded(await party.clients[0].history.replay(party.room_id), room_pb2.CardPlayed)
    by_turn = {play.turn: play.card for play in plays}
    assert len(by_turn) == len(plays) and len(outcomes) == 4
    for turn, (card, acknowledged) in outcomes.items():
        assert (by_turn[turn] == card) == acknowledged


async def test_a_card_request_and_a_play_at_the_same_instant_are_put_in_order(players):
    party = await players.party(await players.guests(4))
    for asker in (0, 1, 2, 3, 0, 1):
        mover, turn = party.mover, party.state.turn.turn
        card = any_legal(mover.state)
        calls = [mover.play(card), party.tables[asker].request_cards((asker + 1) % 4)]
        order = 1 if asker % 2 else -1
        played, asked = (await asyncio.gather(*calls[::order], return_exceptions=True))[::order]
        assert isinstance(asked, int)
        for table in party.tables:
            await table.until(lambda state: state.request)
        if isinstance(played, Refused):
            assert (played.reason, party.state.turn.turn) == ("REQUEST_PENDING", turn)
            assert card in mover.state.hand
        else:
            assert party.state.turn.turn == turn + 1
        await party.answer(False)


@pytest.mark.parametrize("fault", ["dead gateway", "silent gateway", "dead workers", "drained workers"])
async def test_the_client_resumes_with_no_gap_and_no_repeat(default_system, fault, transport):
    system = default_system

    def inflict():
        match fault:
            case "dead gateway":
                system.kill("gateway")
            case "silent gateway":
                system.freeze("gateway")
            case _:
                for worker in system.names("table"):
                    system.kill(worker) if fault == "dead workers" else system.terminate(worker)

    await asyncio.to_thread(system.wait_ready)
    async with Players(system.url, transport) as players:
        patience = Patience(attempt=2, call=120, silence=2 if fault == "silent gateway" else 35)
        party = await players.party([await players.guest(patience=patience) for _ in range(4)])
        watching = await players.table(party.clients[0], party.room_id)
        first, seen, broke = watching.state.event_number, [], asyncio.Event()

        async def watch():
            async for update in watching:
                assert not isinstance(update, room_pb2.Snapshot)
                if isinstance(update, Connection):
                    broke.set()
                elif not isinstance(update, room_pb2.Presence):
                    seen.append((watching.state.event_number, update))

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(watch())
            for _ in range(6):
                await party.step()
            await asyncio.to_thread(inflict)
            tasks.create_task(party.finish())
            if fault == "silent gateway":
                try:
                    await asyncio.wait_for(broke.wait(), 60)
                finally:
                    system.thaw("gateway")

        assert [number for number, _ in seen] == list(range(first + 1, first + 1 + len(seen)))
        plays = recorded(await party.clients[0].history.replay(party.room_id), room_pb2.CardPlayed)
        assert [update for _, update in seen if isinstance(update, room_pb2.CardPlayed)] == plays
        assert {play.mover for play in plays} == {room_pb2.MOVER_PLAYER}
