"""What differs between keyboards, pastes and spellings of the same text."""

import re
import unicodedata

import precis_i18n

#: No field is near this long, and normalising can make a text 18 times longer.
LONGEST_TYPED = 4096
#: Persian spelling and compound emoji need them.
JOINERS = "\u200c\u200d"
#: They change the order in which letters are seen.
OVERRIDES = "\u202d\u202e"

# Direction marks, embeddings and isolates, the soft hyphen, zero-width spaces and the byte order mark.
_UNSEEN = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# NFKC would put a space or a tatweel before the presentation form of a vowel mark.
_LONE_VOWELS = {
    point: unicodedata.normalize("NFKC", chr(point)).lstrip(" \u0640")
    for point in (*range(0xFC5E, 0xFC64), *range(0xFE70, 0xFE80))
}
# Persian and Urdu layouts have their own kaf, yeh and heh, and one key for both yeh and alef maqsura.
_ARABIC_LETTERS = str.maketrans("کڪیىھہە", "ككييههه")
_PLAIN_LETTERS = str.maketrans("ٱٲٳةۃ", "اااهه")
# Tatweel, harakat and Quranic signs. Once text is decomposed, a hamza or madda on a letter is among them.
_ORNAMENTS = re.compile("[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed]")
_PRESENTATION = re.compile(f"[{JOINERS}\ufe00-\ufe0f]")
_NICKNAME = precis_i18n.get_profile("NicknameCaseMapped")


def tidy(typed: str) -> str:
    """NFKC, trimmed, with single spaces, and without what comes unseen with a paste."""
    text = unicodedata.normalize("NFKC", _UNSEEN.sub("", typed).translate(_LONE_VOWELS))
    return " ".join(text.split())


def ascii_digits(text: str) -> str:
    return text if text.isascii() else "".join(str(unicodedata.decimal(each, each)) for each in text)


def one_layout(text: str) -> str:
    """As the Arabic layout would have typed it, with ASCII digits."""
    return unicodedata.normalize("NFC", ascii_digits(text).translate(_ARABIC_LETTERS))


def key(typed: str) -> str:
    """Equal for every way to write one name. It is for comparing and searching, never for showing.

    >>> key("أحمد ٧") == key("احمـد 7")
    True
    """
    # PRECIS maps case by lowering, which keeps ß apart from SS.
    folded = _NICKNAME.apply_five_rules(tidy(typed[:LONGEST_TYPED]).casefold())
    bare = _ORNAMENTS.sub("", _PRESENTATION.sub("", unicodedata.normalize("NFD", folded.casefold())))
    # PostgreSQL cannot compare a NUL, and no stored text has one.
    return " ".join(one_layout(bare.translate(_PLAIN_LETTERS)).replace("\0", " ").split())
