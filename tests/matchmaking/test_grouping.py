import random

from hypothesis import given, settings
from hypothesis import strategies as st

from taheet_matchmaking.queues.grouping import Waiting, Window, group
from taheet_matchmaking.queues.ticket import Ticket, ranked_room
from taheet_matchmaking.seating.room import Player
from taheet_matchmaking.settings import DEFAULT_QUEUES

WINDOW = Window(start=100, growth_per_second=50)


def names(tables):
    return [sorted(player.ticket_id for player in table) for table in tables]


def test_players_sit_with_the_nearest_ratings():
    waiting = [Waiting("a", 1500, 0), Waiting("b", 1590, 1), Waiting("c", 1510, 2), Waiting("d", 1600, 3)]
    assert names(group(waiting, 2, WINDOW, 10)) == [["a", "c"], ["b", "d"]]


def test_the_window_widens_with_the_wait():
    waiting = [Waiting("a", 1500, 0), Waiting("b", 1800, 0)]
    assert group(waiting, 2, WINDOW, 3_999) == []
    assert names(group(waiting, 2, WINDOW, 4_000)) == [["a", "b"]]


def test_the_longest_wait_is_served_first_whatever_its_rating():
    waiting = [Waiting("new", 1500, 900), Waiting("newer", 1501, 950), Waiting("old", 1590, 0)]
    assert names(group(waiting, 2, WINDOW, 1000)) == [["newer", "old"]]


def test_bots_fill_one_table_for_those_who_may_meet_them_once_the_first_has_waited():
    waiting = [
        Waiting("a", 1500, 0),
        Waiting("b", 1500, 9_000),
        Waiting("rich", 1500, 0, may_meet_bots=False),
    ]
    assert group(waiting, 4, WINDOW, 9_999, bots_after_ms=10_000) == []
    assert names(group(waiting, 4, WINDOW, 10_000, bots_after_ms=10_000)) == [["a", "b"]]
    assert group(waiting, 4, WINDOW, 99_000) == []


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.tuples(st.integers(900, 2100), st.integers(0, 9_000)), max_size=60), st.integers(2, 13))
def test_tables_are_full_apart_and_inside_a_window_and_no_more_could_be_made(entries, seats):
    waiting = [Waiting(str(number), *entry) for number, entry in enumerate(entries)]
    tables = group(waiting, seats, WINDOW, 9_000)

    def in_reach(chooser, others):
        return [
            each
            for each in others
            if abs(each.rating - chooser.rating) <= WINDOW.after(9_000 - chooser.since_ms)
        ]

    seated = [player for table in tables for player in table]
    assert len(set(seated)) == len(seated) == seats * len(tables)
    assert all(in_reach(table[0], table) == table for table in tables)
    left = set(waiting) - set(seated)
    assert all(len(in_reach(player, left)) < seats for player in left)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    st.lists(st.integers(1400, 1600), max_size=30),
    st.sets(st.tuples(st.integers(0, 12), st.integers(13, 35))),
    st.integers(2, 6),
)
def test_flagged_pairs_never_meet_and_nobody_is_left_behind_for_it(ratings, pairs, seats):
    waiting, apart = [Waiting(str(n), rating, n, player_id=n) for n, rating in enumerate(ratings)], {}
    for first, second in pairs:
        apart.setdefault(first, set()).add(second)
        apart.setdefault(second, set()).add(first)
    tables = group(waiting, seats, WINDOW, 9_000, bots_after_ms=0, apart=apart)
    assert sorted(player for table in tables for player in table) == sorted(waiting)
    assert not pairs & {(a.player_id, b.player_id) for table in tables for a in table for b in table}


def test_a_flagged_player_who_was_passed_over_is_next():
    waiting = [Waiting(name, 1500 + since, since, player_id=name) for since, name in enumerate("abcde")]
    assert names(group(waiting, 2, WINDOW, 10, apart={"a": {"b"}, "b": {"a"}})) == [["a", "c"], ["b", "d"]]


def test_seats_are_random():
    ticket, rng = Ticket("ticket", Player("id", "name"), DEFAULT_QUEUES[0], 1500, True, 0), random.Random(1)
    assert {ranked_room("room", [ticket], rng).seats.index(ticket.player) for _ in range(50)} == {0, 1, 2, 3}
