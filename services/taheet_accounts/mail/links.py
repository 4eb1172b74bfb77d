"""The links in mail. A token is made only as its mail is sent, so only its hash is ever stored."""

from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

import taheet_text as text
from taheet_accounts.mail.letters import Kind
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import MAIL_LINKS
from taheet_accounts.storage.store import Store

LIFETIMES_MS = {Kind.VERIFY: 24 * 3600 * 1000, Kind.RESET: 30 * 60 * 1000}


async def make(store: Store, connection: AsyncConnection, kind: Kind, player: Player, address: str) -> str:
    """The new link's token."""
    token = store.new_secret()
    link = MAIL_LINKS.insert().values(
        token_hash=digest(token),
        player_id=player.player_id,
        kind=kind,
        address=address,
        password_mark=player.password_mark,
        expires_at_ms=store.clock.now_ms() + LIFETIMES_MS[kind],
    )
    await connection.execute(link)
    return token


def path_of(kind: Kind, token: str) -> str:
    """Browsers keep a fragment out of requests, and so out of every log on the way."""
    return f"/account/{kind}#token={token}"


def token_hash_of(typed: str) -> str:
    try:
        return digest(text.link_token(typed))
    except text.BadText:
        return ""


async def find(store: Store, connection: AsyncConnection, kind: Kind, token_hash: str) -> Any:
    row = (await connection.execute(MAIL_LINKS.select().where(MAIL_LINKS.c.token_hash == token_hash))).first()
    return row if row and row.kind == kind and row.expires_at_ms > store.clock.now_ms() else None


async def forget(connection: AsyncConnection, token_hash: str) -> None:
    await connection.execute(MAIL_LINKS.delete().where(MAIL_LINKS.c.token_hash == token_hash))
