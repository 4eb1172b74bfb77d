"""What an operator shows: the shared token, a personal token, or the token of a sign-in."""

import hmac
from dataclasses import asdict, dataclass, fields
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

import taheet_text as text
from taheet_accounts.operators import roster
from taheet_accounts.operators.fields import cleaned
from taheet_accounts.operators.tables import OPERATORS, TOKENS, writing
from taheet_accounts.refusals import Reason
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.store import Store
from taheet_platform.refusals import Common, Refusal, invalid
from taheet_proto.api.v1.api_pb2 import ROLE_ADMINISTRATOR, Role

#: Lets a scanner for leaked secrets know one.
PREFIX = "taheet_op_"
MAX_TOKENS = 20
MAX_LABEL_LENGTH = 60
DEFAULT_DAYS = 90
MAX_DAYS = 366
_DAY_MS = 86_400_000
_NOTE_USE_EVERY_MS = 60_000


class Holder(NamedTuple):
    """Whose credential it is."""

    name: str
    role: int
    token_id: str = ""

    def need(self, role: int) -> None:
        if self.role < role:
            needed = Role.Name(Role.ValueType(role))
            words = f"This needs the role of {needed.removeprefix('ROLE_').lower()}."
            raise Refusal(Common.ROLE_TOO_LOW, words, needed=needed)


@dataclass(frozen=True, slots=True)
class Token:
    token_id: str
    operator_name: str
    label: str
    sign_in: bool
    created_at_ms: int
    expires_at_ms: int
    last_used_at_ms: int = 0


@dataclass(frozen=True)
class Credentials:
    store: Store
    #: Empty if the installation has none.
    shared_token: str

    async def holder(self, credential: str) -> Holder:
        credential, now = credential.strip(), self.store.clock.now_ms()
        if self.shared_token and hmac.compare_digest(credential.encode(), self.shared_token.encode()):
            return Holder(roster.SHARED, ROLE_ADMINISTRATOR)
        query = sa.select(
            OPERATORS.c.name, OPERATORS.c.role, TOKENS.c.token_id, TOKENS.c.last_used_at_ms
        ).where(
            TOKENS.c.secret_hash == digest(credential),
            TOKENS.c.expires_at_ms > now,
            OPERATORS.c.name == TOKENS.c.operator_name,
        )
        async with self.store.database.read() as connection:
            found = (await connection.execute(query)).first()
        if found is None:
            raise Refusal(Common.OPERATOR_ONLY, "The operator credential is wrong, revoked or expired.")
        name, role, token_id, last_used_at_ms = found
        if now - last_used_at_ms >= _NOTE_USE_EVERY_MS:
            async with writing(self.store.database) as connection:
                await connection.execute(
                    TOKENS.update().filter_by(token_id=token_id).values(last_used_at_ms=now)
                )
                await connection.execute(OPERATORS.update().filter_by(name=name).values(last_seen_at_ms=now))
        return Holder(name, role, token_id)

    async def tokens(self, typed_name: str, by: Holder) -> list[Token]:
        if not typed_name and by.name == roster.SHARED:
            return []
        async with self.store.database.read() as connection:
            return await self.working(connection, await _owner(connection, typed_name, by))

    async def create(
        self, token_id: str, typed_name: str, label: str, days: int, by: Holder, action_id: str
    ) -> tuple[Token, str]:
        """The token, and its credential."""
        label = cleaned("label", text.line, label, MAX_LABEL_LENGTH, optional=True)
        if days > MAX_DAYS:
            raise invalid("days", f"must be at most {MAX_DAYS}")
        if not typed_name and by.name == roster.SHARED:
            raise invalid("operator_name", "must name an operator, since the shared token is nobody's")
        now = self.store.clock.now_ms()
        async with writing(self.store.database) as connection:
            name = await _owner(connection, typed_name, by)
            # What an earlier sending of this request made, whose answer was lost.
            unused = {"operator_name": name, "sign_in": False, "last_used_at_ms": 0}
            await connection.execute(TOKENS.delete().filter_by(token_id=token_id, **unused))
            if await connection.scalar(TOKENS.select().filter_by(token_id=token_id)):
                raise invalid("token_id", "belongs to another token")
            if sum(not each.sign_in for each in await self.working(connection, name)) >= MAX_TOKENS:
                raise Refusal(Reason.LIST_FULL, limit=MAX_TOKENS)
            token = Token(token_id, name, label, False, now, now + (days or DEFAULT_DAYS) * _DAY_MS)
            return token, await self.issue(connection, token, action_id)

    async def revoke(self, token_id: str, by: Holder) -> None:
        async with writing(self.store.database) as connection:
            owner = await connection.scalar(sa.select(TOKENS.c.operator_name).filter_by(token_id=token_id))
            if owner not in (None, by.name):
                by.need(ROLE_ADMINISTRATOR)
            await connection.execute(TOKENS.delete().filter_by(token_id=token_id))

    async def issue(self, connection: AsyncConnection, token: Token, action_id: str) -> str:
        credential = PREFIX + self.store.new_secret()
        await connection.execute(
            TOKENS.insert().values(**asdict(token), secret_hash=digest(credential), action_id=action_id)
        )
        return credential

    async def working(self, connection: AsyncConnection, name: str) -> list[Token]:
        """Newest first."""
        rows = await connection.execute(
            sa.select(*(TOKENS.c[field.name] for field in fields(Token)))
            .where(TOKENS.c.operator_name == name, TOKENS.c.expires_at_ms > self.store.clock.now_ms())
            .order_by(TOKENS.c.created_at_ms.desc())
        )
        return [Token(*row) for row in rows]

    async def forget_expired(self) -> None:
        await self.store.forget_until(TOKENS.c.expires_at_ms, self.store.clock.now_ms())


async def _owner(connection: AsyncConnection, typed_name: str, by: Holder) -> str:
    """The operator whose tokens are meant. Another's are for an administrator alone."""
    if typed_name and text.username_key(typed_name) != text.username_key(by.name):
        by.need(ROLE_ADMINISTRATOR)
    return (await roster.named(connection, typed_name or by.name)).name
