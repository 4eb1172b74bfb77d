"""A match's journal: one line for each command that changed it, and the match that those lines rebuild.

A line is the time since the room opened, a verb and the command's fields: `5120 play 2 7 AS player`.
Lines that no worker can have written are refused as `Damaged`, in words that show no card.
"""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from typing import Any, NamedTuple, get_args

from taheet_match.commands import Command, Deal, Mover, Prefer
from taheet_match.events import Event
from taheet_match.match import Match, Phase
from taheet_match.refusals import Refused
from taheet_match.terms import Terms, TooNew
from taheet_rules import DECK, Card

#: Three centuries in milliseconds, so that sums of times fit the API's 64 bits.
MAX_DIGITS = 13


class Damaged(ValueError):
    """The journal is not one that a worker wrote."""


class _Word(NamedTuple):
    """How one type of field is written, as a suffix in `str.format`, and read."""

    suffix: str
    pattern: str
    read: Callable[[str], Any]


_POSITIVE = f"[1-9][0-9]{{0,{MAX_DIGITS - 1}}}"
_WORDS: dict[object, _Word] = {
    int: _Word(":d", f"0|{_POSITIVE}", int),
    bool: _Word(":d", "[01]", "1".__eq__),
    str: _Word("", "[!-~]+", str),
    Card: _Word("!s", "|".join(map(str, DECK)), Card.parse),
    Mover: _Word("!s", "|".join(Mover), {mover.value: mover for mover in Mover}.__getitem__),
}
# A worker whose clock is behind that of the room's first writes a time below zero.
_LINE = re.compile(f"(0|-?{_POSITIVE}) ([a-z][a-z0-9_-]*)((?: .*)?)")


def _template(kind: type[Command]) -> str:
    words = (f"{{1.{field.name}{_WORDS[field.type].suffix}}}" for field in fields(kind))
    return " ".join(("{0}", kind.verb, *words))


_KINDS: tuple[type[Command], ...] = get_args(Command)
_TEMPLATES = {kind: _template(kind) for kind in _KINDS}
_READERS: dict[str, tuple[Callable[..., Command], list[Callable[[str], Any]]]] = {
    kind.verb: (kind, [_WORDS[field.type].read for field in fields(kind)]) for kind in _KINDS
}
_FIELDS = {
    kind.verb: re.compile("".join(f" ({_WORDS[field.type].pattern})" for field in fields(kind)))
    for kind in _KINDS
}


def line_of(command: Command, after_ms: int) -> str:
    return _TEMPLATES[type(command)].format(after_ms, command)


def read_line(line: str) -> tuple[Command, int]:
    """The command and its time. Raises TooNew for an unknown verb, or Damaged."""
    if not (parts := _LINE.fullmatch(line)):
        raise Damaged("a journal line does not begin with a time and a verb")
    time, verb, rest = parts.groups()
    if verb not in _READERS:
        raise TooNew("its journal has an unknown verb")
    if not (words := _FIELDS[verb].fullmatch(rest)):
        raise Damaged(f"a journal line does not have the fields of `{verb}`")
    kind, readers = _READERS[verb]
    return kind(*[read(word) for read, word in zip(readers, words.groups(), strict=True)]), int(time)


def run(match: Match, lines: Iterable[str]) -> Iterator[Event]:
    """Apply the lines to a match just opened. Raises TooNew or Damaged, with the match as it was before."""
    for line in lines:
        command, after_ms = read_line(line)
        _check_fits(command, match)
        try:
            events = match.apply(command, match.terms.opened_at_ms + after_ms)
        except Refused as refused:
            raise Damaged(f"a journal line is refused as {refused.reason.name}") from None
        if events is None:
            raise Damaged("a journal line is a repeat")
        yield from events


def _check_fits(command: Command, match: Match) -> None:
    """What a match takes on trust, because a worker sees to it before it makes a command."""
    seats = len(match.seats)
    if getattr(command, "seat", 0) >= seats or (isinstance(command, Prefer) and command.muted >> seats):
        raise Damaged("a journal line names a seat that the room does not have")
    if isinstance(command, Deal) and match.phase is Phase.PLAYING:
        raise Damaged("a journal line deals in the middle of a stage")


def rebuild(terms: Terms, lines: Iterable[str]) -> Match:
    match = Match.open(terms)
    for _ in run(match, lines):
        pass
    return match


def pack(lines: Iterable[str]) -> bytes:
    return zlib.compress("\n".join(lines).encode())


def unpack(archived: bytes) -> list[str]:
    """Raises Damaged."""
    try:
        return zlib.decompress(archived).decode().splitlines()
    except (zlib.error, UnicodeDecodeError):
        raise Damaged("the archived journal cannot be unpacked") from None
