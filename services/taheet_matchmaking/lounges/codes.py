"""The two ways to name a Lounge."""

from dataclasses import dataclass

from taheet_matchmaking.seating.codes import read_id_or_code


@dataclass(frozen=True, slots=True)
class Address:
    """A Lounge's id or its code."""

    lounge_id: str = ""
    code: str = ""


def read_address(typed: str) -> Address | None:
    """What a typed code or a pasted link leads to, or None if the text is neither.

    >>> read_address(" krmt-٤٨٢٩").code
    'KRMT4829'
    """
    found = read_id_or_code(typed, "/lounge/")
    return Address(*found) if any(found) else None
