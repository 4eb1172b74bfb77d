"""The collusion detector: what it reads in a match, what it finds in a population, and its flags."""

from dataclasses import replace
from random import Random
from unittest import mock

import pytest
from tests.match.playing import Sitting
from tests.support.waiting import eventually
from tests.table.storing import archive

from taheet_match import commands as do
from taheet_match.match import Match
from taheet_match.terms import Seat
from taheet_platform.ids import new_id
from taheet_proto.table.v1 import fair_play_pb2 as pb
from taheet_rules import Hand
from taheet_table.fair_play import detector, records
from taheet_table.fair_play.choices import Kind, choices_in
from taheet_table.fair_play.detector import Detector
from taheet_table.fair_play.records import Record
from taheet_table.fair_play.simulation.players import Skill, Style
from taheet_table.fair_play.simulation.population import matches, pairs
from taheet_table.fair_play.simulation.trial import Trial
from taheet_table.history import scanning
from taheet_table.storage.flags import Findings, Flags

SEED = 7


def last_choices(hands, cards, mover=do.Mover.PLAYER):
    """What the last of these cards says of its player: whom it spared or hurt, by kind of choice."""
    table = Sitting.dealt(*hands)
    table.play(cards)
    lines = [*table.lines[:-1], table.lines[-1].replace("player", mover)]
    with mock.patch("taheet_rules.deal", return_value=tuple(map(Hand.parse, hands))):
        *_, found = choices_in(Match.open(table.match.terms), lines)
    return {(each.position.kind, each.other): each.spared for each in found}


def read(terms, lines):
    match = Match.open(terms)
    choices = [choice for found in choices_in(match, lines) for choice in found]
    return terms, match.result, choices


LEADING = ("AS 2H 2D", "2S KH 3D", "3S 4D 5C")
FOLLOWING = ("AS 9H 2D", "2S 3H KH", "3S 4D 5C")
DISCARDING = ("AS 2H", "2D KD 3C", "3S 4D")


@pytest.mark.parametrize(
    ("hands", "cards", "expected"),
    [
        (LEADING, "AS 2S 3S 2H", {(Kind.LEAD, 1): False, (Kind.FEED, 2): True}),
        (LEADING, "AS 2S 3S 2D", {(Kind.LEAD, 1): True, (Kind.FEED, 2): False}),
        (FOLLOWING, "AS 2S 3S 9H KH", {(Kind.COVER, 0): True}),
        (FOLLOWING, "AS 2S 3S 9H 3H", {(Kind.COVER, 0): False}),
        (DISCARDING, "AS 2D", {(Kind.DISCARD, 0): True}),
        (DISCARDING, "AS KD", {(Kind.DISCARD, 0): False}),
        (LEADING, "AS 2S", {}),
    ],
)
def test_a_card_spares_or_hurts_a_seat_only_where_another_would_not(hands, cards, expected):
    assert last_choices(hands, cards) == expected


@pytest.mark.parametrize("mover", [do.Mover.BOT, do.Mover.CLOCK])
def test_a_card_that_the_person_did_not_choose_says_nothing(mover):
    assert last_choices(DISCARDING, "AS 2D", mover) == {}


@pytest.fixture(scope="module")
def small_world():
    """Two pairs that feed each other, two of friends, and their matches in the order played."""
    rng = Random(SEED)
    population = [
        replace(pair, seats=3, style=Style.FEED, strength=0.9) if number < 2 else replace(pair, seats=3)
        for number, pair in enumerate(pairs(rng, 0, 4))
    ]
    played = list(matches(rng, population))[:60]
    return population, [(replace(terms, opened_at_ms=n), lines) for n, (terms, lines) in enumerate(played, 1)]


@pytest.mark.slow
def test_every_style_of_plain_collusion_is_flagged_and_no_friends_are():
    rng = Random(SEED)
    trial = Trial().run(rng, pairs(rng, len(Style), 10, strengths=[0.9]))
    assert trial.flagged.keys() == {pair.ids for pair in trial.population if pair.style}, f"seed {SEED}"


def test_friends_who_play_nobody_else_are_not_flagged_however_badly_they_play():
    rng = Random(SEED)
    (pair,) = pairs(rng, 0, 1)
    people = tuple(replace(person, skill=Skill.RANDOM) for person in pair.people)
    assert not Trial().run(rng, [replace(pair, people=people, seats=2, inseparable=True)]).flagged


def test_a_record_stays_small_and_keeps_a_regular_tablemate_among_strangers(small_world):
    terms, result, choices = read(*small_world[1][0])
    player, regular = terms.people[:2]
    watching = Detector()
    for number in range(200):
        others = [regular if number % 25 == 0 else new_id(), new_id()]
        watching.observe(replace(terms, seats=tuple(map(Seat.of_person, [player, *others]))), result, choices)
    record = watching.records[player]
    assert len(record.tablemates) == records.MOST_TABLEMATES
    assert record.tablemates[regular].play.matches == 8
    assert Record.unpack(record.pack()) == record


def test_a_pair_with_a_long_clean_past_starts_afresh(small_world, monkeypatch):
    monkeypatch.setattr(detector, "MOST_SHARED", 10)
    (*_, friends), played = small_world
    watching = Detector()
    for each in played:
        watching.observe(*read(*each))
    first, second = friends.ids
    assert watching.records[first].tablemates[second].play.matches == 5


async def test_a_scan_that_comes_after_an_erasure_keeps_no_record_of_that_player(database):
    flags, (gone, staying) = Flags(database), (new_id(), new_id())
    read_at = await flags.progress()
    await flags.erase([gone])
    await flags.save(read_at, Findings(1, 1, {gone: b"a record", staying: b"a record"}))
    assert await flags.known_of([gone, staying]) == ({staying: b"a record"}, {})


async def test_replicas_read_each_match_once_and_operators_decide(
    history, accounts, small_world, monkeypatch
):
    monkeypatch.setattr(scanning, "BATCH", 16)
    # So that a world this small gives enough evidence for two flags.
    monkeypatch.setattr("taheet_table.fair_play.evidence.FEWEST_WITH_OTHERS", 10)
    monkeypatch.setattr("taheet_table.fair_play.choices.MOST_FEEDS", 200)
    population, played = small_world
    plotters = [pair.ids for pair in population[:2]]
    accounts.names = {each: f"Player {each[:4]}" for pair in plotters for each in pair}
    async with history() as service, history():
        flags = Flags(service.database)

        async def scanned(more, total):
            async def done():
                return (await flags.progress()).scanned == total

            await archive(service.database, more)
            await eventually(done, "the scan")

        async def apart():
            listed = await service.call("ListPairsApart")
            assert (await service.call("ListPairsApart", known_version=listed.version)).unchanged
            return {(pair.first_player_id, pair.second_player_id) for pair in listed.pairs}, listed.version

        await scanned(
            [*played[:52], (replace(played[0][0], room_id=new_id(), load_test=True), played[0][1])], 53
        )
        alone = Detector()
        for each in played[:52]:
            alone.observe(*read(*each))
        stored, _ = await flags.known_of(alone.records)
        assert {player: Record.unpack(packed) for player, packed in stored.items()} == alone.records
        kept_apart, version = await apart()
        assert kept_apart == set(plotters), f"seed {SEED}"
        first_page = await service.call("ListFlags", page_size=1)
        last_page = await service.call("ListFlags", page_size=1, page_token=first_page.next_page_token)
        assert first_page.flags != last_page.flags and not last_page.next_page_token

        (guilty,), (cleared,) = [
            (await service.call("ListFlags", player_id=pair[1])).flags for pair in plotters
        ]
        case = await service.call("GetFlag", flag_id=guilty.flag_id)
        assert [each.display_name for each in case.flag.players] == [
            accounts.names[each] for each in plotters[0]
        ]
        assert case.flag.evidence.shared_matches == 13 and len(case.matches) == 10
        for conduct in case.flag.evidence.conduct:
            (feeding,) = (habit for habit in conduct.habits if habit.choice == pb.CHOICE_FEED)
            assert feeding.spared > feeding.spared_expected and feeding.chances_with_others
        shared, move = next((each, move) for each in case.matches for move in each.moves if move.card)
        replay = (await service.call("GetMatchReplay", room_id=shared.result.room_id)).replay
        (card,) = (each.card_played for each in replay.stages[0].events if each.card_played.turn == move.turn)
        assert (replay.room.seats[card.seat].player_id, card.card) == (move.player_id, move.card)

        decide = {"flag_id": cleared.flag_id, "reason": "I watched the replays"}
        assert await service.refusal("DecideFlag", **decide, state=pb.FLAG_STATE_OPEN) == "INVALID_FIELD"
        assert await service.refusal("GetFlag", flag_id=new_id()) == "FLAG_NOT_FOUND"
        await service.call("DecideFlag", **decide, state=pb.FLAG_STATE_DISMISSED)
        await service.call(
            "DecideFlag", **decide | {"flag_id": guilty.flag_id}, state=pb.FLAG_STATE_CONFIRMED
        )
        await scanned(played[52:], 61)
        kept_apart, later_version = await apart()
        assert kept_apart == {plotters[0]} and later_version != version
        assert not (await service.call("ListFlags", state=pb.FLAG_STATE_OPEN)).flags
        (confirmed,) = (await service.call("ListFlags", state=pb.FLAG_STATE_CONFIRMED)).flags
        assert (confirmed.decided_by, confirmed.evidence) == ("huda", guilty.evidence)

        async def is_erased():
            return not (await flags.known_of([plotters[0][0]]))[0]

        accounts.remove(plotters[0][0], deleted=True)
        await eventually(is_erased)
        left = (await service.call("GetFlag", flag_id=guilty.flag_id)).flag
        assert (left.players[0].display_name, left.decision_reason) == ("", "")
