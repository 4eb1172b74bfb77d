"""A real SMTP server that insists on TLS and a password."""

import email
import email.policy
import re
import ssl
from dataclasses import dataclass
from email.message import EmailMessage

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from tests.support.authority import Authority
from tests.support.waiting import eventually

from taheet_launcher.ports import free_port


@dataclass
class Mail:
    message: EmailMessage

    @classmethod
    def read(cls, content):
        return cls(email.message_from_bytes(content, policy=email.policy.default))

    def body(self, subtype="plain"):
        return self.message.get_body((subtype,)).get_content()

    @property
    def link(self):
        return re.search(r"https?://\S+", self.body())[0]


class MailServer:
    def __init__(self, folder, scheme="smtp"):
        authority, self._port, self._scheme = Authority(folder), free_port(), scheme
        self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._tls.load_cert_chain(*authority.issue("localhost"))
        self.ca_file = str(authority.file)
        self.url = f"{scheme}://taheet:p%40ss@localhost:{self._port}"
        self.unread = []
        #: The replies with which to turn addresses away.
        self.refusals = {}

    def start(self):
        tls = {
            "smtp": {"tls_context": self._tls, "require_starttls": True, "auth_required": True},
            "smtps": {"ssl_context": self._tls, "auth_require_tls": False},
            "smtp+insecure": {"auth_require_tls": False},
        }[self._scheme]
        self._controller = Controller(
            self, "127.0.0.1", self._port, ready_timeout=30, authenticator=_check_login, **tls
        )
        self._controller.start()

    def stop(self):
        self._controller.stop()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refusals:
            return f"{self.refusals[address]} <{address}>"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.unread += [(address, Mail.read(envelope.content)) for address in envelope.rcpt_tos]
        return "250 OK"

    def unread_to(self, address):
        return [mail for recipient, mail in self.unread if recipient == address]

    async def next_to(self, address):
        await eventually(lambda: self.unread_to(address))
        mail = self.unread_to(address)[0]
        self.unread.remove((address, mail))
        return mail


def _check_login(server, session, envelope, mechanism, login):
    return AuthResult(success=(login.login, login.password) == (b"taheet", b"p@ss"), handled=False)
