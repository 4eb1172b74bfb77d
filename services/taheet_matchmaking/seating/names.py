"""Telling apart the people at one table who have one name."""

from collections.abc import Iterable

import taheet_text as text


def numbered(name: str, number: int) -> str:
    """
    >>> numbered("Ali", 1), numbered("Ali", 2)
    ('Ali', 'Ali (2)')
    """
    return f"{name} ({number})" if name and number > 1 else name


class NameList:
    """The names shown at a table. Two that differ only in case or spelling count as one."""

    def __init__(self, shown: Iterable[str] = ()) -> None:
        self._taken = {text.key(name) for name in shown}

    def add(self, name: str) -> int:
        """Gives the lowest number with which the name is like no other."""
        if not name:
            return 1
        number = 1
        while (key := text.key(numbered(name, number))) in self._taken:
            number += 1
        self._taken.add(key)
        return number
