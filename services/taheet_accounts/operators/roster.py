"""The named operators and their roles."""

from dataclasses import asdict, dataclass, replace

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

import taheet_text as text
from taheet_accounts.operators.fields import cleaned
from taheet_accounts.operators.tables import OPERATORS, TOKENS, writing
from taheet_accounts.refusals import Reason
from taheet_accounts.storage.store import Store
from taheet_platform.refusals import Refusal

#: The shared token's name in the log. No operator's name can have a space.
SHARED = "shared token"
MAX_OPERATORS = 500


@dataclass(frozen=True, slots=True)
class Operator:
    name: str
    name_key: str
    role: int
    email: str | None = None
    issuer: str | None = None
    subject: str | None = None
    added_at_ms: int = 0
    last_seen_at_ms: int = 0
    removed: bool = False
    action_id: str = ""


@dataclass(frozen=True)
class Roster:
    store: Store

    async def everyone(self, *, with_removed: bool) -> list[Operator]:
        query = OPERATORS.select().order_by(OPERATORS.c.name_key)
        async with self.store.database.read() as connection:
            rows = await connection.execute(query if with_removed else query.filter_by(removed=False))
        return [Operator(*row) for row in rows]

    async def name_in_log(self, typed: str) -> str:
        if not typed or text.key(typed) == text.key(SHARED):
            return typed and SHARED
        async with self.store.database.read() as connection:
            return (await named(connection, typed, removed_too=True)).name

    async def add(self, typed_name: str, role: int, typed_email: str, action_id: str) -> Operator:
        name, email = cleaned("name", text.username, typed_name), _address(typed_email)
        key, now = text.username_key(name), self.store.clock.now_ms()
        async with writing(self.store.database) as connection:
            if earlier := await find(connection, name_key=key):
                if earlier.removed or (earlier.name, earlier.role, earlier.email) != (name, role, email):
                    raise Refusal(Reason.OPERATOR_NAME_TAKEN)
                return earlier
            count = sa.select(sa.func.count()).where(~OPERATORS.c.removed)
            if (await connection.execute(count)).scalar_one() >= MAX_OPERATORS:
                raise Refusal(Reason.LIST_FULL, limit=MAX_OPERATORS)
            await _check_free(connection, email)
            operator = Operator(name, key, role, email, added_at_ms=now, action_id=action_id)
            await connection.execute(OPERATORS.insert().values(**asdict(operator)))
        return operator

    async def update(
        self, name: str, role: int, typed_email: str | None, *, unlink: bool, by: str, action_id: str
    ) -> Operator:
        """A role of 0, and an address of None, stay as they are."""
        async with writing(self.store.database) as connection:
            before = await named(connection, name)
            if before.name == by and 0 < role < before.role:
                raise Refusal(Reason.OWN_ROLE)
            email = before.email if typed_email is None else _address(typed_email)
            operator = replace(before, role=role or before.role, email=email, action_id=action_id)
            if email != before.email:
                await _check_free(connection, email)
            if unlink or email != before.email:
                operator = replace(operator, issuer=None, subject=None)
                await connection.execute(TOKENS.delete().filter_by(operator_name=before.name, sign_in=True))
            await save(connection, operator)
        return operator

    async def remove(self, name: str, *, by: str, action_id: str) -> None:
        async with writing(self.store.database) as connection:
            operator = await named(connection, name, removed_too=True)
            if operator.name == by:
                raise Refusal(Reason.OWN_ROLE)
            await connection.execute(TOKENS.delete().filter_by(operator_name=operator.name))
            gone = replace(operator, email=None, issuer=None, subject=None, removed=True, action_id=action_id)
            await save(connection, gone)


async def find(connection: AsyncConnection, **columns: str) -> Operator | None:
    row = (await connection.execute(OPERATORS.select().filter_by(**columns))).first()
    return Operator(*row) if row else None


async def named(connection: AsyncConnection, typed: str, *, removed_too: bool = False) -> Operator:
    operator = await find(connection, name_key=text.username_key(cleaned("name", text.username, typed)))
    if operator is None or (operator.removed and not removed_too):
        raise Refusal(Reason.OPERATOR_NOT_FOUND)
    return operator


async def save(connection: AsyncConnection, operator: Operator) -> None:
    await connection.execute(OPERATORS.update().filter_by(name=operator.name).values(**asdict(operator)))


def _address(typed: str) -> str | None:
    return cleaned("email", text.email_address, typed).lower() if typed.strip() else None


async def _check_free(connection: AsyncConnection, email: str | None) -> None:
    if email and await find(connection, email=email):
        raise Refusal(Reason.EMAIL_TAKEN, "Another operator has that address.")
