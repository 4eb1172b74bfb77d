"""A text as a reader sees it: plain letters, the edges of words, and what each sign may stand for."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from taheet_text.spelling import key, tidy

# Unicode names a decorated letter after the plain one: ø, ᴀ, 🅰, 🇦, ڕ, ڛ.
_DECORATED_LATIN = re.compile(r"(?:.*LATIN|REGIONAL).* ([A-Z])(?: WITH .*)?")
_DECORATED_ARABIC = re.compile(r"(ARABIC LETTER [A-Z]+) WITH .*")
# Letters of other alphabets, by their shape as small or capital letters.
_BORROWED = str.maketrans(
    "авсԁеһніјкмпорԛгѕтцхуαβεηικμνορτυχωγσςßђگڭڮپچژڤڨٹٺټڈډڑںڼۆۇۈۋۉېێےۑہ",
    "abcdehhijkmnopqrstuxyabenikmvoptuxwyocbhكككبجزفقتتتددرننوووووييييه",
)
_CAPITALS = str.maketrans("ΖΗΝΥ", "ZHNY")

#: What a sign may stand for, besides itself.
LOOK_ALIKES = {
    "0": "o",
    "1": "ilا",
    "3": "e",
    "4": "a",
    "5": "s",
    "7": "t",
    "8": "b",
    "@": "a",
    "$": "s",
    "!": "i",
    "|": "ilا",
    "€": "e",
    "¢": "c",
    "+": "t",
    "*": "aeiou",
    "l": "iا",
    "i": "l",
    "v": "u",
    "ph": "f",
    "rn": "m",
    "vv": "w",
}
#: The Arabic letters that Latin letters and digits stand for.
ARABIZI = {
    "2": "اقء",
    "3": "ع",
    "4": "ش",
    "5": "خ",
    "6": "ط",
    "7": "ح",
    "8": "قغ",
    "9": "صق",
    "7'": "خ",
    "3'": "غ",
    "sh": "ش",
    "ch": "ش",
    "kh": "خ",
    "gh": "غ",
    "th": "ثذ",
    "dh": "ذضظ",
    "a": "اه",
    "e": "ياه",
    "i": "يا",
    "y": "ي",
    "o": "و",
    "u": "و",
    "w": "و",
    "b": "ب",
    "d": "دض",
    "f": "ف",
    "g": "جق",
    "h": "هح",
    "j": "ج",
    "k": "كق",
    "l": "ل",
    "m": "م",
    "n": "ن",
    "q": "ق",
    "r": "ر",
    "s": "سص",
    "t": "تط",
    "z": "زذظ",
}
#: Arabic leaves these unwritten when they are short.
VOWELS = "aeiou"


@dataclass(frozen=True, slots=True)
class Letters:
    text: str
    #: The positions at which the case or the script changes, as in "BigBoss".
    seams: frozenset[int]

    @classmethod
    def of(cls, typed: str) -> "Letters":
        text, seams, last = "", set(), " "
        for sign in tidy(typed):
            if plain := _plain(sign):
                if (last.islower() and sign.isupper()) or _changes_script(text[-1:], plain[0]):
                    seams.add(len(text))
                text, last = text + plain, sign
        return cls(text, frozenset(seams))

    def is_edge(self, position: int, outside: int, *, beside_digit: bool) -> bool:
        """Whether a word can begin or end at `position`, with the sign at `outside` as its neighbour."""
        if not 0 <= outside < len(self.text) or position in self.seams or not self.text[outside].isalnum():
            return True
        inside = self.text[2 * position - 1 - outside]
        return not inside.isalnum() or (beside_digit and inside.isalpha() and self.text[outside].isdigit())


def is_arabic(letter: str) -> bool:
    return "\u0621" <= letter <= "\u064a"


def _changes_script(before: str, after: str) -> bool:
    return before.isalpha() and after.isalpha() and is_arabic(before) != is_arabic(after)


@lru_cache(4096)
def _plain(sign: str) -> str:
    if sign == " ":
        return sign
    bare = (
        each
        for each in unicodedata.normalize("NFD", key(sign.translate(_CAPITALS)))
        if unicodedata.category(each)[0] != "M"
    )
    return "".join(map(_undecorated, bare)).translate(_BORROWED)


def _undecorated(sign: str) -> str:
    name = unicodedata.name(sign, "")
    if latin := _DECORATED_LATIN.fullmatch(name):
        return latin[1].lower()
    if arabic := _DECORATED_ARABIC.fullmatch(name):
        try:
            return key(unicodedata.lookup(arabic[1]))
        except KeyError:
            pass
    return sign
