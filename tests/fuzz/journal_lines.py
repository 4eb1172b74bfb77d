"""A journal, decoded and replayed as a worker does at a takeover.

An input's first byte chooses the room, and whether the rest is the lines or the archive's packed form.
"""

import random
import zlib
from contextlib import suppress
from typing import get_args

from tests.fuzz.target import Target, expect
from tests.match.playing import Sitting, terms_for

from taheet_match import agenda, journal, views
from taheet_match import commands as do
from taheet_match.kinds import RoomKind
from taheet_match.match import Match
from taheet_match.refusals import Refused
from taheet_match.terms import TooNew
from taheet_rules import DECK

PACKED = 0x80
ROOMS = [
    terms_for("ppp", room_id="lounge", stages=2, stake=10),
    terms_for("p" * 13, room_id="full lounge"),
    terms_for("pbpb", room_id="ranked", kind=RoomKind.RANKED, stake=100),
    terms_for("pb", room_id="practice", kind=RoomKind.PRACTICE, turn_ms=0),
]


def check(data):
    if not data:
        return
    terms = ROOMS[data[0] % len(ROOMS)]
    try:
        lines = (
            journal.unpack(data[1:]) if data[0] & PACKED else data[1:].decode(errors="replace").split("\n")
        )
    except journal.Damaged:
        return
    match, refusal = replayed(terms, [lines])
    cut = zlib.crc32(data) % (len(lines) + 1)
    expect((match, refusal) == replayed(terms, [lines[:cut], lines[cut:]]), f"it differs when cut at {cut}")
    if not refusal:
        for line in lines:
            expect(journal.line_of(*journal.read_line(line)) == line, "no worker writes such a line", line)
        expect(journal.unpack(journal.pack(lines)) == lines, "the archive changes it")
    # The lines before a refused one are a journal too.
    check_that_it_can_go_on(match)


def replayed(terms, parts):
    match = Match.open(terms)
    try:
        for lines in parts:
            list(journal.run(match, lines))
    except (journal.Damaged, TooNew) as refusal:
        return match, type(refusal)
    return match, None


def check_that_it_can_go_on(match):
    """What a worker does next: show the match, and make the table's own move."""
    seats = range(len(match.seats))
    views.snapshot(match, match.event_number % len(seats))
    views.public_update(match, list(match.recent)[-8:], match.changed_at_ms)
    expect(all(seat in seats for seat in _seats_in(match.recent)), "an event names a seat that is not there")
    if (due := agenda.due_at_ms(match, all_here=True)) is not None:
        events = match.apply(agenda.next_command(match, random.Random(0), all_here=True, any_card=True), due)
        expect(events, "the table's own move changes nothing")
        views.public_update(match, events, due)


def _seats_in(events):
    return (event.seat for event in events if hasattr(event, "seat"))


def written(terms, seed, length):
    """By a room in which people do all that they can."""
    sitting, rng = Sitting(terms), random.Random(seed)
    sitting.apply(do.Deal())
    while sitting.match.result is None and len(sitting.lines) < length:
        seat, match = rng.randrange(len(terms.seats)), sitting.match
        acts = [do.Ask(seat, (seat + 1) % len(terms.seats), rng.randbytes(8).hex())]
        acts += [
            do.Prefer(seat, rng.random() < 0.5, 1 << seat),
            do.Leave(seat),
            do.Return(seat),
            do.Credit(70),
        ]
        if match.request:
            acts = [do.AnswerRequest(match.request.giver, match.request.request, rng.random() < 0.7)]
        elif match.stage.legal and rng.random() < 0.7:
            acts = [do.PlayCard(match.stage.turn, match.turn, rng.choice(list(match.stage.legal)))]
        with suppress(Refused):
            sitting.apply(rng.choice(acts)) if rng.random() < 0.8 else sitting.wait()
    return sitting.lines


def seeds():
    for number, terms in enumerate(ROOMS):
        for seed, length in enumerate((1, 3, 6, 12, 25, 250)):
            yield bytes([number]) + "\n".join(written(terms, seed, length)).encode()
        yield bytes([number | PACKED]) + journal.pack(written(terms, 0, 6))
    for last in ("5 shuffle", "5 leave", "5 return 0", "5 play 0 9 AS player"):
        yield b"\0" + f"0 deal\n{last}".encode()


def words():
    verbs = [f"\n1 {kind.verb}" for kind in get_args(do.Command)]
    numbers = [" 0", " 1", " 12", " 13", " -1", " ٣", "_0", f" {2**31}", f" {2**63 - 1}", f" {2**64}"]
    return [word.encode() for word in (*verbs, *numbers, *do.Mover, *map(str, DECK))]


TARGET = Target(
    check,
    seeds,
    words,
    parsers=("taheet_match.journal", "taheet_match.match"),
    guides=("taheet_rules.stage",),
    max_bytes=8192,
)
