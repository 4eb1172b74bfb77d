"""Argon2id hashing, off the event loop and with a bounded queue, because each hash is expensive.

A password is hashed as it was typed, which is all that release 0.1.0 can check. If its clean form differs,
that is hashed too, so that it also works from another keyboard. The second hash names the first, because
release 0.1.0 replaces only the first when a password changes.
"""

import asyncio
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

import taheet_text as text
from taheet_accounts.refusals import Reason
from taheet_accounts.storage.player import PasswordHashes, Player, mark_of
from taheet_platform.refusals import Common, Refusal
from taheet_text.spelling import LONGEST_TYPED

MIN_LENGTH = 8
MAX_LENGTH = 128
THREADS = 2
MAX_WAITING = 64

T = TypeVar("T")


def check_length(password: str) -> None:
    length = len(text.password(password))
    if length > MAX_LENGTH or len(password) > LONGEST_TYPED:
        raise Refusal(Reason.PASSWORD_TOO_LONG, max_length=MAX_LENGTH)
    if length < MIN_LENGTH:
        raise Refusal(Reason.PASSWORD_TOO_SHORT, min_length=MIN_LENGTH)


class Passwords:
    def __init__(self, random: Random) -> None:
        # 19 MiB and two passes: the library's default of 64 MiB a hash would not fit a small pod.
        self._hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
        self._random = random
        self._threads = ThreadPoolExecutor(THREADS, "argon2")
        self._waiting = 0
        self._decoy: str | None = None

    async def hash(self, password: str) -> PasswordHashes:
        check_length(password)
        typed = await self._hash(_as_typed(password))
        return PasswordHashes(typed, await self._clean_hash(typed, password))

    async def matches(self, player: Player | None, password: str) -> bool:
        """With no player it takes as long, so that the time does not tell which usernames exist."""
        if player is None or player.password_hash is None:
            typed_hash = clean_hash = self._decoy = self._decoy or await self._hash(
                self._random.randbytes(32).hex()
            )
        else:
            typed_hash, clean_hash = player.password_hash, _clean_hash_of(player) or player.password_hash
        typed, clean = _as_typed(password), text.password(password)
        return await self._verify(clean_hash, clean) or (
            typed != clean and await self._verify(typed_hash, typed)
        )

    async def missing_clean_hash(self, player: Player, password: str) -> str | None:
        """For a right password that release 0.1.0 hashed only as it was typed."""
        typed_hash, typed = player.password_hash, _as_typed(password)
        if typed_hash is None or _clean_hash_of(player) or typed == text.password(password):
            return None
        # The little that is left of an old password of mostly spaces must not open the account.
        if len(text.password(password)) < MIN_LENGTH or not await self._verify(typed_hash, typed):
            return None
        return await self._clean_hash(typed_hash, password)

    async def _clean_hash(self, typed_hash: str, password: str) -> str | None:
        clean = text.password(password)
        return None if clean == _as_typed(password) else f"{mark_of(typed_hash)} {await self._hash(clean)}"

    async def _hash(self, password: str) -> str:
        salt = self._random.randbytes(16)
        return await self._run(lambda: self._hasher.hash(password, salt=salt))

    async def _verify(self, stored: str, password: str) -> bool:
        try:
            return await self._run(lambda: self._hasher.verify(stored, password))
        except VerifyMismatchError:
            return False

    async def _run(self, work: Callable[[], T]) -> T:
        if self._waiting >= MAX_WAITING:
            raise Refusal(Common.OVERLOADED)
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._waiting -= 1


def _as_typed(password: str) -> str:
    return unicodedata.normalize("NFKC", password[:LONGEST_TYPED])


def _clean_hash_of(player: Player) -> str | None:
    mark, _, clean_hash = (player.clean_password_hash or "").partition(" ")
    return clean_hash if mark == player.password_mark else None
