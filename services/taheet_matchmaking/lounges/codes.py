"""Invitation codes: four letters and four digits, shown as "KRMT 4829"."""

import random
import re
from dataclasses import dataclass

import taheet_text as text

# No vowels, so that a code spells no word, and no two letters that sound or look alike.
LETTERS = "FHKLMQRTWXYZ"
_CODE = re.compile(f"[{LETTERS}]{{4}}[0-9]{{4}}")
_LOUNGE_ID = re.compile("[0-9A-F]{32}")


@dataclass(frozen=True, slots=True)
class Address:
    """A Lounge's id or its code."""

    lounge_id: str = ""
    code: str = ""


def new_code(rng: random.Random) -> str:
    return "".join(rng.choices(LETTERS, k=4)) + f"{rng.randrange(10_000):04}"


def show_code(code: str) -> str:
    return f"{code[:4]} {code[4:]}"


def read_address(typed: str) -> Address | None:
    """What a typed code or a pasted link leads to, or None if the text is neither.

    >>> read_address(" krmt-٤٨٢٩").code
    'KRMT4829'
    """
    try:
        code = text.code(typed, link_path="/lounge/")
    except text.BadText:
        return None
    if _LOUNGE_ID.fullmatch(code):
        return Address(code.lower())
    code = code.replace("O", "0").replace("I", "1")
    # Right-to-left text can show the two halves swapped.
    return next((Address(code=each) for each in (code, code[4:] + code[:4]) if _CODE.fullmatch(each)), None)
