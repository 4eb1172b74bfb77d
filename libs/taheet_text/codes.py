"""Codes and tokens, typed by themselves or pasted in the link that carries them."""

import re
from urllib.parse import unquote

from taheet_text.errors import too_long
from taheet_text.spelling import LONGEST_TYPED, ascii_digits, key, tidy


def code(typed: str, *, link_path: str = "") -> str:
    """A code's letters and digits, in capitals, whatever stands between them. The caller checks its shape.

    With `link_path`, text that holds such a link, as a whole shared message does, gives the link's code.

    >>> code("Join me: https://taheet.example/lounge/krmt-4829?from=chat", link_path="/lounge/")
    'KRMT4829'
    """
    text = _bounded(typed)
    if link_path and (link := re.search(rf"{re.escape(link_path)}([^\s/?#]+)", text, re.IGNORECASE)):
        text = unquote(link[1])
    return "".join(filter(str.isalnum, key(text))).upper()


def link_token(typed: str) -> str:
    """The lowercase token of a link that ends in `#token=...`, or the token by itself."""
    text = ascii_digits(_bounded(typed)).lower().rpartition("token=")[2]
    # A mail program may have folded the line.
    return re.split(r"[^0-9a-z]", text.replace(" ", ""), maxsplit=1)[0]


def _bounded(typed: str) -> str:
    if len(typed) > LONGEST_TYPED:
        raise too_long(LONGEST_TYPED)
    return tidy(typed)
