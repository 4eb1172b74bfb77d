"""Mail that waits to be sent. It is queued, within limits, in the transaction that calls for it."""

from collections.abc import Callable

from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.mail.letters import Kind
from taheet_accounts.mail.links import LIFETIMES_MS
from taheet_accounts.refusals import Reason
from taheet_accounts.storage.counts import WindowLimit
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import MAIL_COUNTS, MAIL_QUEUE
from taheet_accounts.storage.store import Store
from taheet_platform.refusals import Refusal

MAILS_PER_MAILBOX = 3
MAILS_PER_PLAYER_A_DAY = 10
HOUR_MS = 3600 * 1000


class MailQueue:
    def __init__(self, store: Store, wake: Callable[[], None] | None) -> None:
        """Without a sender to `wake`, the installation offers no mail."""
        self.offered = wake is not None
        self._store = store
        self._wake = wake
        self._per_player = WindowLimit(store, MAIL_COUNTS, MAILS_PER_PLAYER_A_DAY, 24 * HOUR_MS)
        # A stranger who uses up a mailbox's resets has sent its owner links that outlast the wait.
        windows = dict.fromkeys(Kind, HOUR_MS) | {Kind.RESET: LIFETIMES_MS[Kind.RESET]}
        self._per_mailbox = {
            kind: WindowLimit(store, MAIL_COUNTS, MAILS_PER_MAILBOX, window_ms)
            for kind, window_ms in windows.items()
        }

    def check_offered(self) -> None:
        if not self.offered:
            raise Refusal(Reason.MAIL_NOT_OFFERED)

    def wake(self) -> None:
        """Call it after the commit."""
        if self._wake:
            self._wake()

    async def verification(
        self, connection: AsyncConnection, player: Player, address: str, language: str
    ) -> None:
        # Anyone can name any address here, and a +tag would make one mailbox into many.
        local, _, domain = address.partition("@")
        _check(await self._count(connection, Kind.VERIFY, f"{local.partition('+')[0]}@{domain}"))
        _check(await self._per_player.count(connection, digest("player", player.player_id)))
        await self._add(connection, Kind.VERIFY, address, player.player_id, language)

    async def reset(self, connection: AsyncConnection, address: str, language: str) -> None:
        """It looks at no account, so neither its answer nor its time can tell whether the address has one."""
        _check(await self._count(connection, Kind.RESET, address))
        await self._add(connection, Kind.RESET, address, None, language)

    async def warn(self, connection: AsyncConnection, kind: Kind, player: Player) -> None:
        """Tell the player's address, if there is one, of a change. Past the limit the change goes untold."""
        if self.offered and player.email and not await self._count(connection, kind, player.email):
            await self._add(connection, kind, player.email, player.player_id, "")

    async def _count(self, connection: AsyncConnection, kind: Kind, mailbox: str) -> int:
        return await self._per_mailbox[kind].count(connection, digest(kind, mailbox.lower()))

    async def _add(
        self, connection: AsyncConnection, kind: Kind, address: str, player_id: str | None, language: str
    ) -> None:
        """A mail that is asked for again while it waits is sent once."""
        now = self._store.clock.now_ms()
        asked = {"address": address, "language": language, "due_at_ms": now}
        insert = self._store.database.insert(MAIL_QUEUE).values(
            mail_id=_mail_id(kind, address, player_id),
            kind=kind,
            player_id=player_id,
            queued_at_ms=now,
            **asked,
        )
        await connection.execute(insert.on_conflict_do_update(index_elements=["mail_id"], set_=asked))


async def withdraw_reset(connection: AsyncConnection, address: str) -> None:
    await connection.execute(
        MAIL_QUEUE.delete().where(MAIL_QUEUE.c.mail_id == _mail_id(Kind.RESET, address, None))
    )


def _mail_id(kind: Kind, address: str, player_id: str | None) -> str:
    return digest(kind, address.lower(), player_id)


def _check(wait_ms: int) -> None:
    if wait_ms:
        raise Refusal(Reason.TOO_MANY_MAILS, retry_after_ms=wait_ms)
