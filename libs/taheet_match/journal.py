"""A match's journal: one line for each command that changed it, and the match that those lines rebuild.

A line is the time since the room opened, a verb and the command's fields: `5120 play 2 7 AS player`.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from typing import Any, NamedTuple, get_args

from taheet_match.commands import Command, Mover
from taheet_match.events import Event
from taheet_match.match import Match
from taheet_match.terms import Terms, TooNew
from taheet_rules import Card


class _Word(NamedTuple):
    """How one type of field is written, as a suffix in `str.format`, and read."""

    suffix: str
    read: Callable[[str], Any]


_WORDS: dict[object, _Word] = {
    int: _Word(":d", int),
    bool: _Word(":d", "1".__eq__),
    str: _Word("", str),
    Card: _Word("!s", Card.parse),
    Mover: _Word("!s", {mover.value: mover for mover in Mover}.__getitem__),
}


def _template(kind: type[Command]) -> str:
    words = (f"{{1.{field.name}{_WORDS[field.type].suffix}}}" for field in fields(kind))
    return " ".join(("{0}", kind.verb, *words))


_KINDS: tuple[type[Command], ...] = get_args(Command)
_TEMPLATES = {kind: _template(kind) for kind in _KINDS}
_READERS: dict[str, tuple[Callable[..., Command], list[Callable[[str], Any]]]] = {
    kind.verb: (kind, [_WORDS[field.type].read for field in fields(kind)]) for kind in _KINDS
}


def line_of(command: Command, after_ms: int) -> str:
    return _TEMPLATES[type(command)].format(after_ms, command)


def read_line(line: str) -> tuple[Command, int]:
    """The command and its time. Raises TooNew for an unknown verb, and another error for damage."""
    time, verb, *words = line.split()
    after_ms = int(time)
    if verb not in _READERS:
        raise TooNew("its journal has an unknown verb")
    kind, readers = _READERS[verb]
    return kind(*[read(word) for read, word in zip(readers, words, strict=True)]), after_ms


def run(match: Match, lines: Iterable[str]) -> Iterator[Event]:
    """Apply the lines to a match just opened. Raises if any cannot be read or changes nothing."""
    for line in lines:
        command, after_ms = read_line(line)
        events = match.apply(command, match.terms.opened_at_ms + after_ms)
        if events is None:
            raise ValueError("a journal line is a repeat")
        yield from events


def rebuild(terms: Terms, lines: Iterable[str]) -> Match:
    match = Match.open(terms)
    for _ in run(match, lines):
        pass
    return match


def pack(lines: Iterable[str]) -> bytes:
    return zlib.compress("\n".join(lines).encode())


def unpack(archived: bytes) -> list[str]:
    return zlib.decompress(archived).decode().splitlines()
