"""What players and spectators can do around the cards."""

import asyncio

import pytest
from tests.e2e.party import any_legal, next_update, reason_of, recorded
from tests.support.waiting import eventually

from taheet_bots.hints import HintReason
from taheet_client import Refused
from taheet_proto.game.v1 import game_pb2
from taheet_proto.matchmaking.v1 import lounge_pb2
from taheet_proto.table.v1 import room_pb2, table_pb2


async def test_the_state_kept_from_events_is_always_what_a_snapshot_shows(players):
    party = await players.party(await players.guests(4), stages=2)

    async def compare(seat):
        async with party.clients[seat].table(party.room_id) as fresh:
            assert vars(fresh.state) == vars(party.tables[seat].state)

    moves = 0
    while not party.state.over:
        if moves in (2, 5):
            giver = await party.ask(moves % 4)
            for seat in range(4):
                await compare(seat)
            await party.answer(moves == 5)
            await compare(giver)
        await compare(moves % 4)
        await party.step()
        moves += 1


async def test_illegal_cards_are_refused_by_name_and_change_nothing(players):
    party = await players.party(await players.guests(2))
    opener, other = party.mover, party.tables[1 - party.state.turn.seat]
    before = party.state.event_number
    assert await reason_of(opener.play(opener.state.hand[-1])) == "MUST_OPEN_WITH_ACE_OF_SPADES"
    assert await reason_of(opener.play(other.state.hand[0])) == "CARD_NOT_HELD"
    assert await reason_of(opener.play("ZZ")) == "INVALID_FIELD"
    assert await reason_of(other.play(other.state.hand[0])) == "NOT_YOUR_TURN"
    assert await reason_of(other.request_cards(opener.state.seat)) == "TOO_FEW_ACTIVE"
    assert await opener.play("AS") == before + 1


async def test_table_talk_reaches_all_but_those_who_muted_the_speaker(players):
    party = await players.party(await players.guests(3), spectators_allowed=True)
    watching = await players.table(await players.guest(), party.room_id)
    loud, deaf, other = party.tables
    await deaf.set_preferences(muted_seats=[0])
    await loud.say("hello")
    for table in (loud, other, watching):
        assert await next_update(table, room_pb2.Talk) == room_pb2.Talk(seat=0, phrase=room_pb2.PHRASE_HELLO)
    await other.say("emoji_fire")
    assert (await next_update(deaf, room_pb2.Talk)).seat == 2
    await deaf.set_preferences()
    await loud.say("sorry")
    assert (await next_update(deaf, room_pb2.Talk)).phrase == room_pb2.PHRASE_SORRY


async def test_table_talk_is_rate_limited_for_each_seat(players):
    party = await players.party(await players.guests(2))
    said = await asyncio.gather(*(party.tables[0].say("oops") for _ in range(12)), return_exceptions=True)
    refusals = [each for each in said if isinstance(each, Refused)]
    assert 3 <= said.count(None) < 12
    assert {refusal.reason for refusal in refusals} == {"RATE_LIMITED"}
    assert all(refusal.retry_after > 0 for refusal in refusals)
    await party.tables[1].say("oops")


async def test_a_spectator_sees_public_cards_and_can_do_nothing(players):
    party = await players.party(await players.guests(3), spectators_allowed=True)
    spectator = await players.guest()
    watching = await players.table(spectator, (await spectator.lounges.get(party.lounge.code)).room_id)
    assert (watching.state.seat, watching.state.hand, watching.state.legal) == (None, [], [])
    await party.ask(0)
    await watching.until(lambda state: state.request)
    attempts = [
        watching.play("AS"),
        watching.request_cards(1),
        watching.answer(True),
        watching.say("hello"),
        watching.set_preferences(decline_requests=True),
        watching.hint(),
        watching.leave(),
        watching.return_to_seat(),
    ]
    assert {await reason_of(attempt) for attempt in attempts} == {"NOT_SEATED"}
    await party.answer(False)
    await party.step()
    assert (await next_update(watching, room_pb2.CardPlayed)).card == "AS"


async def test_other_rooms_cannot_be_watched(players):
    party = await players.party(await players.guests(2))
    stranger = await players.guest()
    for room_id in (party.room_id, await party.clients[0].matchmaking.practice()):
        assert await reason_of(players.table(stranger, room_id)) == "NOT_SEATED"
    assert await reason_of(players.table(stranger, "0" * 32)) == "ROOM_NOT_FOUND"


async def test_requests_can_be_declined_in_advance_and_two_refusals_end_the_asking(players):
    party = await players.party(await players.guests(3))
    await party.tables[1].set_preferences(decline_requests=True)
    for _ in range(2):
        await party.tables[0].request_cards(1)
        assert not (await next_update(party.tables[0], room_pb2.RequestAnswered)).accepted
    assert await reason_of(party.tables[0].request_cards(2)) == "DECLINED_TWICE"


async def test_a_bot_always_gives_its_hand(players):
    party = await players.party([await players.guest()], bots=2)
    table = party.tables[0]
    await table.until(lambda state: state.my_turn)
    await table.request_cards(1)
    answer = await next_update(table, room_pb2.RequestAnswered)
    assert (answer.accepted, answer.mover, len(answer.cards)) == (True, room_pb2.MOVER_BOT, answer.count)


@pytest.mark.slow
async def test_the_coach_hints_in_practice_and_reviews_afterwards(players):
    client = await players.guest()
    table = await players.table(client, await client.matchmaking.practice(speed="instant"))
    for _ in range(3):
        await table.until(lambda state: state.my_turn)
        hint = await table.hint()
        assert hint.card in table.state.legal and hint.reason in list(HintReason)
        played = await table.play(hint.card)
        await table.until(lambda state, played=played: state.event_number >= played)
    await table.play_out(any_legal)

    plays = recorded(await client.history.replay(table.room_id), room_pb2.CardPlayed)
    mine = {(play.turn, play.card) for play in plays if play.seat == table.state.seat}
    review = await client.history.full_review(table.room_id)
    assert review.own_plays == len(mine)
    for mistake in review.mistakes:
        assert (mistake.turn, mistake.played) in mine
        assert mistake.better.card != mistake.played
        assert 0 <= mistake.loss_chance_better < mistake.loss_chance_played <= 1
    assert await reason_of((await players.guest()).history.review(table.room_id)) == "NOT_SEATED"


async def test_a_rematch_is_offered_accepted_and_dealt_afresh(players):
    host, guest = await players.guests(2)
    first = await players.party([host, guest])
    await first.finish()
    # Straight away: a player does not know that matchmaking hears of the end a moment after they do.
    lounge = await guest.lounges.rematch(first.lounge)
    assert (lounge.state, lounge.host_id) == (lounge_pb2.LOUNGE_STATE_OPEN, guest.player_id)
    assert (await host.matchmaking.status()).rematch.code == first.lounge.code
    waiting = asyncio.create_task(host.lounges.started(await host.lounges.rematch(lounge)))
    room_id = await guest.lounges.start(lounge)
    assert await waiting == room_id != first.room_id
    assert (await players.table(host, room_id)).state.room.seed_hashes != first.state.room.seed_hashes


async def test_history_lists_a_players_own_matches_newest_first_and_loses_a_deleted_name(players):
    client, friend = await players.guest("ليلى"), await players.guest("Omar")
    party = await players.party([client, friend])
    await party.finish()
    practice = await players.table(client, await client.matchmaking.practice(seats=2, speed="instant"))
    await practice.play_out(any_legal)

    matches = [match async for match in client.history.matches(page_size=1)]
    assert [match.room_id for match in matches] == [practice.room_id, party.room_id]
    assert [seat.display_name for seat in matches[1].seats] == ["ليلى", "Omar"]
    assert [match.kind async for match in client.history.matches("lounge")] == [game_pb2.ROOM_KIND_LOUNGE]
    assert [match.room_id async for match in friend.history.matches()] == [party.room_id]
    late = table_pb2.PlayCardRequest(room_id=party.room_id, turn=9999, card="AS")
    assert await reason_of(client.call(late, table_pb2.PlayCardResponse)) == "MATCH_OVER"
    assert (await players.table(client, party.room_id)).state.result.standings == matches[1].standings

    await friend.accounts.delete()

    async def nameless():
        replay = await client.history.replay(party.room_id)
        return b"Omar" not in replay.SerializeToString()

    await eventually(nameless)
