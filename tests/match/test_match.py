import pytest
from tests.match.playing import OPENED_AT, REQUEST_MS, TURN_MS, Sitting, terms_for

from taheet_match import agenda
from taheet_match import commands as do
from taheet_match import events as saw
from taheet_match.commands import Mover
from taheet_match.kinds import RoomKind
from taheet_match.match import RECENT_EVENTS
from taheet_match.refusals import Refused
from taheet_match.scoring import CloseReason, Outcome, Result, StageResult, Tally
from taheet_match.standings import winners
from taheet_rules import Card, TableCard

THREE = ("AS 2H 5D 9C", "3S KH 6D TC", "4S 4H 7D JC")
ACE = Card.parse("AS")


def refused(reason):
    return pytest.raises(Refused, match=reason)


def test_a_move_sent_twice_changes_nothing_and_keeps_its_event_number():
    table = Sitting.dealt(*THREE)
    move = do.PlayCard(0, 1, ACE)
    table.apply(move)
    table.play("3S 4S 2H")
    assert table.apply(move) is None
    assert table.match.number_of_play(move) == 3


def test_the_last_move_of_a_match_can_be_sent_twice():
    table = Sitting.dealt("AS", "3S 4S")
    table.play("AS 3S")
    assert table.match.result.outcome is Outcome.FINISHED
    assert table.apply(do.PlayCard(1, 2, Card.parse("3S"))) is None
    with refused("MATCH_OVER"):
        table.apply(do.PlayCard(1, 2, Card.parse("4S")))


def test_a_late_move_is_not_played_in_a_later_turn():
    table = Sitting.dealt(*THREE)
    table.play("AS 3S 4S")
    with refused("TURN_PASSED"):
        table.apply(do.PlayCard(0, 1, Card.parse("2H")))
    with refused("NOT_YOUR_TURN"):
        table.apply(do.PlayCard(0, 9, Card.parse("2H")))


@pytest.mark.parametrize("player_first", [True, False])
def test_a_move_at_the_instant_that_the_clock_runs_out_is_played_once(player_first):
    table = Sitting.dealt("AS 2H", "3S 9S", "4S 4H")
    table.play("AS")
    table.now = table.due
    by_clock = agenda.next_command(table.match, table.rng, all_here=False)
    by_player = do.PlayCard(1, 2, next(card for card in table.match.stage.legal if card != by_clock.card))
    first, second = (by_player, by_clock) if player_first else (by_clock, by_player)
    table.apply(first)
    with refused("TURN_PASSED"):
        table.apply(second)
    assert [entry.card for entry in table.match.stage.table] == [ACE, first.card]


def test_a_request_that_beats_a_play_holds_it_up_and_the_play_stands_afterwards():
    table = Sitting.dealt(*THREE)
    table.ask(1, 2)
    with refused("REQUEST_PENDING"):
        table.apply(do.PlayCard(0, 1, ACE))
    table.answer(accept=False)
    assert table.apply(do.PlayCard(0, 1, ACE))[0] == saw.CardPlayed(1, 0, ACE, Mover.PLAYER)


def test_a_request_and_its_answer_can_be_sent_twice():
    table = Sitting.dealt(*THREE)
    ask, decline = do.Ask(1, 2, "key"), do.AnswerRequest(2, 1, False)
    table.apply(ask)
    assert table.apply(ask) is None
    table.apply(decline)
    assert (table.apply(ask), table.apply(decline), table.match.request) == (None, None, None)
    with refused("NO_REQUEST"):
        table.apply(do.AnswerRequest(2, 1, True))


def test_an_unanswered_request_is_declined_and_the_turn_keeps_the_time_it_had():
    table = Sitting.dealt(*THREE)
    table.now += 15_000
    table.ask(1, 2)
    answered, turn = table.wait()
    assert (answered.accepted, answered.mover) == (False, Mover.CLOCK)
    assert table.now == OPENED_AT + 15_000 + REQUEST_MS
    assert (turn.turn, turn.deadline_at_ms - table.now) == (1, TURN_MS - 15_000)


def test_a_player_declined_twice_may_ask_again_only_in_the_next_stage():
    table = Sitting(terms_for("ppp", stages=2))
    table.wait()
    for giver in (0, 2):
        table.ask(1, giver)
        table.answer(accept=False)
    with refused("DECLINED_TWICE"):
        table.ask(1, 2)
    while table.match.stage_number == 1:
        table.wait()
    assert table.ask(1, 2)


def test_a_player_can_decline_all_requests_at_once():
    table = Sitting.dealt(*THREE)
    table.apply(do.Prefer(2, decline_requests=True, muted=0))
    table.ask(1, 2)
    assert (table.wait()[0].accepted, table.now) == (False, OPENED_AT)


@pytest.mark.parametrize("who", ["ppb", "ppp"])
def test_a_seat_that_the_system_plays_accepts(who):
    table = Sitting.dealt(*THREE, who=who)
    table.apply(do.Prefer(2, decline_requests=True, muted=0))
    if who == "ppp":
        table.apply(do.Leave(2))
    table.ask(1, 2)
    assert table.wait()[0].accepted


def test_a_gift_that_completes_a_burn_shows_who_answers_for_each_card():
    table = Sitting.dealt("AS 2H", "3S KH", "4S 4H", "5S 5H")
    table.play("AS 3S 4S")
    for asker, giver in ((1, 0), (2, 3)):
        table.ask(asker, giver)
        events = table.answer(accept=True)
    assert events[1].cards[0] == TableCard(0, ACE, 1)
    assert (events[1].taheet, events[1].seat) == (False, 1)
    assert events[2:4] == [saw.WentOut(0, 1), saw.WentOut(3, 2)]


def test_two_timeouts_in_a_row_hand_the_seat_to_the_bot_and_returning_takes_it_back():
    table = Sitting.dealt("AS KS QS JS", "2S 3S 4S 5S")
    for stand_in in (False, True):
        assert table.due == table.now + TURN_MS
        assert table.wait()[0].mover is Mover.CLOCK
        assert table.match.seats[0].stand_in is stand_in
        table.play(str(next(iter(table.match.stage.legal))))
    assert table.due < table.now + TURN_MS / 5
    started = table.now
    table.now += 500
    assert table.apply(do.Return(0)) == [saw.SeatChanged(0, False, False)]
    assert table.due == started + TURN_MS


def test_a_move_between_two_timeouts_keeps_the_seat():
    table = Sitting.dealt("AS KS QS JS", "2S 3S 4S 5S")
    table.wait()
    table.play("2S KS 3S")
    table.wait()
    assert not table.match.seats[0].stand_in


def test_credit_moves_both_clocks_by_the_time_lost():
    table = Sitting.dealt(*THREE)
    table.ask(1, 2)
    table.now += 4000
    credited = saw.ClocksCredited(OPENED_AT + TURN_MS + 3000, OPENED_AT + REQUEST_MS + 3000)
    assert table.apply(do.Credit(3000)) == [credited]
    assert table.answer(accept=False)[-1].deadline_at_ms == table.now + TURN_MS


@pytest.mark.parametrize("seats", [2, 4, 13])
def test_a_table_with_nobody_left_finishes_by_itself(seats):
    result = Sitting(terms_for("p" * seats, stages=3, stake=50)).play_out().match.result
    assert (result.outcome, len(result.stages)) == (Outcome.FINISHED, 3)
    assert all(stage.coins[stage.order[-1]] == -50 and sum(stage.coins) == 0 for stage in result.stages)


@pytest.mark.parametrize("visited", [True, False])
def test_an_idle_practice_room_closes(visited):
    table = Sitting(terms_for("pbbb", kind=RoomKind.PRACTICE, turn_ms=0))
    if visited:
        table.apply(do.Deal())
    assert table.play_out().match.result.outcome is Outcome.CLOSED
    assert table.now >= OPENED_AT + 900_000


def test_a_cycling_stage_ends_with_the_trick_that_holds_its_thousandth_play():
    table = Sitting.dealt("AS 2D 2H 3H", "2S 3D", "3S 2C 3C")
    table.play("AS 2S 3S")
    tricks = ["2D 3D 2C", "2C 3C 2H", "2H 3H 2D"]
    while table.match.result is None:
        table.play(tricks[(table.match.stage.plays // 3 - 1) % 3])
    (stage,) = table.match.result.stages
    assert (table.match.stage.plays, stage.cut_short) == (1002, True)
    assert [len(hand) for hand in table.match.stage.hands] == [3, 1, 2]
    assert stage.order == (1, 2, 0)


def test_standings_go_by_stages_lost_and_then_by_places():
    orders = [(0, 1, 2, 3), (2, 1, 3, 0), (0, 2, 1, 3), (0, 1, 2, 3)]
    stages = tuple(StageResult(order, (), (0,) * 4, False) for order in orders)
    places = [(each.seat, each.place) for each in Result(Outcome.FINISHED, 0, stages).standings()]
    assert places == [(1, 1), (2, 1), (0, 3), (3, 4)]
    assert winners(orders) == {1, 2}


def test_tallies_count_taheets_and_burns():
    table = Sitting.dealt("AS 2H", "3S 4D")
    table.play("AS 3S 2H 4D")
    assert table.match.result.stages[0].tallies == (Tally(0, 1, 1), Tally(1, 0, 0))


def test_a_viewer_too_far_behind_or_ahead_gets_no_events():
    room = Sitting(terms_for(stages=9)).play_out().match
    assert len(room.events_after(room.event_number - RECENT_EVENTS)) == RECENT_EVENTS
    assert room.events_after(room.event_number) == []
    assert room.events_after(room.event_number - RECENT_EVENTS - 1) is None
    assert room.events_after(room.event_number + 1) is None


def miss_turns(table, seat, count):
    """Let the seat's next turns pass, and give who chose each card. The other seat follows at once."""
    movers = []
    for _ in range(count):
        assert table.match.stage.turn == seat
        movers.append(table.wait()[0].mover)
        table.play(str(next(iter(table.match.stage.legal))))
    return movers


LONG_LEAD = ("AS KS QS JS TS 9S AH", "2S 3S 4S 5S 6S 7S 2H")


@pytest.mark.parametrize("missed_before", [1, 2, 3])
def test_after_a_persons_act_it_takes_two_more_missed_turns_to_lose_the_seat(missed_before):
    table = Sitting.dealt(*LONG_LEAD)
    miss_turns(table, 0, missed_before)
    table.apply(do.Return(0))
    assert miss_turns(table, 0, 3) == [Mover.CLOCK, Mover.CLOCK, Mover.BOT]


def test_opening_the_room_afresh_gets_the_seat_back_once_for_each_card_played():
    table = Sitting.dealt(*LONG_LEAD)
    assert not table.match.returns_on_arrival(0)
    miss_turns(table, 0, 2)
    assert table.match.returns_on_arrival(0)
    table.apply(do.Return(0))
    miss_turns(table, 0, 2)
    assert table.match.seats[0].stand_in and not table.match.returns_on_arrival(0)


def test_a_journal_of_the_first_release_still_loses_the_seat_one_turn_after_a_return():
    table = Sitting.dealt(*LONG_LEAD)
    miss_turns(table, 0, 2)
    table.apply(do.Return(0))
    card = next(iter(table.match.stage.legal))
    assert saw.SeatChanged(0, True, False) in table.apply(do.PlayCard(0, table.match.turn, card, Mover.CLOCK))


def test_a_room_with_no_clock_says_when_it_will_close_on_its_persons_turn_alone():
    table = Sitting.dealt("AS 2H", "3S 4H", who="pb", kind=RoomKind.PRACTICE, turn_ms=0)
    assert table.match.recent[-1].closes_at_ms == table.due == OPENED_AT + 900_000
    assert table.play("AS")[-1].closes_at_ms == 0
    assert Sitting.dealt(*THREE).match.recent[-1].closes_at_ms == 0


@pytest.mark.parametrize(
    ("command", "after_ms", "reason"),
    [
        (do.Leave(0), 900_000, CloseReason.LEFT),
        (do.Close(), 899_999, CloseReason.REPLACED),
        (do.Close(), 900_000, CloseReason.IDLE),
    ],
)
def test_a_practice_room_says_why_it_closed(command, after_ms, reason):
    table = Sitting.dealt("AS 2H", "3S 4H", who="pb", kind=RoomKind.PRACTICE, turn_ms=0)
    table.now += after_ms
    assert table.apply(command)[-1].result.close_reason is reason
