"""One line that others will read: a display name, a Lounge's title, an operator's reason."""

import unicodedata

from precis_i18n.derived import DISALLOWED, UNASSIGNED, derived_property
from precis_i18n.unicode import UnicodeData

from taheet_text.errors import BadText, Problem, forbidden, too_long
from taheet_text.spelling import JOINERS, LONGEST_TYPED, OVERRIDES, tidy

# Enough for fully vowelled Arabic, too few to pile marks over a neighbour's name.
MAX_MARKS_IN_A_ROW = 4

_UNICODE = UnicodeData()
# PRECIS leaves out tatweel, with which Arabic names are decorated, and the selectors that emoji need.
_ALSO_ALLOWED = "\u0640\ufe0e\ufe0f"
# Symbols that draw nothing.
_BLANKS = "\u2800\U0001d159"
# Emoji newer than this Python's Unicode tables are unassigned to it.
_EMOJI = range(0x1F300, 0x1FB00)


def line(typed: str, longest: int, *, optional: bool = False) -> str:
    """The text as it is stored and shown: PRECIS's nickname form, in the writer's own spelling.

    If nothing in it can be seen, an `optional` line is empty and any other is refused.
    """
    if len(typed) > LONGEST_TYPED:
        raise too_long(longest)
    for override in OVERRIDES:
        if override in typed:
            raise forbidden(override)
    text = " ".join(filter(None, (word.strip(JOINERS) for word in tidy(typed).split())))
    check_characters(text)
    if all(unicodedata.category(each)[0] in "MZ" or each in JOINERS for each in text):
        if optional:
            return ""
        raise BadText(Problem.EMPTY, "must have at least one visible character")
    if len(text) > longest:
        raise too_long(longest)
    return text


def check_characters(text: str) -> None:
    marks = 0
    for character in text:
        marks = marks + 1 if unicodedata.category(character)[0] == "M" else 0
        if marks > MAX_MARKS_IN_A_ROW or not _allowed(character):
            raise forbidden(character)


def _allowed(character: str) -> bool:
    verdict, _ = derived_property(ord(character), _UNICODE)
    if verdict == UNASSIGNED:
        return ord(character) in _EMOJI
    return character in _ALSO_ALLOWED or (verdict != DISALLOWED and character not in _BLANKS)
