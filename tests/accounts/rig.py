"""Accounts behind a gateway, and the steps that its tests share."""

import secrets
from contextlib import asynccontextmanager
from dataclasses import dataclass

import jwt
import pytest
from tests.accounts.mail_server import MailServer
from tests.accounts.provider import LocalProvider
from tests.gateway.wire import bearer
from tests.support.services import RunningService, Services

from taheet_accounts.operators import tables
from taheet_platform.database import Database
from taheet_platform.refusals import Refusal
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1 import recovery_pb2

PASSWORD_ATTEMPTS = 3
PASSWORD = "كلمة سر طويلة"
NEW_PASSWORD = "a new password"
PUBLIC_URL = "https://taheet.test"
CONSOLE_URL = "https://console.taheet.test"
ME = pb.GetMeRequest()


@dataclass
class Rig:
    services: Services
    gateway: RunningService
    accounts: RunningService
    database_url: str
    smtp: MailServer
    provider: LocalProvider


def claims(signed_in):
    return jwt.decode(signed_in.access_token, options={"verify_signature": False})


async def refusal(reason, call):
    with pytest.raises(Refusal) as caught:
        await call
    assert caught.value.reason == reason
    return caught.value


def refresh(signed_in):
    return pb.RefreshTokenRequest(refresh_token=signed_in.refresh_token)


def new_username():
    return f"Sami_{secrets.token_hex(4)}"


def new_address():
    return f"sami.{secrets.token_hex(4)}@mail.test"


async def member(wire, username="", password=PASSWORD):
    """A registered player's first device, and the request that signs in another."""
    guest, username = await wire.guest("Sami"), username or new_username()
    await wire.call(pb.RegisterRequest(username=username, password=password), bearer(guest))
    return guest, pb.SignInRequest(username=username, password=password)


async def add_address(rig, wire, player, language="en"):
    address = new_address()
    await wire.call(
        recovery_pb2.SetEmailRequest(email=address, password=PASSWORD, language=language), bearer(player)
    )
    await wire.call(recovery_pb2.VerifyEmailRequest(token=(await rig.smtp.next_to(address)).link))
    return address


async def reset_link(rig, wire, address):
    await wire.call(recovery_pb2.RequestPasswordResetRequest(email=address))
    return (await rig.smtp.next_to(address)).link


@asynccontextmanager
async def stored(rig):
    database = Database(rig.database_url, "accounts")
    try:
        async with database.write() as connection:
            yield connection
    finally:
        await database.close()


async def expire(rig, table):
    async with stored(rig) as connection:
        await connection.execute(table.update().values(expires_at_ms=0))


async def everything_stored(rig):
    """Each table's rows, as text."""
    async with stored(rig) as connection:
        return {
            name: repr([tuple(row) for row in await connection.execute(table.select())])
            for name, table in tables.METADATA.tables.items()
        }
