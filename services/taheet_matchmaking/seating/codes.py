"""Invitation codes: four letters and four digits, shown as "KRMT 4829"."""

import random
import re

import taheet_text as text

# No vowels, so that a code spells no word, and no two letters that sound or look alike.
LETTERS = "FHKLMQRTWXYZ"
_CODE = re.compile(f"[{LETTERS}]{{4}}[0-9]{{4}}")
_ID = re.compile("[0-9A-F]{32}")


def new_code(rng: random.Random) -> str:
    return "".join(rng.choices(LETTERS, k=4)) + f"{rng.randrange(10_000):04}"


def show_code(code: str) -> str:
    return f"{code[:4]} {code[4:]}"


def read_id_or_code(typed: str, link_path: str) -> tuple[str, str]:
    """The id and the code in what was typed or pasted. One of them is empty, or both are."""
    try:
        code = text.code(typed, link_path=link_path)
    except text.BadText:
        return "", ""
    if _ID.fullmatch(code):
        return code.lower(), ""
    code = code.replace("O", "0").replace("I", "1")
    # Right-to-left text can show the two halves swapped.
    return "", next((each for each in (code, code[4:] + code[:4]) if _CODE.fullmatch(each)), "")
