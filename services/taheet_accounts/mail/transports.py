"""Where mail goes: to an SMTP server, or into a folder."""

import asyncio
import email.policy
import ssl
from dataclasses import dataclass, field
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import parseaddr
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote, urlsplit

import aiosmtplib

import taheet_text as text
from taheet_platform.clock import Clock

SEND_SECONDS = 30
_PORTS = {"smtp": 587, "smtps": 465, "smtp+insecure": 25}


class NotSent(Exception):
    """Its text never holds the recipient's address, which servers repeat in their replies."""

    def __init__(self, cause: str, *, for_good: bool = False) -> None:
        super().__init__(cause)
        self.for_good = for_good


class Transport(Protocol):
    async def send(self, message: EmailMessage, player_id: str) -> None:
        """Raises NotSent."""

    async def forget(self, player_id: str) -> None:
        """Erase what is kept of the mail to a player."""


@dataclass(frozen=True)
class SmtpServer:
    scheme: str
    host: str
    port: int
    username: str | None
    password: str | None = field(repr=False)

    @classmethod
    def from_url(cls, url: str) -> "SmtpServer":
        try:
            parts = urlsplit(url.strip())
            port = parts.port or _PORTS[parts.scheme]
            if (
                parts.scheme in _PORTS
                and parts.hostname
                and not (parts.path.strip("/") or parts.query or parts.fragment)
            ):
                login = (each and unquote(each) for each in (parts.username, parts.password))
                return cls(parts.scheme, parts.hostname, port, next(login), next(login))
        except (ValueError, KeyError):
            pass
        raise ValueError(
            "must be smtp://, smtps:// or smtp+insecure://, then [USER:PASSWORD@]HOST[:PORT], "
            "with any / ? or # in the password percent-encoded"
        )


def sender_address(written: str) -> Address:
    name, address = parseaddr(written)
    return Address(name or "TAHEET", addr_spec=text.email_address(address))


class Smtp:
    def __init__(self, server: SmtpServer, ca_file: str) -> None:
        self._server = server
        self._tls = ssl.create_default_context(cafile=ca_file or None)

    async def send(self, message: EmailMessage, player_id: str) -> None:
        server = self._server
        try:
            async with asyncio.timeout(SEND_SECONDS):
                await aiosmtplib.send(
                    message,
                    hostname=server.host,
                    port=server.port,
                    username=server.username,
                    password=server.password,
                    local_hostname=message["From"].addresses[0].domain,
                    use_tls=server.scheme == "smtps",
                    start_tls=server.scheme == "smtp",
                    tls_context=self._tls,
                )
        except aiosmtplib.SMTPRecipientsRefused as error:
            code = error.recipients[0].code
            # Any other code may mean that we are not let in, which an operator can mend.
            raise NotSent(
                f"the recipient was refused with {code}", for_good=code in (550, 551, 553)
            ) from None
        except aiosmtplib.SMTPResponseException as error:
            raise NotSent(f"{type(error).__name__} with {error.code}") from None
        except (aiosmtplib.SMTPException, OSError) as error:
            raise NotSent(f"{type(error).__name__}: {error}") from None

    async def forget(self, player_id: str) -> None:
        """Nothing is kept."""


@dataclass(frozen=True)
class Folder:
    """One `.eml` file for each mail, named so that the newest sorts last."""

    path: Path
    clock: Clock

    async def send(self, message: EmailMessage, player_id: str) -> None:
        name = f"{self.clock.now_ms()}-{message['Message-ID'][1:9]}-{player_id}"
        # Not encoded for transport, so that a link can be copied from the file in any editor.
        for part in message.iter_parts():
            part.set_content(part.get_content(), subtype=part.get_content_subtype(), cte="8bit")
        try:
            await asyncio.to_thread(self._write, name, message.as_bytes(policy=email.policy.SMTPUTF8))
        except OSError as error:
            raise NotSent(str(error)) from None

    async def forget(self, player_id: str) -> None:
        await asyncio.to_thread(self._erase, player_id)

    def _erase(self, player_id: str) -> None:
        for file in self.path.glob(f"*-{player_id}*"):
            file.unlink(missing_ok=True)

    def _write(self, name: str, content: bytes) -> None:
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        draft = self.path / f".{name}"
        draft.touch(0o600)
        draft.write_bytes(content)
        draft.rename(self.path / f"{name}.eml")
