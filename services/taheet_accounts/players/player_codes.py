"""A player's code: the first 50 bits of their id, in letters that are hard to mistake.

It is stored nowhere, so every account has one, whichever release made it. Two accounts can share one, which
is to be expected from about 40 million on; it then means the older.
"""

from sqlalchemy.ext.asyncio import AsyncConnection

import taheet_text as text
from taheet_accounts.storage import players
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import PLAYERS

#: Crockford's base 32, which leaves out the letters that are mistaken for digits.
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
LENGTH = 10

_MISREAD = str.maketrans("OIL", "011")
_OTHER_BITS = 128 - 5 * LENGTH


def as_meant(typed: str) -> str:
    """The characters of a code in `ALPHABET`, however it was typed."""
    try:
        return text.code(typed).translate(_MISREAD)
    except text.BadText:
        return ""


def code_of(player_id: str) -> str:
    number = int(player_id, 16) >> _OTHER_BITS
    code = "".join(ALPHABET[number >> 5 * place & 31] for place in reversed(range(LENGTH)))
    return f"{code[:5]}-{code[5:]}"


async def holders(connection: AsyncConnection, typed: str) -> list[Player] | None:
    """Oldest first, deleted or not. None if the text is no code."""
    code = as_meant(typed)
    if len(code) != LENGTH or not set(code) <= set(ALPHABET):
        return None
    lowest = (
        sum(ALPHABET.index(each) << 5 * place for place, each in enumerate(reversed(code))) << _OTHER_BITS
    )
    ids = PLAYERS.c.player_id.between(f"{lowest:032x}", f"{lowest + 2**_OTHER_BITS - 1:032x}")
    return sorted(await players.matching(connection, ids), key=lambda player: player.created_at_ms)
