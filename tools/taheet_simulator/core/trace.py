"""What happened, a line for each thing. Two runs are the same if their traces are."""

import re
import zlib
from collections.abc import Iterable
from enum import StrEnum

_ID = re.compile(r"[0-9a-f]{32}")
SHORT_ID = 8
EXCERPT_LINES = 30


class Mark(StrEnum):
    DETAIL = "."
    STEP = "-"
    LOG = "*"
    FAULT = "!"
    VIOLATION = "X"


def shortened(text: str) -> str:
    return _ID.sub(lambda found: found[0][:SHORT_ID], text)


def ids_in(text: str) -> str:
    return " ".join({found[:SHORT_ID]: None for found in _ID.findall(text)})


def gist(payload: bytes) -> str:
    """The ids in a message, to search by, and a checksum of the rest."""
    return f"[{ids_in(payload.decode('latin-1'))}] {zlib.crc32(payload):08x}"


def excerpt(lines: Iterable[str], subject: str) -> list[str]:
    """The last steps that name the subject, among the last faults and log lines, up to a violation of it."""
    subject, about, around = shortened(subject), [], []
    for place, line in enumerate(lines):
        if line[0] != Mark.DETAIL and subject in line:
            about.append((place, line))
            if line[0] == Mark.VIOLATION:
                break
        elif line[0] in (Mark.FAULT, Mark.LOG):
            around.append((place, line))
    return [line for _, line in sorted(about[-EXCERPT_LINES:] + around[-EXCERPT_LINES:])]
