"""The contents of a file of stage records, however an editor or a shell saved it."""

import json
import re
from collections.abc import Iterable

from taheet_rules.records import Record

# Between records: joined files carry a byte-order mark each, old Windows tools end a file with Ctrl-Z, and
# people leave comments and Markdown fences.
_GAP = re.compile(r"(?:[\s\ufeff\x1a]+|(?:#|//).*|```\w*)*")
_KEYS = frozenset({"lounge", "hands", "actions", "seat", "play", "request", "answer"})


class BrokenRecord(ValueError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"


def write_records(records: Iterable[Record]) -> str:
    """One record a line."""
    return "".join(json.dumps(record.to_json(), separators=(",", ":")) + "\n" for record in records)


def read_records(data: bytes | str) -> list[Record]:
    """Records one after another or in one JSON array, in UTF-8, UTF-16 or UTF-32. Raises BrokenRecord."""
    # Bytes of a legacy code page matter only inside a card, which is then reported as unknown.
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), errors="replace")
    text = re.sub(r"\r+\n|\r", "\n", text).replace("\xa0", " ")
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_int=_integer)
    records: list[Record] = []
    start = _skip_gap(text, 0)
    in_array = text.startswith("[", start)
    if in_array:
        start = _skip_gap(text, start + 1)
    while start < len(text):
        if in_array and text[start] == "]":
            in_array, start = False, _skip_gap(text, start + 1)
            continue
        record, end = _read_one(decoder, text, start)
        records.append(record)
        start = _skip_gap(text, end)
        if text.startswith(",", start):
            start = _skip_gap(text, start + 1)
    if in_array:
        raise BrokenRecord(_line(text, len(text.rstrip())), "the array of records has no closing ]")
    if not records:
        raise BrokenRecord(1, "the file holds no record")
    return records


def _read_one(decoder: json.JSONDecoder, text: str, start: int) -> tuple[Record, int]:
    try:
        value, end = decoder.raw_decode(text, start)
        return Record.from_json(value), end
    except json.JSONDecodeError as error:
        # A record that was cut short is noticed only in a later record, or at the end of the file.
        if text.startswith("{", start) and (error.pos == len(text) or "\n{" in text[start : error.pos + 1]):
            where = f"line {error.lineno}, column {error.colno}"
            cause = f"not valid JSON: the record is not closed, or goes wrong at {where}"
            raise BrokenRecord(_line(text, start), cause) from None
        cause = f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        if text[error.pos : error.pos + 1] in ("'", "“", "”", "‘", "’"):
            cause += ' (JSON takes only straight double quotes, ")'
        elif text[start : error.pos].rstrip().endswith(",") and text.startswith(("]", "}"), error.pos):
            cause += " (remove the comma before it)"
        raise BrokenRecord(error.lineno, cause) from None
    except RecursionError:
        raise BrokenRecord(_line(text, start), "the record is nested too deeply") from None
    except ValueError as error:
        raise BrokenRecord(_line(text, start), str(error)) from None


def _skip_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    assert gap is not None
    return gap.end()


def _line(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _integer(digits: str) -> int | float:
    """`int` refuses thousands of digits, in words meant for programmers. No seat's number is long."""
    return int(digits) if len(digits) < 100 else float(digits)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found and key in _KEYS:
            raise ValueError(f'"{key}" occurs twice in one object')
        found[key] = value
    return found
