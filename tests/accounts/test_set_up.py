"""What operators set: the secret of the keys, the way that mail goes, and the providers."""

import asyncio
import json
from contextlib import asynccontextmanager, closing
from email.headerregistry import Address
from random import SystemRandom

import jwt
import pytest
from pydantic import ValidationError
from tests.accounts.mail_server import Mail, MailServer
from tests.support.services import Services
from tests.support.waiting import eventually

from taheet_accounts.mail import letters
from taheet_accounts.mail.transports import Folder, NotSent, Smtp, SmtpServer
from taheet_accounts.service import DEFINITION
from taheet_accounts.settings import AccountsSettings
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import SIGNING_KEYS
from taheet_accounts.storage.store import Store
from taheet_accounts.tokens.access import AccessTokens
from taheet_accounts.tokens.keys import SigningKeys, WrongSecret
from taheet_launcher.ports import free_port
from taheet_platform.clock import SYSTEM_CLOCK
from taheet_platform.database import Database
from taheet_platform.ids import new_id
from taheet_platform.migrations import migrate

OLD, NEW = "the old secret of the keys", "the new secret of the keys"
PROVIDER = {
    "id": "one",
    "name": "One",
    "issuer": "https://id.test",
    "client_id": "c",
    "client_secret": "hush",
}


def letter(kind=letters.Kind.RESET, language="ar"):
    message = letters.letter(kind, language, username="<سامي>{link}", link="https://taheet.test/#token=1")
    letters.address(message, Address("TAHEET", "play", "taheet.test"), "sami@mail.test", new_id(), 0)
    return message


@pytest.fixture
async def store(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/accounts.db", "accounts")
    await migrate(database, DEFINITION.migrations)
    yield Store(database, SYSTEM_CLOCK, SystemRandom(), new_id, print, print)
    await database.close()


async def test_a_signing_key_outlives_adding_changing_and_removing_its_secret(store):
    async def start(secret="", also=""):
        keys = SigningKeys(store, secret, also)
        await keys.prepare()
        token = await AccessTokens(store, keys, 60, lambda _: None).issue(Player(new_id(), "Sami", 0), "")
        return keys, jwt.get_unverified_header(token)["kid"], (await keys.current())[1].private_bytes_raw()

    async def readable():
        async with store.database.read() as connection:
            return [
                row.private_key for row in await connection.execute(SIGNING_KEYS.select()) if row.private_key
            ]

    _, *first = await start()
    assert await readable() == [first[1]]
    for secrets in ((OLD,), (OLD, NEW), (NEW, OLD), (NEW,)):
        keys, *same = await start(*secrets)
        assert same == first and await readable() == []
    for secret, cause in ((OLD, "is not the secret"), ("", "is not set")):
        with pytest.raises(WrongSecret, match=f"TAHEET_SIGNING_KEY_SECRET {cause}"):
            await start(secret)
    rotated = await keys.rotate(revoke_old=False)
    assert await readable() == []
    _, key_id, private_key = await start("", NEW)
    assert key_id == rotated and await readable() == [private_key]


async def test_a_slow_reading_of_the_signing_key_does_not_undo_a_rotation(store, monkeypatch):
    keys, read, rotated = SigningKeys(store, "", ""), store.database.read, []

    @asynccontextmanager
    async def overtaken():
        async with read() as connection:
            yield connection
        rotated.append(await keys.rotate(revoke_old=True))

    await keys.prepare()
    monkeypatch.setattr(store.database, "read", overtaken)
    assert [(await keys.current())[0]] == rotated


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
async def test_mail_goes_over_tls_only_to_a_server_that_is_trusted(tmp_path, scheme):
    with MailServer(tmp_path, scheme) as smtp:
        with pytest.raises(NotSent, match="CERTIFICATE_VERIFY_FAILED"):
            await Smtp(SmtpServer.from_url(smtp.url), "").send(letter(), new_id())
        with pytest.raises(NotSent, match="535") as refused:
            await Smtp(SmtpServer.from_url(smtp.url.replace("%40", "")), smtp.ca_file).send(
                letter(), new_id()
            )
        assert not refused.value.for_good and not smtp.unread
        await Smtp(SmtpServer.from_url(smtp.url), smtp.ca_file).send(letter(), new_id())
        assert len(smtp.unread) == 1


async def test_a_server_without_tls_is_used_only_when_the_url_says_so(tmp_path):
    with MailServer(tmp_path, "smtp+insecure") as smtp:
        with pytest.raises(NotSent, match="STARTTLS"):
            await Smtp(SmtpServer.from_url(smtp.url.replace("+insecure", "")), "").send(letter(), new_id())
        await Smtp(SmtpServer.from_url(smtp.url), "").send(letter(), new_id())
        assert len(smtp.unread) == 1


@pytest.mark.parametrize("language", ["ar", "en"])
@pytest.mark.parametrize("kind", letters.Kind)
async def test_every_mail_in_a_folder_has_its_link_and_keeps_the_username_as_text(tmp_path, kind, language):
    await Folder(tmp_path / "mail", SYSTEM_CLOCK).send(letter(kind, language), "a" * 32)
    (file,) = (tmp_path / "mail").iterdir()
    mail = Mail.read(file.read_bytes())
    assert mail.link == "https://taheet.test/#token=1" and mail.link.encode() in file.read_bytes()
    assert "<سامي>{link}" in mail.body() and "&lt;سامي&gt;{link}" in mail.body("html")
    assert mail.message["Subject"].isascii() == (language == "en")


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("smtp_url", "http://u:hush@mail.test", "must be smtp://"),
        ("smtp_url", "smtp://u:hush/x@mail.test", "percent-encoded"),
        ("mail_from", "nobody", "not an e-mail address"),
        ("public_url", "taheet.test", "must be a URL"),
        ("signing_key_secret", "hush", "at least 16"),
        ("oidc_providers", "[hush", "Invalid JSON"),
        ("oidc_providers", json.dumps([PROVIDER] * 2), "an id of its own"),
        ("oidc_providers", json.dumps([PROVIDER | {"issuer": "http://id.test"}]), "https://"),
        ("oidc_providers", json.dumps([PROVIDER | {"team_id": "T"}]), "either client_secret"),
    ],
)
def test_a_wrong_setting_is_named_without_repeating_its_secret(name, value, cause):
    with pytest.raises(ValidationError, match=cause) as refused:
        AccountsSettings(service_token="x" * 16, **{name: value})
    assert name in str(refused.value) and "hush" not in str(refused.value)


@pytest.mark.slow
def test_accounts_does_not_start_with_the_wrong_secret_and_says_why(tmp_path):
    with closing(Services(tmp_path, f"nats://127.0.0.1:{free_port()}")) as services:
        services.start("accounts", settings={"TAHEET_SIGNING_KEY_SECRET": OLD}).kill()
        wrong = services.start("accounts", settings={"TAHEET_SIGNING_KEY_SECRET": NEW}, wait=False)
        asyncio.run(eventually(wrong.process.has_failed))
    assert "TAHEET_SIGNING_KEY_SECRET is not the secret" in wrong.log() and "Traceback" not in wrong.log()
