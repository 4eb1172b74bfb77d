"""The pure parts of tournaments: the shape of rounds, an arena's tables, places, prizes and local times."""

import random
from datetime import datetime, time

import pytest

from taheet_matchmaking.recurrence import Recurrence, moment_ms, read_clock, read_daily, read_local, read_zone
from taheet_matchmaking.settings import SEATS
from taheet_matchmaking.tournaments.arena import SHORT_TABLES_AFTER_MS, Waiting, arena_tables
from taheet_matchmaking.tournaments.knockout import rounds_from, shape_of
from taheet_matchmaking.tournaments.peers import finishing_order
from taheet_matchmaking.tournaments.standings import prizes_for, ranked
from taheet_matchmaking.tournaments.tournament import MOST_ENTRANTS, Entry
from taheet_proto.game.v1.game_pb2 import MatchResult

TERMS = [(seats, advance) for seats in SEATS for advance in range(1, seats // 2 + 1)]


def check_fair(players, seats, advance, later):
    """`later` remembers the fields whose remaining rounds have been checked."""
    first = shape_of(players, seats, advance)
    largest, smallest = first.groups[0], first.groups[-1]
    assert sum(first.groups) == players and largest - smallest <= 1, (players, first)
    assert first.advance <= smallest and first.advance < largest <= seats, (players, first)
    if first.through > 1 and first.through not in later:
        later.add(first.through)
        rounds = list(rounds_from(first.through, seats, advance))
        assert not any(each.byes for each in rounds), (players, rounds)
        assert seats % advance or all(set(each.groups) == {seats} for each in rounds), (players, rounds)
        assert (len(rounds[-1].groups), rounds[-1].through) == (1, 1)


@pytest.mark.parametrize("step", [37, pytest.param(1, marks=pytest.mark.slow)])
def test_every_field_gets_even_tables_and_byes_only_in_its_first_round(step):
    for seats, advance in TERMS:
        later = set()
        for players in {*range(4, 70), *range(MOST_ENTRANTS, 3, -step)}:
            check_fair(players, seats, advance, later)


def test_the_usual_brackets():
    assert [each.tables for each in rounds_from(1024, 4, 2)] == [256, 128, 64, 32, 16, 8, 4, 2, 1]
    assert [(each.tables, each.byes) for each in rounds_from(5, 2, 1)] == [(1, 3), (2, 0), (1, 0)]
    assert [each.groups for each in rounds_from(40, 4, 1)] == [(3,) * 8 + (2,) * 8, (4,) * 4, (4,)]


def test_an_arena_seats_the_longest_waiting_with_their_like_and_short_tables_only_after_a_wait():
    def tables(waited_ms, seats=4):
        waiting = [Waiting(str(n), points=n % 2 * 10, waited_ms=waited_ms - n) for n in range(9)]
        return ["".join(sorted(table)) for table in arena_tables(waiting, seats, random.Random(1))]

    assert tables(100) == ["1357", "0246"]
    assert [len(table) for table in tables(SHORT_TABLES_AFTER_MS)] == [3, 3, 3]
    assert sorted("".join(tables(SHORT_TABLES_AFTER_MS, seats=2))) == list("01234567")
    assert arena_tables([Waiting("alone", 0, 10**6)], 4, random.Random(1)) == []


def test_seats_that_a_match_leaves_equal_are_parted_by_its_last_stage():
    result = MatchResult(
        seats=[{"player_id": each} for each in "abc"],
        stages=[{"order": [0, 1, 2]}, {"order": [1, 0, 2]}],
        standings=[{"seat": 0, "place": 1}, {"seat": 1, "place": 1}, {"seat": 2, "place": 3}],
    )
    assert finishing_order(result) == ("b", "a", "c")
    assert finishing_order(MatchResult()) == ()


def test_an_arena_is_ranked_by_points_then_wins_then_fewer_matches():
    records = {"a": (6, 1, 3), "b": (6, 2, 4), "c": (6, 1, 2), "d": (7, 0, 9), "e": (6, 1, 3), "f": (0, 0, 0)}
    entries = [Entry(key, 0, points=p, wins=w, matches=m) for key, (p, w, m) in records.items()]
    entries.append(Entry("g", 0, points=99, matches=9, removed=True))
    assert [f"{place}{entry.player_id}" for place, entry in ranked(entries)] == [
        "1d",
        "2b",
        "3c",
        "4a",
        "4e",
        "0f",
        "0g",
    ]


def test_prizes_always_sum_to_the_pool_and_never_favour_a_lower_place():
    rng = random.Random(7)
    for _ in range(500):
        places = []
        while len(places) < rng.randint(1, 12):
            places += [len(places) + 1] * rng.randint(1, 4)
        percents, pool = (
            rng.choice([[100], [50, 30, 20], [25] * 4, [99, 1]]),
            rng.randrange(10 ** rng.randint(1, 9)),
        )
        prizes = prizes_for(places, percents, pool)
        assert sum(prizes) == pool and prizes == sorted(prizes, reverse=True), (places, percents, pool)
        assert not any(prize for place, prize in zip(places, prizes, strict=True) if place > len(percents))
    assert prizes_for([1, 2], [50, 30, 20], 80) == [50, 30]
    assert prizes_for([1, 1, 3], [50, 30, 20], 100) == [40, 40, 20]


def utc(text):
    return moment_ms(datetime.fromisoformat(text), "UTC")


@pytest.mark.parametrize(
    ("at", "zone", "weekdays", "after", "expected"),
    [
        (time(20), "Asia/Riyadh", (), "2027-01-05 16:59", "2027-01-05 17:00"),
        (time(20), "Asia/Riyadh", (), "2027-01-05 17:00", "2027-01-06 17:00"),
        (time(1), "Asia/Riyadh", (5,), "2027-01-05 00:00", "2027-01-07 22:00"),
        # The same time on the clock on both sides of a change.
        (time(20), "Europe/London", (), "2027-03-27 20:00", "2027-03-28 19:00"),
        # 01:30 does not exist on that day, and becomes 02:30.
        (time(1, 30), "Europe/London", (), "2027-03-27 02:00", "2027-03-28 01:30"),
        # 01:30 comes twice on that day, and only the first counts.
        (time(1, 30), "Europe/London", (), "2027-10-30 12:00", "2027-10-31 00:30"),
        (time(1, 30), "Europe/London", (), "2027-10-31 00:30", "2027-11-01 01:30"),
    ],
)
def test_a_repeating_time_follows_the_clocks_of_its_place(at, zone, weekdays, after, expected):
    assert Recurrence(at, zone, weekdays).next_after(utc(after)) == utc(expected)


def test_times_and_zones_are_read_as_typed():
    assert read_daily("\u200f٢٠:٠٠  asia/RIYADH ") == Recurrence(time(20), "Asia/Riyadh")
    assert (
        read_local("٢٠٢٧/٣/٢٠ 8.30")
        == read_local("2027-03-20T08:30")
        == datetime.fromisoformat("2027-03-20 08:30")
    )
    for read, typed in (
        (read_clock, "24:00"),
        (read_local, "2027-02-30 10:00"),
        (read_zone, "../../etc/passwd"),
        (read_zone, "localtime"),
        (read_zone, "x" * 10_000),
    ):
        with pytest.raises(ValueError, match="must"):
            read(typed)
