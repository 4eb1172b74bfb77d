"""No call and no periodic query works harder on more rows. SQLite's steps are counted; nothing is timed."""

from collections import Counter

import pytest
import sqlalchemy as sa
from tests.accounts.in_process import Accounts
from tests.accounts.mail_server import Mail
from tests.accounts.operating import use_operators_calls
from tests.accounts.provider import LocalProvider
from tests.accounts.rig import PASSWORD, PUBLIC_URL, new_address, new_username, refusal
from tests.gateway.wire import METHODS

from taheet_accounts.operators import tables
from taheet_accounts.service import DEFINITION
from taheet_accounts.settings import AccountsSettings
from taheet_accounts.storage import schema
from taheet_platform.clock import now_ms
from taheet_platform.database import Database
from taheet_platform.migrations import migrate
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1 import (
    devices_pb2,
    internal_pb2,
    openid_pb2,
    operator_pb2,
    recovery_pb2,
    restrictions_pb2,
)
from taheet_proto.accounts.v1 import moderation_pb2 as mod
from taheet_proto.accounts.v1 import safety_pb2 as safety
from taheet_proto.api.v1.api_pb2 import ROLE_ADMINISTRATOR

pytestmark = pytest.mark.slow

ROWS = 300
FIXED = (
    schema.SIGNING_KEYS,
    schema.CHANGES_HEAD,
    schema.BAN_HASH_KEY,
    schema.FILTER_WORDS,
    schema.FILTER_VERSION,
    tables.OPERATORS,
    tables.ANNOUNCEMENTS,
    tables.CLIENT_VERSION,
)
#: A report's and a sanction's.
NAMED = {"kind": ("NAME", "WARNING"), "ground": ("OTHER", "OTHER"), "outcome": ("UPHELD", None)}


class CountedAccounts(Accounts):
    def __init__(self, settings, database):
        super().__init__(settings, database)
        self.steps = Counter()

        @sa.event.listens_for(database.engine.sync_engine, "connect")
        def count_steps(connection, _):
            connection.run_async(
                lambda driver: driver.set_progress_handler(lambda: self.steps.update([self.doing]), 10)
            )

    async def call(self, request, player=None):
        self.steps[METHODS[request.DESCRIPTOR].name] += 1
        return await super().call(request, player)

    async def run_loops(self):
        self.steps.update(list(self.loops))
        await super().run_loops()


async def fill(database, numbers):
    """A row for each number in every table, all in use and none due."""

    def value(column, number):
        if column is schema.PLAYERS.c.revoked_at_ms:
            return now_ms() - 3600_000
        if column is tables.LOG.c.role:
            return ROLE_ADMINISTRATOR
        if column.table in (schema.REPORTS, schema.SANCTIONS) and column.name in NAMED:
            return NAMED[column.name][column.table is schema.SANCTIONS]
        if column.name.endswith("_ms"):
            return now_ms() + 3600_000
        return {str: f"{number:032x}", int: -number, bool: False, bytes: b""}[column.type.python_type]

    async with database.write() as connection:
        for table in schema.METADATA.sorted_tables:
            if table not in FIXED:
                await connection.execute(
                    table.insert(), [{each.name: value(each, n) for each in table.c} for n in numbers]
                )


async def use_everything(accounts, provider, mail_folder):
    call, username, address = accounts.call, new_username(), new_address()

    async def link():
        await accounts.run_loops()
        return Mail.read(max(mail_folder.iterdir()).read_bytes()).link

    async def come_back(started):
        url = await provider.answer(started.visit, sub=address)
        await call(openid_pb2.FinishProviderVisitRequest(secret=started.visit.secret, return_url=url))

    me = await call(pb.CreateGuestRequest())
    player_id = me.account.player_id
    await call(pb.RegisterRequest(username=username, password=PASSWORD), me)
    await come_back(
        await call(openid_pb2.StartProviderLinkRequest(provider_id="local", password=PASSWORD), me)
    )
    await come_back(await call(openid_pb2.StartProviderSignInRequest(provider_id="local")))
    other = await call(pb.SignInRequest(username=username, password=PASSWORD))
    devices = (await call(devices_pb2.ListDevicesRequest(), me)).devices
    for request in (
        pb.GetSignInOptionsRequest(),
        pb.RefreshTokenRequest(refresh_token=me.refresh_token),
        pb.RenameRequest(display_name="Nour"),
        pb.GetMeRequest(),
        pb.GetPlayersRequest(player_ids=[player_id]),
        pb.SignOutRequest(refresh_token=other.refresh_token),
        devices_pb2.SignOutDeviceRequest(device_id=devices[-1].device_id),
        openid_pb2.UnlinkProviderRequest(provider_id="local", password=PASSWORD),
        recovery_pb2.SetEmailRequest(email=address, password=PASSWORD),
    ):
        await call(request, me)
    await call(recovery_pb2.VerifyEmailRequest(token=await link()))
    codes = (await call(recovery_pb2.CreateRecoveryCodesRequest(password=PASSWORD), me)).codes
    await call(recovery_pb2.RequestPasswordResetRequest(email=address))
    await call(recovery_pb2.CheckPasswordResetRequest(token=(token := await link())))
    await call(recovery_pb2.ResetPasswordRequest(token=token, new_password=PASSWORD))
    me = (await call(recovery_pb2.RedeemRecoveryCodeRequest(code=codes[0], new_password=PASSWORD))).signed_in
    await call(recovery_pb2.RemoveEmailRequest(password=PASSWORD), me)
    me = await call(pb.ChangePasswordRequest(current_password=PASSWORD, new_password=PASSWORD), me)
    await call(pb.SignOutEverywhereRequest(), me)
    for request in (
        operator_pb2.FindPlayerRequest(player=username),
        operator_pb2.BanPlayerRequest(player_id=player_id, reason="A test"),
        operator_pb2.UnbanPlayerRequest(player_id=player_id, reason="A test"),
        operator_pb2.ListBanRecordsRequest(player_id=player_id),
        operator_pb2.RotateSigningKeyRequest(),
        internal_pb2.LookupPlayersRequest(player_ids=[player_id]),
        internal_pb2.ListOpenSessionsRequest(player_ids=[player_id]),
        internal_pb2.GetTokenRulesRequest(cursor=now_ms()),
        internal_pb2.ListAccountChangesRequest(),
    ):
        await call(request)
    me = await call(pb.SignInRequest(username=username, password=PASSWORD))
    await call(pb.DeleteAccountRequest(password=PASSWORD), me)


async def use_moderation(accounts):
    call, me, other = accounts.call, await accounts.guest("Sami"), await accounts.guest("Nour")
    whom, why = {"player_id": other.account.player_id}, {"reason": "A test"}
    for request in (
        safety.ReportRequest(kind=safety.REPORT_KIND_NAME, **whom),
        safety.SetBlockedRequest(blocked=True, **whom),
        safety.SetMutedRequest(muted=False, **whom),
        safety.ListAvoidedRequest(),
        safety.FindPlayerByCodeRequest(player_code=other.account.player_code),
        safety.AcknowledgeSanctionRequest(sanction_id="a" * 32),
    ):
        await call(request, me)
    for request in (
        restrictions_pb2.GetRestrictionsRequest(player_ids=[me.account.player_id, *whom.values()]),
        restrictions_pb2.CheckTitleRequest(title="A title", **whom),
        *(
            mod.SearchPlayersRequest(query=query)
            for query in ("0", "our", other.account.player_code, new_address())
        ),
        mod.GetPlayerSummariesRequest(player_ids=whom.values()),
        mod.GetPlayerRecordRequest(**whom),
        mod.GetPlayerChartRequest(),
        mod.ListReportGroupsRequest(),
        mod.ListReportsRequest(),
        mod.ListReportsRequest(open_only=True),
        mod.ListReportsRequest(open_only=True, **whom),
        mod.ResolveReportsRequest(outcome=mod.REPORT_OUTCOME_UPHELD, **whom, **why),
        mod.GiveSanctionRequest(sanction_id="a" * 32, kind=pb.SANCTION_KIND_RENAME, **whom, **why),
        mod.LiftSanctionRequest(sanction_id="a" * 32, **whom, **why),
        mod.GiveSanctionRequest(kind=pb.SANCTION_KIND_BAN, duration_ms=1000, **whom, **why),
        mod.ListSanctionsRequest(),
        mod.SetFilterWordRequest(word=mod.FilterWord(word="turnip", kind=mod.WORD_KIND_OFFENSIVE), **why),
        mod.RemoveFilterWordRequest(word="turnip", **why),
        mod.ListFilterWordsRequest(),
        mod.TryFilterRequest(text="turnip"),
    ):
        await call(request)
    await accounts.wait(1000)
    proof = safety.Proof(refresh_token=me.refresh_token)
    # Accounts' own share is read before the missing services are noticed.
    for request in (safety.ExportMyDataRequest(proof=proof), mod.ExportPlayerRequest(**whom, **why)):
        await refusal("UNAVAILABLE", call(request))
    await call(safety.EraseMyAccountRequest(proof=proof))
    await call(mod.ErasePlayerRequest(**whom, **why))


async def test_every_call_and_loop_takes_as_many_steps_at_ten_times_the_rows(tmp_path):
    with LocalProvider() as provider:
        settings = AccountsSettings(
            service_token="x" * 16,
            public_url=PUBLIC_URL,
            mail_folder=str(tmp_path / "mail"),
            oidc_providers=provider.setting,
            console_url=PUBLIC_URL,
            operator_oidc_providers=provider.setting,
        )
        steps = []
        for rows in (ROWS, 10 * ROWS):
            database = Database(f"sqlite:///{tmp_path}/{rows}.db", "accounts", pool_size=1)
            accounts = CountedAccounts(settings, database)
            try:
                await migrate(database, DEFINITION.migrations)
                await fill(database, range(1, rows + 1))
                await DEFINITION.wire(accounts)
                await use_everything(accounts, provider, tmp_path / "mail")
                await use_operators_calls(accounts.call, provider)
                await use_moderation(accounts)
            finally:
                await accounts.close()
            steps.append(accounts.steps)
    few, many = steps
    names = {*accounts.handlers, *accounts.loops}
    assert names <= set(few)
    assert {name: (few[name], many[name]) for name in names if many[name] > 1.5 * few[name] + 10} == {}
