"""Reports, blocks, sanctions, the filter, search, charts and exports, on the real wiring and both engines."""

import json
import random
import secrets

import pytest
from tests.accounts.in_process import Accounts
from tests.accounts.rig import ME, PASSWORD, refresh, refusal

from taheet_accounts.moderation import avoidance, reports
from taheet_accounts.players.player_codes import code_of
from taheet_accounts.service import DEFINITION
from taheet_accounts.settings import AccountsSettings
from taheet_accounts.storage import schema
from taheet_accounts.support import exports
from taheet_accounts.support.exports import Exports, Page
from taheet_launcher.postgres import new_database
from taheet_platform.clock import SYSTEM_CLOCK
from taheet_platform.database import Database
from taheet_platform.migrations import migrate
from taheet_platform.refusals import Common, Refusal
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1 import internal_pb2, operator_pb2, restrictions_pb2
from taheet_proto.accounts.v1 import moderation_pb2 as mod
from taheet_proto.accounts.v1 import safety_pb2 as safety

HOUR_MS = 3600_000
DAY_MS = 24 * HOUR_MS


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def url(request, tmp_path_factory):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path_factory.mktemp('moderation')}/accounts.db"
    return new_database(request.getfixturevalue("postgres_server_url"))


async def started(url):
    accounts = Accounts(AccountsSettings(service_token="x" * 16), Database(url, "accounts"))
    await migrate(accounts.database, DEFINITION.migrations)
    await DEFINITION.wire(accounts)
    return accounts


@pytest.fixture
async def accounts(url):
    yield (accounts := await started(url))
    await accounts.close()


def id_of(player):
    return player.account.player_id


def sanction(player, kind, **options):
    options = {"reason": "سبب <b>واضح</b>", "ground": pb.GROUND_CHEATING} | options
    return mod.GiveSanctionRequest(player_id=id_of(player), kind=f"SANCTION_KIND_{kind}", **options)


def lift(given):
    record = given.record
    return mod.LiftSanctionRequest(
        player_id=record.player_id, sanction_id=record.sanction.sanction_id, reason="Appeal"
    )


def report(player, kind="NAME", **options):
    return safety.ReportRequest(kind=f"REPORT_KIND_{kind}", player_id=id_of(player), **options)


async def record_of(accounts, player):
    return await accounts.call(mod.GetPlayerRecordRequest(player_id=id_of(player)))


async def public(accounts, player):
    return (await accounts.call(internal_pb2.LookupPlayersRequest(player_ids=[id_of(player)]))).players[0]


async def facts(accounts, player, kind):
    changes = await accounts.call(internal_pb2.ListAccountChangesRequest())
    return [fact for fact in getattr(changes, kind) if fact.player_id == id_of(player)]


async def restrictions(accounts, *players):
    return await accounts.call(restrictions_pb2.GetRestrictionsRequest(player_ids=map(id_of, players)))


async def every_page(accounts, request, field):
    found = []
    while True:
        page = await accounts.call(request)
        assert len(getattr(page, field)) <= request.page_size
        found += getattr(page, field)
        if not page.next_page_token:
            return found
        request.page_token = page.next_page_token


async def search(accounts, query, page_size=2):
    request = mod.SearchPlayersRequest(query=query, page_size=page_size)
    return [each.account.player_id for each in await every_page(accounts, request, "players")]


async def test_a_timed_ban_says_why_hides_the_name_and_ends_by_itself(accounts):
    player = await accounts.guest("Layla")
    request = sanction(player, "BAN", duration_ms=HOUR_MS, sanction_id=secrets.token_hex(16))
    given = await accounts.call(request)
    assert await accounts.call(request) == given and given.record.given_by == "Huda"
    told = await refusal("PLAYER_BANNED", accounts.call(refresh(player)))
    until_ms = given.record.sanction.given_at_ms + HOUR_MS
    assert told.metadata == {"until_ms": str(until_ms), "ground": "CHEATING", "reason": request.reason}
    await refusal("TOKEN_REVOKED", accounts.call(ME, player))
    assert (await public(accounts, player)).display_name == ""
    assert (await record_of(accounts, player)).player.account.display_name == "Layla"

    await accounts.wait(HOUR_MS - 60_000)
    await refusal("PLAYER_BANNED", accounts.call(refresh(player)))
    await accounts.wait(60_000)
    await accounts.call(refresh(player))
    assert (await public(accounts, player)).display_name == "Layla"
    (removed,), (restored,) = [await facts(accounts, player, kind) for kind in ("removals", "restorations")]
    assert removed.banned and restored.version > removed.version
    records = (await accounts.call(operator_pb2.ListBanRecordsRequest(player_id=id_of(player)))).records
    assert [each.banned for each in records] == [False, True]
    assert [each.in_force for each in (await record_of(accounts, player)).sanctions] == [False]


async def test_an_earlier_bans_end_does_not_lift_a_later_one(accounts):
    replaced, by_old_pod = await accounts.guest(), await accounts.guest()
    first = await accounts.call(sanction(replaced, "BAN", duration_ms=1000))
    second = await accounts.call(sanction(replaced, "BAN"))
    await accounts.call(lift(first))
    await accounts.call(sanction(by_old_pod, "BAN", duration_ms=1000))
    async with accounts.database.write() as connection:
        # All that shows of an unban and a new ban by release 0.1.0.
        note = {
            "player_id": id_of(by_old_pod),
            "reason": "A private note",
            "operator_address": "",
            "recorded_at_ms": 1,
        }
        await connection.execute(
            schema.BAN_RECORDS.insert(), [note | {"banned": each} for each in (False, True)]
        )
    await accounts.wait(1000)
    told = await refusal("PLAYER_BANNED", accounts.call(refresh(by_old_pod)))
    assert told.metadata == {"until_ms": "0", "ground": "OTHER", "reason": ""}
    assert (await refusal("PLAYER_BANNED", accounts.call(refresh(replaced)))).metadata["until_ms"] == "0"
    assert (await accounts.call(lift(second))).record.lifted_by == "Huda"
    await accounts.call(refresh(replaced))


async def test_a_warning_shows_until_it_is_read_and_a_mute_while_it_lasts(accounts):
    player, other = await accounts.guest(), await accounts.guest()
    warning = (await accounts.call(sanction(player, "WARNING"))).record.sanction
    mute = (await accounts.call(sanction(player, "MUTE", duration_ms=HOUR_MS))).record.sanction
    read = safety.AcknowledgeSanctionRequest(sanction_id=warning.sanction_id)
    await accounts.call(read, other)
    assert list((await accounts.call(ME, player)).sanctions) == [warning, mute]
    await accounts.call(read, player)
    assert list((await accounts.call(ME, player)).sanctions) == [mute]

    title = restrictions_pb2.CheckTitleRequest(title="سهرة", player_id=id_of(player))
    assert (await accounts.call(title)).verdict == restrictions_pb2.TITLE_VERDICT_SILENCED
    (silence,) = (await restrictions(accounts, player, other)).silences
    assert (silence.player_id, silence.until_ms) == (id_of(player), mute.until_ms)
    assert len(await facts(accounts, player, "renames")) == 1
    await accounts.wait(HOUR_MS)
    assert (
        not (await accounts.call(ME, player)).sanctions
        and not (await restrictions(accounts, player)).silences
    )
    assert (await accounts.call(title)).verdict == restrictions_pb2.TITLE_VERDICT_ALLOWED

    await accounts.call(lift(await accounts.call(sanction(player, "MUTE"))))
    assert not (await restrictions(accounts, player)).silences
    listed = await every_page(
        accounts, mod.ListSanctionsRequest(player_id=id_of(player), page_size=2), "records"
    )
    assert [each.sanction.kind for each in listed] == [mute.kind, mute.kind, warning.kind]


async def test_a_forced_rename_takes_the_name_away_in_every_spelling(accounts):
    player = await accounts.guest("أبو الهول")
    given = await accounts.call(sanction(player, "RENAME"))
    assert given.record.former_name == "أبو الهول"
    await refusal("TOKEN_REVOKED", accounts.call(ME, player))
    player = await accounts.call(refresh(player))
    assert player.account.display_name.startswith("Player ") and await facts(accounts, player, "renames")
    assert list((await accounts.call(ME, player)).sanctions) == [given.record.sanction]
    await accounts.call(pb.RenameRequest(display_name="سامي"), player)
    assert not (await accounts.call(ME, player)).sanctions
    await refusal("NAME_NOT_ALLOWED", accounts.call(pb.RenameRequest(display_name="ابوالهـول"), player))
    await accounts.call(lift(given))
    await accounts.call(pb.RenameRequest(display_name="أبو الهول"), player)


async def test_bad_orders_are_refused_by_field_and_change_nothing(accounts):
    player, other = await accounts.guest(), await accounts.guest()
    given = await accounts.call(sanction(other, "WARNING"))
    for field, request in (
        ("kind", sanction(player, "UNSPECIFIED")),
        ("ground", sanction(player, "BAN", ground=99)),
        ("reason", sanction(player, "BAN", reason=" ")),
        ("duration_ms", sanction(player, "BAN", duration_ms=-5000)),
        ("duration_ms", sanction(player, "BAN", duration_ms=2**63 - 1)),
        ("duration_ms", sanction(player, "WARNING", duration_ms=5000)),
        ("sanction_id", sanction(player, "BAN", sanction_id=given.record.sanction.sanction_id)),
        ("outcome", mod.ResolveReportsRequest(player_id=id_of(player))),
        ("query", mod.SearchPlayersRequest(query=" \u200f")),
        ("page_token", mod.SearchPlayersRequest(query="a", page_token="WyJ6IiwieiJd")),
        ("days", mod.GetPlayerChartRequest(days=367)),
        ("word", mod.SetFilterWordRequest(word=mod.FilterWord(word="a", kind=mod.WORD_KIND_OFFENSIVE))),
        ("text", mod.TryFilterRequest(text="a" * 201)),
        ("proof", safety.EraseMyAccountRequest()),
        ("part_token", mod.ExportPlayerRequest(player_id=id_of(player), part_token="?")),
    ):
        assert (await refusal("INVALID_FIELD", accounts.call(request))).metadata == {"field": field}
    request = lift(given)
    request.player_id = id_of(player)
    await refusal("SANCTION_NOT_FOUND", accounts.call(request))
    assert not (await record_of(accounts, player)).sanctions


async def test_reports_keep_what_the_server_knows_and_are_worked_through_by_subject(accounts):
    rude, dull, first, second = [await accounts.guest(name) for name in ("Turnip Head", "Dull", "", "")]
    await accounts.call(report(dull, "PLAYER", ground=pb.GROUND_STALLING, comment="Slow,\nevery turn"), first)
    await accounts.call(pb.RenameRequest(display_name="Polite"), rude)
    for _ in range(2):
        await accounts.call(report(rude, seen_text="turnip  head"), first)
    await accounts.call(report(rude, seen_text="Made up"), second)
    await refusal("NOT_YOURSELF", accounts.call(report(first), first))

    async def groups():
        found = await every_page(accounts, mod.ListReportGroupsRequest(page_size=1), "groups")
        ours = [each for each in found if each.latest.player_id in (id_of(rude), id_of(dull))]
        return [(each.player.account.display_name, each.reports, each.reporters) for each in ours]

    assert await groups() == [("Polite", 2, 2), ("Dull", 1, 1)]
    claimed, true = (await record_of(accounts, rude)).reports
    assert (true.text, true.claimed_text, true.ground) == ("Turnip Head", "", pb.GROUND_OFFENSIVE_NAME)
    assert (claimed.text, claimed.claimed_text, claimed.reporter_id) == ("Polite", "Made up", id_of(second))
    assert (await record_of(accounts, dull)).reports[0].comment == "Slow, every turn"

    resolve = mod.ResolveReportsRequest(
        player_id=id_of(rude), through_report_number=true.report_number, outcome=mod.REPORT_OUTCOME_UPHELD
    )
    assert [(await accounts.call(resolve)).resolved for _ in range(2)] == [1, 0]
    assert await groups() == [("Dull", 1, 1), ("Polite", 1, 1)]
    listed = await every_page(accounts, mod.ListReportsRequest(player_id=id_of(rude), page_size=1), "reports")
    assert [(each.outcome, each.resolved_by) for each in listed] == [(0, ""), (resolve.outcome, "Huda")]
    assert list(
        (await accounts.call(mod.ListReportsRequest(player_id=id_of(rude), open_only=True))).reports
    ) == [claimed]


async def test_a_player_reports_ten_times_a_day(accounts):
    reporter, *others = [await accounts.guest() for _ in range(3)]
    requests = [report(other, ground=ground) for other in others for ground in range(1, 7)]
    for request in requests[: reports.REPORTS_A_DAY]:
        await accounts.call(request, reporter)
    await accounts.call(requests[0], reporter)
    wait = await refusal("TOO_MANY_REPORTS", accounts.call(requests[-1], reporter))
    await accounts.wait(int(wait.metadata["retry_after_ms"]))
    await accounts.call(requests[-1], reporter)


async def test_blocks_and_mutes_are_the_players_own_and_limited(accounts, monkeypatch):
    monkeypatch.setattr(avoidance, "MAX_AVOIDED", 2)
    me, pest, chatty, third = [await accounts.guest(name) for name in ("Me", "Pest", "Chatty", "Third")]

    async def listed(player=me):
        found = (await accounts.call(safety.ListAvoidedRequest(), player)).players
        return {each.player.display_name: (each.blocked, each.muted) for each in found}

    await accounts.call(safety.SetBlockedRequest(player_id=id_of(pest), blocked=True), me)
    for other in (pest, chatty):
        await accounts.call(safety.SetMutedRequest(player_id=id_of(other), muted=True), me)
    for reason, player_id in (
        ("TOO_MANY_BLOCKS", id_of(third)),
        ("NOT_YOURSELF", id_of(me)),
        ("PLAYER_NOT_FOUND", "0" * 32),
    ):
        await refusal(reason, accounts.call(safety.SetBlockedRequest(player_id=player_id, blocked=True), me))
    assert await listed() == {"Pest": (True, True), "Chatty": (False, True)} and await listed(pest) == {}
    (block,) = (await restrictions(accounts, me, pest, third)).avoidances
    assert (block.player_id, block.other_id, block.blocked) == (id_of(me), id_of(pest), True)
    for other in (pest, chatty):
        await accounts.call(safety.SetMutedRequest(player_id=id_of(other), muted=False), me)
    assert await listed() == {"Pest": (True, False)}


async def test_a_new_word_holds_on_every_replica_and_spares_those_who_have_it(accounts, url):
    old = await accounts.guest("Parsnip")
    await accounts.call(pb.RegisterRequest(username="parsnip", password=PASSWORD), old)
    other = await started(url)
    try:
        word = mod.FilterWord(word="Parsnip", kind=mod.WORD_KIND_OFFENSIVE)
        await accounts.call(mod.SetFilterWordRequest(word=word))
        await other.run_loops()
        await refusal("NAME_NOT_ALLOWED", other.guest("p4r5n1p"))
    finally:
        await other.close()
    assert (await accounts.call(mod.TryFilterRequest(text="P A R S N I P"))).refused_for == word
    new = await accounts.guest()
    register = pb.RegisterRequest(username="the.parsnip", password=PASSWORD)
    assert (await refusal("NAME_NOT_ALLOWED", accounts.call(register, new))).metadata == {"field": "username"}
    for name in ("المشرف", "T A H E E T"):
        await refusal("NAME_RESERVED", accounts.call(pb.RenameRequest(display_name=name), new))
    title = restrictions_pb2.CheckTitleRequest(title="parsnips only", player_id=id_of(new))
    assert (await accounts.call(title)).verdict == restrictions_pb2.TITLE_VERDICT_OFFENSIVE
    old = await accounts.call(pb.SignInRequest(username="parsnip", password=PASSWORD))
    await accounts.call(pb.RenameRequest(display_name="Parsnip"), old)

    for removed in ("PARSNIP", "robot"):
        await accounts.call(mod.RemoveFilterWordRequest(word=removed))
    again = await started(url)
    try:
        await again.guest("Parsnip robot")
    finally:
        await again.close()


async def test_a_player_is_found_by_whatever_support_is_told(accounts):
    player, twin = await accounts.guest("عبد الله الأحمدي"), await accounts.guest("عبدالله")
    await accounts.call(pb.RegisterRequest(username="Abdullah_٧", password=PASSWORD), player)
    async with accounts.database.write() as connection:
        address = schema.PLAYERS.update().values(email="A@mail.test", email_key="a@mail.test")
        await connection.execute(address.filter_by(player_id=id_of(player)))
    code = player.account.player_code
    typed = (
        code.lower().replace("-", " ").replace("0", "o").translate(str.maketrans("123456789", "١٢٣٤٥٦٧٨٩"))
    )
    for query in (
        code,
        typed,
        f" {id_of(player).upper()}",
        "abdullah_7",
        "Me <a@MAIL.test>",
        "احمد",
        "له الا",
    ):
        assert await search(accounts, query) == [id_of(player)], query
    assert await search(accounts, "عبد الله") == [id_of(twin), id_of(player)]
    for query in ("%", "_", "'; --", "\0x\U0010ffff"):
        assert await search(accounts, query) == []
    found = await accounts.call(safety.FindPlayerByCodeRequest(player_code=f"#{typed}"), twin)
    assert found.player == await public(accounts, player)
    for reason, wrong in (("PLAYER_CODE_INVALID", code[:-1]), ("PLAYER_NOT_FOUND", "00000-00000")):
        await refusal(reason, accounts.call(safety.FindPlayerByCodeRequest(player_code=wrong), twin))
    await accounts.call(pb.RenameRequest(display_name="نورس"), twin)
    assert await search(accounts, "عبدالله") == [id_of(player)] and await search(accounts, "ورس") == [
        id_of(twin)
    ]


def test_a_code_never_changes():
    assert [code_of(each * 32) for each in "0fa"] == ["00000-00000", "ZZZZZ-ZZZZZ", "NANAN-ANANA"]


async def test_pages_of_a_search_list_each_match_once(accounts):
    rng = random.Random(14)
    names = ["".join(rng.choices("жш", k=rng.randint(1, 6))) for _ in range(12)]
    players = {id_of(await accounts.guest(name)): name for name in names}
    for query in ("ж", "жш", "шшж"):
        assert sorted(await search(accounts, query, 3)) == sorted(
            key for key, name in players.items() if query in name
        )


async def test_the_chart_equals_a_count_of_every_visit(accounts):
    rng, days = random.Random(14), 45
    # Days of its own, from their noon.
    await accounts.wait(1000 * DAY_MS + 12 * HOUR_MS - accounts.clock.now_ms() % DAY_MS)
    made, visits = [], set()
    for day in range(days):
        accounts.clock.ahead_ms += DAY_MS
        if day in (0, 1, 5, 20):
            made += [(await accounts.guest(), day) for _ in range(3)]
        for number, (player, made_on) in enumerate(made):
            if made_on == day or rng.random() < (0.6 if day - made_on in (1, 7, 30) else 0.02):
                visits.add((number, day))
                for _ in range(rng.randint(1, 2)):
                    await accounts.call(ME, player)
                    await accounts.loops["count active players"]()

    def active(first, last):
        return {number for number, day in visits if first <= day <= last}

    chart = (await accounts.call(mod.GetPlayerChartRequest(days=days))).days
    assert len(chart) == days
    for day, shown in enumerate(chart):
        new = {number for number, (_, made_on) in enumerate(made) if made_on == day}
        assert (shown.daily_players, shown.monthly_players, shown.new_players) == (
            len(active(day, day)),
            len(active(day - 29, day)),
            len(new),
        )
        for after, field in ((1, "back_after_1_day"), (7, "back_after_7_days"), (30, "back_after_30_days")):
            assert shown.HasField(field) == (day + after < days)
            assert getattr(shown, field) == len(new & active(day + after, day + after))


async def test_a_banned_player_deletes_the_account_with_a_token_or_a_password(accounts):
    guest, member = await accounts.guest("Gone Guest"), await accounts.guest()
    await accounts.call(pb.RegisterRequest(username="gone_member", password=PASSWORD), member)
    for player in (guest, member):
        await accounts.call(sanction(player, "BAN"))
    for proof in (
        safety.Proof(refresh_token=member.refresh_token),
        safety.Proof(username="gone_member", password="x"),
    ):
        await refusal("WRONG_CREDENTIALS", accounts.call(safety.EraseMyAccountRequest(proof=proof)))
    await refusal(
        "SESSION_ENDED", accounts.call(safety.EraseMyAccountRequest(proof=safety.Proof(refresh_token="x")))
    )
    proofs = (
        safety.Proof(refresh_token=guest.refresh_token),
        safety.Proof(username="Gone_Member", password=PASSWORD),
    )
    for proof in proofs * 2:
        await accounts.call(safety.EraseMyAccountRequest(proof=proof))
    for player in (guest, member):
        assert [each.deleted for each in await facts(accounts, player, "removals")] == [False, True]
    assert await search(accounts, "gone") == []


async def test_an_export_that_lacks_a_service_is_refused_and_costs_no_turn(accounts):
    request = safety.ExportMyDataRequest(
        proof=safety.Proof(refresh_token=(await accounts.guest()).refresh_token)
    )
    for _ in range(21):
        assert (await refusal("UNAVAILABLE", accounts.call(request))).metadata == {"service": "economy"}


async def test_an_export_over_the_limit_comes_whole_in_files_that_say_so(monkeypatch):
    monkeypatch.setattr(exports, "MAX_FILE_BYTES", 1000)
    monkeypatch.setattr(exports, "MAX_PAGE_BYTES", 500)
    records, away = [{"number": number, "text": 'نص "ما"'} for number in range(50)], False

    async def source(player_id, token):
        if away and token:
            raise Refusal(Common.INTERNAL)
        start = int(token or 0)
        page = [json.dumps(each, ensure_ascii=False) for each in records[start : start + 5]]
        return Page([("entries", page), ("none", [])], str(start + 5) if start + 5 < len(records) else "")

    export, files, token = Exports(SYSTEM_CLOCK, {"one": source, "two": source}), [], ""
    while token or not files:
        _, content, token = await export.file("a" * 32, token)
        assert len(content) <= 1000
        files.append(json.loads(content))
    assert len(files) > 2
    assert [(each["part"], each["last_part"]) for each in files] == [
        (n + 1, n + 1 == len(files)) for n in range(len(files))
    ]
    for service in ("one", "two"):
        assert [
            row for each in files for row in each["services"].get(service, {}).get("entries", [])
        ] == records
    away = True
    await refusal("UNAVAILABLE", export.file("a" * 32, ""))
