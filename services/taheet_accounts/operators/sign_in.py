"""Operators signing in at a provider.

Nothing of a visit is stored. Its state, nonce and PKCE verifier follow from the secret that the browser
keeps, and the provider's code works once.
"""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.openid.provider import Provider, Vouched
from taheet_accounts.operators import roster
from taheet_accounts.operators.credentials import MAX_TOKENS, Credentials, Token
from taheet_accounts.operators.log import DONE, ActionLog, Entry
from taheet_accounts.operators.roster import Operator
from taheet_accounts.operators.tables import OPERATORS, TOKENS, writing
from taheet_accounts.refusals import Reason
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.store import Store
from taheet_platform.refusals import Refusal

log = logging.getLogger(__name__)

SIGN_IN_MS = 12 * 3600 * 1000


@dataclass(frozen=True)
class OperatorSignIns:
    store: Store
    credentials: Credentials
    actions: ActionLog
    providers: Mapping[str, Provider]

    async def start(self, provider_id: str) -> tuple[str, str]:
        """Where to send the browser, and the secret for it to keep."""
        if provider_id not in self.providers:
            raise Refusal(Reason.PROVIDER_UNKNOWN)
        secret = f"{provider_id}.{self.store.new_secret()}"
        return await self.providers[provider_id].authorization_url(secret), secret

    async def finish(self, secret: str, return_url: str, address: str) -> tuple[Operator, str]:
        """The operator, and their credential."""
        if (provider := self.providers.get(secret.partition(".")[0])) is None:
            raise Refusal(Reason.PROVIDER_VISIT_INVALID)
        vouched, now = await provider.vouch(secret, return_url), self.store.clock.now_ms()
        async with writing(self.store.database) as connection:
            operator = await _operator(connection, provider, vouched)
            tokens = await self.credentials.working(connection, operator.name)
            for oldest in [each for each in tokens if each.sign_in][MAX_TOKENS - 1 :]:
                await connection.execute(TOKENS.delete().filter_by(token_id=oldest.token_id))
            token = Token(
                self.store.new_id(), operator.name, provider.config.name, True, now, now + SIGN_IN_MS
            )
            entry = self._entry("FinishOperatorSignIn", operator.name, operator.role, token.token_id, address)
            credential = await self.credentials.issue(connection, token, entry.action_id)
            seal = await self.actions.append(connection, entry)
        self.actions.show(entry, seal)
        return operator, credential

    async def sign_out(self, credential: str, address: str) -> None:
        sign_in = sa.select(OPERATORS.c.name, OPERATORS.c.role, TOKENS.c.token_id).where(
            TOKENS.c.secret_hash == digest(credential.strip()),
            TOKENS.c.sign_in,
            OPERATORS.c.name == TOKENS.c.operator_name,
        )
        # Anyone may call this, so only a real sign-in gets to wait for the writers' lock.
        async with self.store.database.read() as connection:
            if (found := (await connection.execute(sign_in)).first()) is None:
                return
        entry = self._entry("SignOutOperator", found.name, found.role, found.token_id, address)
        async with writing(self.store.database) as connection:
            await connection.execute(TOKENS.delete().filter_by(token_id=found.token_id))
            seal = await self.actions.append(connection, entry)
        self.actions.show(entry, seal)

    def _entry(self, method: str, name: str, role: int, token_id: str, address: str) -> Entry:
        return Entry(
            self.store.new_id(),
            outcome=DONE,
            operator_name=name,
            role=role,
            token_id=token_id,
            address=address,
            service="taheet.accounts.v1.OperatorSignInService",
            method=method,
            changes=True,
            details="{}",
        )


async def _operator(connection: AsyncConnection, provider: Provider, vouched: Vouched) -> Operator:
    """An address counts only once, because a provider may later give it to somebody else."""
    issuer, email = provider.config.issuer, vouched.email
    if known := await roster.find(connection, issuer=issuer, subject=vouched.subject):
        return known
    # Beyond ASCII, lower case would turn other letters into an operator's.
    plain = email.isascii() and email.isprintable()
    invited = await roster.find(connection, email=email.lower()) if plain else None
    if invited is None:
        cause = "no operator has the account's address"
    elif not vouched.email_verified:
        cause = f"the provider has not verified the address of {invited.name}"
    elif invited.issuer:
        cause = f"{invited.name} is linked to another account"
    else:
        linked = replace(invited, issuer=issuer, subject=vouched.subject)
        await roster.save(connection, linked)
        return linked
    log.warning("operator's sign-in refused", extra={"provider": provider.config.id, "cause": cause})
    raise Refusal(Reason.NOT_AN_OPERATOR)
