"""A file of stage records, read and replayed as `taheet replay` does. An input is the file."""

import json
import random

from tests.fuzz.target import Target, expect

from taheet_rules import (
    DECK,
    Answer,
    BrokenRecord,
    Play,
    Record,
    Refusal,
    Request,
    Stage,
    deal,
    read_records,
    replay,
    write_records,
)

MAX_CAUSE_LENGTH = 300


def check(data):
    try:
        records = read_records(data)
    except BrokenRecord as error:
        said = str(error)
        expect(said.isprintable() and 0 < len(error.cause) <= MAX_CAUSE_LENGTH, "not one short line", said)
        expect("sys." not in said, "the cause is in Python's words", said)
        expect(1 <= error.line <= data.count(b"\n") + data.count(b"\r") + 1, "there is no such line", said)
        return
    expect(read_records(write_records(records)) == records, "it is read differently once written")
    for record in records:
        shown = json.loads(json.dumps(replay(record).to_json()))
        cards = shown["table"] + [card for hand in shown["hands"] for card in hand]
        dealt = {str(card) for hand in record.hands for card in hand}
        expect(len(cards) == len(set(cards)) and set(cards) <= dealt, "a card came from nowhere", shown)


def played(seats, cards_each, seed):
    """A whole stage of random moves and card requests."""
    rng, hands = random.Random(seed), deal(bytes([seed]) * 32, seats)
    kept = [sorted(hand, key=lambda card: str(card) != "AS")[:cards_each] for hand in hands]
    hands = tuple(hands[0].of(cards) for cards in kept)
    stage, actions = Stage.start(hands, lounge=True), []
    while not stage.over and len(actions) < 40:
        if stage.request:
            action = Answer(stage.request.target, rng.random() < 0.5)
        elif rng.random() < 0.3:
            action = Request(rng.randrange(seats), rng.randrange(seats))
        else:
            action = Play(stage.turn, rng.choice(list(stage.legal)))
        if not isinstance(step := stage.apply(action), Refusal):
            stage = step[0]
            actions.append(action)
    return Record(hands, tuple(actions), lounge=True)


def seeds():
    records = [played(seats, cards, seed) for seats in (2, 3, 5, 13) for cards in (1, 3) for seed in (1, 2)]
    yield from (write_records([record]).encode() for record in records)
    two = write_records(records[:2])
    array = json.dumps([record.to_json() for record in records[:2]], indent=1)
    for text in (array, array[:-1], f"```json\r\n# two\r\n{two}```\x1a", two.replace("S", "♠"), two[:-9]):
        yield text.encode()
    yield from (two.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32-be"))
    yield b'{"hands":' + b"[" * 2000
    yield b'{"hands":[["AS"],["2S"]],"actions":[{"seat":' + b"1" * 4400 + b"}]}"


def words():
    keys = ["lounge", "hands", "actions", "seat", "play", "request", "answer"]
    values = ["accept", "decline", "10♥", *map(str, DECK)]
    others = "true false null NaN -Infinity 1e999 2.0 [] {} \\ud800 \\u001b // ``` “ ' \ufeff"
    for word in (*(f'"{key}":' for key in keys), *(f'"{value}"' for value in values), *others.split()):
        yield word.encode()


TARGET = Target(
    check,
    seeds,
    words,
    parsers=("taheet_rules.record_files", "taheet_rules.records"),
    guides=("taheet_rules.stage", "taheet_rules.cards"),
    max_bytes=8192,
)
