"""Terms and journals as they are stored."""

import json
import zlib
from dataclasses import fields, replace
from typing import get_args

import pytest
from tests.match.playing import Sitting, terms_for

from taheet_match import commands as do
from taheet_match import journal
from taheet_match.terms import FIELDS_BY_FORMAT, Terms, TooNew
from taheet_rules import Card

LINES = {
    "0 deal": do.Deal(),
    "5120 play 2 7 AS player": do.PlayCard(2, 7, Card.parse("AS")),
    "6 ask 1 2 0a1b": do.Ask(1, 2, "0a1b"),
    "7 answer 2 1 0 clock": do.AnswerRequest(2, 1, False, do.Mover.CLOCK),
    "8 prefer 3 1 5": do.Prefer(3, True, 5),
    "9 leave 0": do.Leave(0),
    "10 return 0": do.Return(0),
    "11 credit 3000": do.Credit(3000),
    "12 close": do.Close(),
}


def test_every_verb_keeps_its_form():
    assert {type(command) for command in LINES.values()} == set(get_args(do.Command))
    for line, command in LINES.items():
        after_ms = int(line.split()[0])
        assert (journal.line_of(command, after_ms), journal.read_line(line)) == (line, (command, after_ms))


def test_terms_and_the_archive_survive_storage():
    table = Sitting(replace(terms_for("pbpb", stages=2), name='مجلس "الأصدقاء"')).play_out()
    terms = Terms.from_json(table.match.terms.to_json())
    assert journal.rebuild(terms, journal.unpack(journal.pack(table.lines))) == table.match
    assert "P0" in terms.to_json() and "P0" not in terms.named({}).to_json()


def test_every_field_of_the_terms_belongs_to_one_format():
    assert sorted(" ".join(FIELDS_BY_FORMAT.values()).split()) == sorted(each.name for each in fields(Terms))


@pytest.mark.parametrize(
    "change",
    [
        lambda stored: stored.update(jokers=2),
        lambda stored: stored.update(speed="glacial"),
        lambda stored: stored["timings"].update(bank_ms=1),
        lambda stored: stored["seats"][0].update(team=1),
    ],
)
def test_terms_with_something_unknown_are_too_new_and_not_damaged(change):
    change(stored := json.loads(terms_for().to_json()))
    with pytest.raises(TooNew):
        Terms.from_json(json.dumps(stored))


@pytest.mark.parametrize(
    "damage", [lambda text: text[:-9], lambda text: text.replace('"seeds":["', '"seeds":["z')]
)
def test_damaged_terms_are_an_error_that_shows_no_seed(damage):
    terms = terms_for()
    with pytest.raises(ValueError) as error:
        Terms.from_json(damage(terms.to_json()))
    assert terms.seeds[0].hex()[:8] not in str(error.value)


def test_an_unknown_verb_is_too_new_and_a_known_one_in_the_wrong_form_is_damage():
    with pytest.raises(TooNew):
        journal.read_line("5 shuffle 0")
    for line in ("5 leave", "5 leave 0 0", "leave 0", ""):
        with pytest.raises(journal.Damaged):
            journal.read_line(line)


@pytest.mark.parametrize(
    "line",
    [
        "5 leave -1",
        "5 leave ٢",
        "5 leave 3",
        "5 prefer 0 yes 0",
        "5 prefer 0 1 8",
        "5 play 0 1 AS nobody",
        "5 play 0 1 1S player",
        "5 play 0 9 AS player",
        "5 deal",
        "5 return 0",
        f"5 credit {2**63}",
        f"{2**63} leave 0",
    ],
)
def test_a_line_that_no_worker_wrote_is_damage_and_changes_nothing(line):
    terms = terms_for("ppp")
    match = journal.rebuild(terms, ["0 deal"])
    with pytest.raises(journal.Damaged) as error:
        list(journal.run(match, [line]))
    assert match == journal.rebuild(terms, ["0 deal"])
    assert "AS" not in str(error.value)


def test_a_worker_whose_clock_is_behind_writes_a_line_that_can_be_read():
    assert journal.read_line(journal.line_of(do.Deal(), -40)) == (do.Deal(), -40)


@pytest.mark.parametrize("archived", [b"", journal.pack(["0 deal"])[:-1], zlib.compress(b"\xff")])
def test_an_archive_that_cannot_be_unpacked_is_damage(archived):
    with pytest.raises(journal.Damaged):
        journal.unpack(archived)
