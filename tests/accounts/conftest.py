from contextlib import closing

import pytest
from tests.accounts.mail_server import MailServer
from tests.accounts.provider import LocalProvider
from tests.accounts.rig import CONSOLE_URL, PASSWORD_ATTEMPTS, PUBLIC_URL, Rig
from tests.gateway.wire import Wire
from tests.support.services import Services
from tests.support.stores import nats_server

from taheet_launcher.postgres import new_database


@pytest.fixture(scope="package", params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def rig(request, tmp_path_factory):
    """Accounts behind a gateway, with a mail server and a provider, once on each engine."""
    folder = tmp_path_factory.mktemp("accounts")
    url = f"sqlite:///{folder / 'accounts.db'}"
    if request.param == "postgresql":
        url = new_database(request.getfixturevalue("postgres_server_url"))
    with (
        nats_server(tmp_path_factory.mktemp("nats")) as nats_url,
        closing(Services(folder, nats_url)) as services,
        MailServer(folder) as smtp,
        LocalProvider() as provider,
    ):
        settings = {
            "TAHEET_DATABASE_URL": url,
            "TAHEET_PASSWORD_ATTEMPTS_PER_USERNAME": str(PASSWORD_ATTEMPTS),
            "TAHEET_PUBLIC_URL": f"{PUBLIC_URL}/",
            "TAHEET_SMTP_URL": smtp.url,
            "TAHEET_SMTP_CA_FILE": smtp.ca_file,
            "TAHEET_MAIL_FROM": "لعبة TAHEET <play@taheet.test>",
            "TAHEET_OIDC_PROVIDERS": provider.setting,
            "TAHEET_CONSOLE_URL": CONSOLE_URL,
            "TAHEET_OPERATOR_OIDC_PROVIDERS": provider.setting,
        }
        accounts = services.start("accounts", settings=settings, wait=False)
        gateway = services.start("gateway", settings={"TAHEET_RATE_LIMITS": "off"})
        yield Rig(services, gateway, accounts, url, smtp, provider)


@pytest.fixture
async def wire(rig):
    async with Wire(f"http://{rig.gateway.address}") as wire:
        yield wire


@pytest.fixture
def operator(rig):
    return {"x-taheet-operator": rig.services.credentials.operator}
