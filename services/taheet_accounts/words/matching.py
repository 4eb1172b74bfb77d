"""Finding a list's words in a text, however they are disguised. Pure.

The words form a tree of letters, which the text walks in every way that it can be read at once. So the cost
follows the text's length, hardly the list's, and no text can make it backtrack.

A find must be a whole word. Only a word marked `anywhere` may lie inside another, and only unbroken:
"this hit" holds nothing.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from taheet_accounts.words.letters import ARABIZI, LOOK_ALIKES, VOWELS, Letters, is_arabic

#: A shorter Arabic word has too many innocent Latin spellings, as كس has "kiss", unless a digit shows it.
SHORTEST_IN_ARABIZI = 4


class Kind(StrEnum):
    OFFENSIVE = "OFFENSIVE"
    RESERVED = "RESERVED"
    ALLOWED = "ALLOWED"


class Word(NamedTuple):
    word: str
    kind: str
    anywhere: bool = False

    @property
    def key(self) -> str:
        return key_of(self.word)


def key_of(typed: str) -> str:
    """Equal for the spellings that count as one word on the list."""
    return Letters.of(typed).text.replace(" ", "")


@dataclass(eq=False, slots=True)
class _Node:
    letter: str = ""
    depth: int = 0
    after: dict[str, "_Node"] = field(default_factory=dict)
    word: Word | None = None

    def add(self, spelling: str, word: Word) -> None:
        node = self
        for letter in spelling:
            node = node.after.setdefault(letter, _Node(letter, node.depth + 1))
        node.word = node.word or word


#: How far a word has been read, how clearly it began at an edge, and whether it has leapt a gap.
_Reading = tuple[_Node, int, bool]


class _Find(NamedTuple):
    word: Word
    letters: int
    start: int
    end: int
    broken: bool


class WordList:
    def __init__(self, words: Iterable[Word]) -> None:
        self._written, self._arabizi = _Node(), _Node()
        self._allowed: list[tuple[str, Word]] = []
        for word in words:
            key = word.key
            if word.kind == Kind.ALLOWED:
                self._allowed.append((Letters.of(word.word).text, word))
            elif is_arabic(key[0]):
                for prefix in ("", "ال", "يا"):
                    self._written.add(prefix + key, word)
                if word.kind == Kind.OFFENSIVE:
                    self._arabizi.add(key, word)
            else:
                for suffix in ("", "s"):
                    self._written.add(key + suffix, word)

    def refused_for(self, typed: str) -> Word | None:
        letters = Letters.of(typed)
        for find in _walk(self._written, letters, LOOK_ALIKES, unwritten=""):
            inside = find.word.anywhere and not find.broken
            if (inside or _is_whole(letters, find)) and self._counts(letters, find):
                return find.word
        for find in _walk(self._arabizi, letters, ARABIZI, unwritten=VOWELS):
            tight = find.end - find.start <= find.letters + 1
            plain = find.letters >= SHORTEST_IN_ARABIZI or (tight and _digits(letters, find))
            if plain and _is_whole(letters, find) and self._counts(letters, find):
                return find.word
        return None

    def _counts(self, letters: Letters, find: _Find) -> bool:
        """A number is no word, and an allowed word spares what lies within it."""
        found = letters.text[find.start : find.end]
        if found != find.word.key and not any(map(str.isalpha, found)):
            return False
        for spelling, word in self._allowed:
            start = letters.text.find(spelling, max(0, find.end - len(spelling)))
            if 0 <= start <= find.start and (
                word.anywhere or _is_whole(letters, find._replace(start=start, end=start + len(spelling)))
            ):
                return False
        return True


def _walk(root: _Node, letters: Letters, readings: Mapping[str, str], unwritten: str) -> Iterator[_Find]:
    text = letters.text
    # By position, each reading with its start. Those that only began at different places go on as one.
    reached: list[dict[_Reading, int]] = [{} for _ in range(len(text) + 1)]
    for position, sign in enumerate(text):
        pair = text[position : position + 2]
        steps = [(letter, 1) for letter in sign + readings.get(sign, "")]
        steps += [(letter, 2) for letter in readings.get(pair, "")] if len(pair) == 2 else []
        edges = sum(letters.is_edge(position, position - 1, beside_digit=each) for each in (False, True))
        reached[position][root, edges, False] = position
        for (node, edges, broken), start in reached[position].items():
            for letter, length in steps:
                for target in (node.after.get(letter), node if node.letter == letter else None):
                    if target:
                        reached[position + length].setdefault((target, edges, broken), start)
                        if target.word:
                            yield _Find(target.word, target.depth, start, position + length, broken)
            if node is not root and (sign in unwritten or not sign.isalnum()):
                reached[position + 1].setdefault((node, edges, broken or not sign.isalnum()), start)


def _is_whole(letters: Letters, find: _Find) -> bool:
    # "bot7" ends at its digit, but a serial number is full of such short runs.
    beside_digit = 2 * _digits(letters, find) < find.end - find.start
    return letters.is_edge(find.start, find.start - 1, beside_digit=beside_digit) and letters.is_edge(
        find.end, find.end, beside_digit=beside_digit
    )


def _digits(letters: Letters, find: _Find) -> int:
    return sum(map(str.isdigit, letters.text[find.start : find.end]))
