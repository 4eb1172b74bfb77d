"""Codes, names, settings and refusals: what people type and read."""

import random

import pytest
from pydantic import ValidationError
from tests.matchmaking.replicas import TOKEN, refused

from taheet_economy.settings import EconomySettings
from taheet_matchmaking.api.messages import read_title
from taheet_matchmaking.lounges.codes import Address, read_address
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.codes import new_code, show_code
from taheet_matchmaking.seating.live_settings import LiveSettings
from taheet_matchmaking.seating.room import StakeRefusal
from taheet_matchmaking.settings import MatchmakingSettings
from taheet_proto.matchmaking.v1 import reason_pb2


@pytest.mark.parametrize(
    "typed",
    [
        "KRMT4019",
        "krmt 4019",
        " K r M t-40 19\n",
        "KRMT ٤٠١٩",
        "krmt۴۰۱۹",
        "\u200fKRMT 4OI9\u200e",
        "4019 KRMT",
        "https://taheet.example/lounge/KRMT4019",
        "\u200fتعال نلعب: https://taheet.example/lounge/krmt%20٤٠١٩?from=chat شكرًا",
    ],
)
def test_a_code_is_read_however_it_is_typed(typed):
    assert read_address(typed) == Address(code="KRMT4019")


@pytest.mark.parametrize(
    "typed", ["", "KRMT 401", "KRMT 40199", "ABCD 4019", "KRMT4019" + " " * 5000, "مرحبا"]
)
def test_other_text_is_no_code(typed):
    assert read_address(typed) is None


def test_a_link_that_holds_a_lounges_id_leads_to_it():
    assert read_address(f"https://taheet.example/lounge/{'0a' * 16}") == Address("0a" * 16)


def test_every_new_code_reads_back():
    rng = random.Random(1)
    assert all(read_address(show_code(code)).code == code for code in (new_code(rng) for _ in range(2000)))


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  سهرة   الخميس\u200f", "سهرة الخميس"),
        ("Cafe\u0301", "Café"),
        ("<b>x</b>", "<b>x</b>"),
        ("\u200d", ""),
        ("\u2066two\nlines\u2069", "two lines"),
    ],
)
def test_a_name_is_normalised_and_otherwise_kept(typed, name):
    assert read_title(typed) == name


@pytest.mark.parametrize("typed", ["a\x00", "\x1b[2J", "a\u202eb", "x" * 41])
def test_a_name_that_could_mislead_or_overflow_is_refused(typed):
    with refused("INVALID_FIELD", field="settings.name"):
        read_title(typed)


def test_the_refusals_are_those_of_the_api():
    assert {f"REASON_{reason.name}" for reason in Reason} == set(reason_pb2.Reason.keys()) - {
        "REASON_UNSPECIFIED"
    }
    assert {refusal.name for refusal in StakeRefusal} <= Reason.__members__.keys()


def test_a_new_player_can_afford_every_default_queue_and_a_broke_one_the_first():
    queues, economy = MatchmakingSettings(service_token=TOKEN).queues, EconomySettings(service_token=TOKEN)
    assert (queues[0].seats, queues[0].stages) == (4, 1)
    assert queues[0].cost <= economy.daily_bonus
    assert max(queue.cost for queue in queues) <= economy.starting_coins


def test_queues_are_read_from_the_environment_and_bots_fill_only_the_lowest_stake(monkeypatch):
    monkeypatch.setenv("TAHEET_QUEUES", '[{"id":"b","seats":13,"stake":9},{"id":"a","seats":2,"stake":5}]')
    settings = MatchmakingSettings(service_token=TOKEN)
    live = LiveSettings(None, settings)
    assert [(queue.id, live.bots_after_ms(queue)) for queue in live.queues] == [
        ("a", 10_000),
        ("b", None),
    ]


@pytest.mark.parametrize(
    "change", [{"seats": 14}, {"stages": 0}, {"speed": "instant"}, {"stak": 1}, {"id": "a"}]
)
def test_a_wrong_queue_stops_the_start(change):
    good = {"id": "a", "seats": 4, "stake": 5}
    with pytest.raises(ValidationError, match="queues"):
        MatchmakingSettings(service_token=TOKEN, queues=[good, good | {"id": "b"} | change])
