"""The list of words as operators keep it, and each replica's copy, which checks names without a query."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

import taheet_text as text
from taheet_accounts import metrics
from taheet_accounts.refusals import Reason
from taheet_accounts.storage.schema import FILTER_VERSION, FILTER_WORDS
from taheet_accounts.storage.store import Store
from taheet_accounts.words.matching import Kind, Word, WordList, key_of
from taheet_accounts.words.starting_list import STARTING_LIST
from taheet_platform.refusals import Refusal, invalid

FOLLOW_EVERY_SECONDS = 2
MAX_WORDS = 5000
LONGEST_WORD = 40
LONGEST_TEXT = 200

# As a whole name it speaks for the game. Among other words it is only what the players play.
_GAME = Word("TAHEET", Kind.RESERVED)


class WordFilter:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._version = 0
        self._list = WordList(())
        self._following = asyncio.Lock()

    async def prepare(self) -> None:
        async with self._store.database.write() as connection:
            first = self._store.database.insert(FILTER_VERSION).values(id=1, version=1)
            if await connection.scalar(first.on_conflict_do_nothing().returning(FILTER_VERSION.c.id)):
                rows = {word.key: {"word_key": word.key, **word._asdict()} for word in STARTING_LIST}
                await connection.execute(FILTER_WORDS.insert(), list(rows.values()))
        await self.follow()

    async def follow(self) -> None:
        async with self._following:
            async with self._store.database.read() as connection:
                version = (await connection.execute(sa.select(FILTER_VERSION.c.version))).scalar_one()
            if version != self._version:
                self._list = await asyncio.to_thread(WordList, await self.words())
                self._version = version

    def refused_for(self, typed: str, field: str) -> Word | None:
        if len(typed) > LONGEST_TEXT:
            raise invalid(field, f"must be at most {LONGEST_TEXT} characters")
        if "".join(filter(str.isalpha, key_of(typed))) == "taheet":
            return _GAME
        return self._list.refused_for(typed)

    def check_name(self, name: str, field: str) -> None:
        if word := self.refused_for(name, field):
            metrics.FILTERED.labels(field).inc()
            reason = Reason.NAME_RESERVED if word.kind == Kind.RESERVED else Reason.NAME_NOT_ALLOWED
            raise Refusal(reason, field=field)

    async def words(self) -> list[Word]:
        query = sa.select(FILTER_WORDS.c.word, FILTER_WORDS.c.kind, FILTER_WORDS.c.anywhere)
        async with self._store.database.read() as connection:
            return [Word(*row) for row in await connection.execute(query.order_by(FILTER_WORDS.c.word_key))]

    async def set(self, word: Word, action_id: str) -> Word:
        word = word._replace(word=_checked(word.word))
        if len(word.key) < 2 and (not word.key or word.key.isalnum()):
            raise invalid("word", "must be at least 2 letters, or a symbol")
        values = {**word._asdict(), "action_id": action_id}
        insert = self._store.database.insert(FILTER_WORDS).values(word_key=word.key, **values)
        async with self._changing() as connection:
            await connection.execute(insert.on_conflict_do_update(index_elements=["word_key"], set_=values))
            count = await connection.execute(sa.select(sa.func.count()).select_from(FILTER_WORDS))
            if count.scalar_one() > MAX_WORDS:
                raise Refusal(Reason.LIST_FULL, limit=MAX_WORDS)
        return word

    async def remove(self, typed: str) -> None:
        key = key_of(_checked(typed))
        async with self._changing() as connection:
            await connection.execute(FILTER_WORDS.delete().filter_by(word_key=key))

    @asynccontextmanager
    async def _changing(self) -> AsyncIterator[AsyncConnection]:
        async with self._store.database.write() as connection:
            await connection.execute(FILTER_VERSION.update().values(version=FILTER_VERSION.c.version + 1))
            yield connection
        await self.follow()


def _checked(typed: str) -> str:
    try:
        return text.line(typed, LONGEST_WORD)
    except text.BadText as error:
        raise invalid("word", str(error)) from None
