"""What a parent and its thinker child send each other over their private socket."""

import pickle
import struct
from dataclasses import dataclass

from taheet_rules import Record, SeatView

HEADER = struct.Struct(">QI")
"""A job's number, and the size of the pickle that follows."""
READY = 0
"""The number of the child's first message, sent once its search is compiled."""


@dataclass(frozen=True, slots=True)
class MoveJob:
    view: SeatView
    seed: int
    hint: bool
    deadline: float
    """On the monotonic clock, which all processes share. A job not begun by then is answered with None."""


@dataclass(frozen=True, slots=True)
class ReviewJob:
    record: Record
    seat: int
    deadline: float
    only: frozenset[int] | None = None
    """The indexes of the actions to judge; all of the seat's if None."""


Job = MoveJob | ReviewJob


def frame(number: int, message: object) -> bytes:
    body = pickle.dumps(message)
    return HEADER.pack(number, len(body)) + body
