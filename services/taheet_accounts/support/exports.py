"""Putting together what every service holds about a player.

A file takes pages from one service after another until it is full or has taken long. It then says that it is
not the last, and its token says where the next begins. A service that does not answer fails the whole file.
"""

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

from taheet_accounts.players.player_codes import code_of
from taheet_platform import paging
from taheet_platform.clock import Clock
from taheet_platform.refusals import Common, Refusal, invalid

MAX_FILE_BYTES = 8 * 2**20
#: Services promise 1 MiB; the rest is room for the file's own punctuation.
MAX_PAGE_BYTES = 3 * 2**19
#: Well within a gateway's deadline.
MAX_SECONDS = 15


class Page(NamedTuple):
    #: Each section's name and its records, which are JSON objects.
    sections: Sequence[tuple[str, Sequence[str]]]
    next_token: str


#: Takes a player's id and a page's token.
Source = Callable[[str, str], Awaitable[Page]]


class File(NamedTuple):
    name: str
    content: bytes
    next_token: str


class Exports:
    def __init__(self, clock: Clock, sources: Mapping[str, Source]) -> None:
        self._clock = clock
        self._sources = list(sources.items())

    async def file(self, player_id: str, part_token: str) -> File:
        part, place, token = self._read(part_token)
        services: dict[str, dict[str, list[str]]] = {}
        size, stop_at = 0, self._clock.monotonic() + MAX_SECONDS
        while True:
            name, source = self._sources[place]
            page, sections = await _ask(name, source, player_id, token), services.setdefault(name, {})
            for section, records in page.sections:
                sections.setdefault(section, []).extend(records)
                size += sum(len(record.encode()) + 2 for record in records)
            place, token = place + (not page.next_token), page.next_token
            last = place == len(self._sources)
            if last or size > MAX_FILE_BYTES - MAX_PAGE_BYTES or self._clock.monotonic() > stop_at:
                break
        head = {
            "player_id": player_id,
            "exported_at_ms": self._clock.now_ms(),
            "part": part,
            "last_part": last,
        }
        written = {
            name: _object({each: _array(records) for each, records in sections.items()})
            for name, sections in services.items()
        }
        content = _object(
            {name: json.dumps(value) for name, value in head.items()} | {"services": _object(written)}
        )
        next_token = "" if last else paging.page_token(part + 1, place, token)
        return File(f"taheet-{code_of(player_id)}-{part}.json", f"{content}\n".encode(), next_token)

    def _read(self, part_token: str) -> tuple[int, int, str]:
        try:
            part, place, token = paging.read_page_token(part_token, int, int, str) or (1, 0, "")
        except Refusal:
            place = -1
        if not 0 <= place < len(self._sources):
            raise _bad_token()
        return part, place, token


async def _ask(name: str, source: Source, player_id: str, token: str) -> Page:
    try:
        return await source(player_id, token)
    except Refusal as refusal:
        if token and refusal.reason == Common.INVALID_FIELD.name:
            raise _bad_token() from None
        message = f"The export would lack what {name} holds. {refusal.message}"
        raise Refusal(Common.UNAVAILABLE, message, service=name) from None


def _bad_token() -> Refusal:
    return invalid("part_token", "is not one that an export gave out")


# The records are JSON already, and parsing megabytes of them would stall every other call.
def _object(members: Mapping[str, str]) -> str:
    return "{\n" + ",\n".join(f"{json.dumps(name)}: {value}" for name, value in members.items()) + "\n}"


def _array(records: Sequence[str]) -> str:
    return "[\n" + ",\n".join(records) + "\n]" if records else "[]"
