"""Why a field was refused."""

from enum import Enum, auto


class Problem(Enum):
    EMPTY = auto()
    TOO_SHORT = auto()
    TOO_LONG = auto()
    FORBIDDEN_CHARACTER = auto()
    MALFORMED = auto()


class BadText(ValueError):
    """Its text completes a sentence that begins with the field's name."""

    def __init__(self, problem: Problem, text: str, character: str = "") -> None:
        super().__init__(text)
        self.problem = problem
        #: With FORBIDDEN_CHARACTER, the first of them, as "U+202E".
        self.character = character


def too_long(longest: int) -> BadText:
    return BadText(Problem.TOO_LONG, f"must be at most {longest} characters")


def too_short(shortest: int) -> BadText:
    return BadText(Problem.TOO_SHORT, f"must be at least {shortest} characters")


def forbidden(character: str) -> BadText:
    name = f"U+{ord(character):04X}"
    return BadText(Problem.FORBIDDEN_CHARACTER, f"must not hold the character {name}", name)
