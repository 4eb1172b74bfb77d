"""Every credential against every operator's call, and every command, on a real system."""

import asyncio
import csv
import json
import re
import shlex
from collections import Counter
from pathlib import Path

import psutil
import pytest
import typer
from google.protobuf import message_factory
from tests.conftest import NO_RATE_LIMITS
from tests.e2e.party import Players, reason_of
from tests.gateway.wire import Wire, bearer
from tests.operators.calls import CALLS
from tests.support.waiting import eventually
from typer.testing import CliRunner

from taheet_cli.admin import app, output
from taheet_client import Client, new_id
from taheet_client.transport import Transport
from taheet_launcher.ports import LOOPBACK, free_port
from taheet_launcher.services import Place, ServiceProcess
from taheet_launcher.system import System
from taheet_platform.policy import policy_of
from taheet_proto.accounts.v1 import operators_pb2 as pb
from taheet_proto.accounts.v1 import safety_pb2

pytestmark = pytest.mark.slow

ROLES = ["viewer", "support", "moderator", "administrator"]
RELEASED = {"FindPlayer", "BanPlayer", "UnbanPlayer", "ListBanRecords", "RotateSigningKey", "GrantCoins"}
PUBLIC = RELEASED | {"ScheduleTournament", "StartTournament", "CancelTournament"}
#: What an empty request can meet once it has been let in.
ADMITTED = re.compile(r"OK|INVALID_FIELD|\w+_NOT_FOUND")


@pytest.fixture(scope="module")
def own_system(tmp_path_factory):
    with System(tmp_path_factory.mktemp("operated"), table_workers=1, settings=NO_RATE_LIMITS) as system:
        yield system


@pytest.fixture
def strict_gateway(own_system, tmp_path):
    """The public and console addresses of a second gateway, set up as production's is."""
    place, console_port = Place("gateway"), free_port()
    variables = psutil.Process(own_system.pid("gateway")).environ() | place.variables()
    variables |= {"TAHEET_PUBLIC_OPERATOR_CALLS": "off", "TAHEET_CONSOLE_PORT": str(console_port)}
    gateway = ServiceProcess("strict", place, tmp_path / "gateway.log", variables)
    gateway.start()
    try:
        gateway.wait_ready()
        yield f"http://{place.address}", f"http://{LOOPBACK}:{console_port}"
    finally:
        gateway.kill()


def documented_roles():
    """Each call's least role as the manual gives it, which the API's own options are thus held to."""
    manual = (Path(__file__).parents[2] / "docs/console.md").read_text("utf-8")
    rows = re.findall(rf"^\| ({'|'.join(ROLES)}) \|.*\|(.*)\|$", manual, re.MULTILINE)
    return {name: role for role, names in rows for name in re.findall(r"`(\w+)`", names)}


def shown(credential):
    return {"x-taheet-operator": credential}


async def answers(url, headers):
    found = {}
    async with Wire(url) as wire:
        for method in CALLS:
            why = {"reason": "A test"} if policy_of(method).changes else {}
            reason = await wire.reason(message_factory.GetMessageClass(method.input_type)(**why), headers)
            found[method.name] = "admitted" if ADMITTED.fullmatch(reason) else reason
    return found


async def test_every_credential_against_every_call_on_every_port(own_system, strict_gateway):
    least, (strict_public, strict_console) = documented_roles(), strict_gateway
    assert sorted(least) == sorted(method.name for method in CALLS)
    shared, tokens = shown(own_system.credentials.operator), {}
    async with Wire(own_system.console_url) as console, Wire(own_system.url) as public:
        for name, role in (*zip(ROLES, ROLES, strict=True), ("revoked", "administrator")):
            await console.call(pb.AddOperatorRequest(name=name, role=f"ROLE_{role.upper()}"), shared)
            made = await console.call(
                pb.CreateOperatorTokenRequest(token_id=new_id(), operator_name=name), shared
            )
            tokens[name] = shown(made.credential)
        await console.call(pb.WhoAmIRequest(), tokens["revoked"])
        await console.call(pb.RevokeOperatorTokenRequest(token_id=made.token.token_id), shared)
        player = await public.guest()
    strangers = [
        {},
        bearer(player),
        shown(player.access_token),
        shown(own_system.credentials.service),
        tokens["revoked"],
    ]

    for headers in strangers:
        assert await answers(own_system.console_url, headers) == dict.fromkeys(least, "OPERATOR_ONLY")
    for rank, role in enumerate(ROLES):
        expected = {
            name: "admitted" if rank >= ROLES.index(need) else "ROLE_TOO_LOW" for name, need in least.items()
        }
        assert await answers(own_system.console_url, tokens[role]) == expected, role
    for url in (own_system.console_url, strict_console):
        assert await answers(url, shared) == dict.fromkeys(least, "admitted")

    unknown = dict.fromkeys(least, "UNKNOWN_METHOD")
    assert await answers(own_system.url, shared) == unknown | dict.fromkeys(PUBLIC, "admitted")
    for headers in (*strangers, *(tokens[role] for role in ROLES)):
        assert await answers(own_system.url, headers) == unknown | dict.fromkeys(PUBLIC, "OPERATOR_ONLY")
    for headers in (shared, tokens["administrator"], {}):
        assert await answers(strict_public, headers) == unknown

    logged = [each for each in CALLS if policy_of(each).changes or least[each.name] != "viewer"]
    async with Client(own_system.console_url, operator_token=own_system.credentials.operator) as client:
        for role in ROLES:
            pages = client.operator.pages(pb.ListActionsRequest(operator_name=role), pb.ListActionsResponse)
            actions = [action async for page in pages for action in page.actions]
            assert Counter(each.method.rpartition("/")[2] for each in actions) == Counter(
                each.name for each in logged
            )
            assert all(each.outcome and each.reason == "A test" for each in actions if each.changes)


def every_command(command, *words):
    if not hasattr(command, "commands"):
        return {" ".join(words)}
    return {found for name, each in command.commands.items() for found in every_command(each, *words, name)}


@pytest.fixture
def admin(own_system, monkeypatch):
    """Runs a command and gives its output. It notes the commands and the calls that were made."""
    exchange, text = Transport.exchange, output.Rows.text

    async def admin(line, *, status=0, token="", input=None):
        admin.lines.append(line)
        words = [*shlex.split(line.replace("--reason", "--reason Testing")), "--data", str(own_system.data)]
        # The command runs an event loop of its own, so it needs a thread of its own.
        result = await asyncio.to_thread(
            CliRunner().invoke, app, words, input, {"TAHEET_OPERATOR_TOKEN": token}, False
        )
        print(f"$ taheet admin {line}\n{result.output}")
        assert result.exit_code == status
        return result.stderr if status else result.stdout

    def note_call(self, request, *arguments):
        admin.calls.add(request.DESCRIPTOR)
        return exchange(self, request, *arguments)

    def check_columns(self):
        """An empty list would hide a misspelt column."""
        fields = output._paths(self.answer.DESCRIPTOR.fields_by_name[self.field].message_type)
        assert {each.rpartition("=")[2] for each in self.columns.split()} <= set(fields)
        return text(self)

    admin.lines, admin.calls = [], set()
    monkeypatch.setattr(Transport, "exchange", note_call)
    monkeypatch.setattr(output.Rows, "text", check_columns)
    return admin


async def test_every_command_does_what_it_says(own_system, admin, tmp_path):
    async with Players(own_system.url) as players:
        layla, sami = await players.guest("=ليلى"), await players.guest("Sami")
        await layla.accounts.register("layla", "a long password")
        await run_operators(admin, own_system)
        await run_support(admin, own_system, players, layla, sami)
        await run_rooms(admin, players, layla, sami)
        await run_tournaments(admin, players)
        await run_moderation(admin, players, layla)
        await run_settings(admin, sami)

        await admin(f"export layla -o {tmp_path} --reason")
        (saved,) = tmp_path.glob("*.json")
        assert json.loads(saved.read_bytes()) and layla.player_id in saved.read_text("utf-8")
        assert saved.stat().st_mode & 0o077 == 0
        await admin("erase layla --reason", input="n\n", status=1)
        assert "is erased" in await admin("erase layla --yes --reason")
        assert "PLAYER_NOT_FOUND" in await admin("player layla", status=1)

    rows = list(
        csv.DictReader((await admin(f"log list --player {layla.player_id} --changes --csv")).splitlines())
    )
    assert (rows[0]["method"], rows[0]["outcome"]) == (
        "taheet.accounts.v1.SupportService/ErasePlayer",
        "done",
    )
    assert "layla" not in await admin("log list --limit 0 --json")
    assert len(json.loads(await admin("log list --limit 101 --since 1h --json"))["actions"]) == 101
    assert "ErasePlayer" in await admin("log list --changes --limit 5")
    seal = (await admin("log verify")).split()[-1]
    assert "is sound" in await admin(f"log verify --seal {seal}")
    await admin(f"log verify --seal 9{seal}", status=1)

    assert {each.name for each in CALLS if each.input_type not in admin.calls} == set()
    commands = every_command(typer.main.get_command(app))
    assert {
        name for name in commands if not any(f"{line} ".startswith(f"{name} ") for line in admin.lines)
    } == set()


async def run_operators(admin, system):
    assert await admin("console") == f"{system.console_url}/#token={system.credentials.operator}\n"
    await admin("operators add Huda --role viewer --email huda@staff.test --reason")
    token = (await admin("tokens create --operator huda --label laptop --days 7 --reason")).strip()
    assert await admin("whoami", token=token) == "Huda (viewer)\n"
    assert "needs the role of support" in await admin("search ali", token=token, status=1)
    assert "role: support" in await admin("operators change huda --role support --reason")
    assert re.search(r"Huda +support .* huda@staff.test", await admin("operators list"))
    token_id = (await admin("tokens list", token=token)).splitlines()[1].split()[0]
    await admin(f"tokens revoke {token_id} --reason", token=token)
    assert "OPERATOR_ONLY" in await admin("whoami", token=token, status=1)
    await admin("operators remove huda --reason")
    assert "Huda" not in await admin("operators list")


async def run_support(admin, system, players, layla, sami):
    (found,) = csv.DictReader((await admin("search ليلي --csv")).splitlines())
    assert (found["account.player_id"], found["account.display_name"]) == (layla.player_id, "'=ليلى")
    assert len((await admin(f"lookup {layla.player_id} {sami.player_id}")).splitlines()) == 3
    assert "username: layla" in await admin(f"player {layla.account.player_code.lower()}")
    assert "PLAYER_NOT_FOUND" in await admin("grant Sami 5 --reason", status=1)
    impostor, code = await players.guest(), sami.account.player_code
    # A random code can spell a word that no username may hold.
    while "Refused" in await admin(f"words try {code}"):
        code = (await players.guest()).account.player_code
    await impostor.accounts.register(code, "a long password")
    assert "give an id" in await admin(f"grant {code} 5 --reason", status=1)

    await sami.friends.add(layla.player_id)
    assert re.search(f"friend-request +no +{sami.player_id}", await admin("social inbox layla"))
    await layla.friends.accept(sami.player_id)
    assert sami.account.player_code in await admin("social friends layla")
    assert await admin("social push layla") == "None.\n"

    before = (await layla.wallet.coins()).available
    assert "Granted 250" in await admin(f"grant layla 250 --url {system.url} --reason")
    assert "console's address" in await admin(f"take-back layla 50 --url {system.url} --reason", status=1)
    assert "Took 50" in await admin("take-back layla 50 --reason")
    assert (await admin("ledger layla")).startswith(f"{before + 200:,} coins")
    await admin("take-off-board layla --reason")
    assert "taken off the board" in await admin("ratings layla")
    await admin("put-on-board layla --reason")
    assert "not on the board" in await admin("ratings layla")


async def run_rooms(admin, players, layla, sami):
    voided = await players.party([layla, sami], stages=1)
    assert voided.room_id in await admin("rooms --kind lounge --player layla")
    assert "MATCH_NOT_OVER" in await admin(f"replay {voided.room_id}", status=1)
    await admin(f"void {voided.room_id} --reason")
    await voided.tables[0].until(lambda state: state.over)
    assert voided.room_id not in await admin("rooms")

    host = await players.guest("Nour")
    played = await players.party([host, await players.guest()], stages=1)
    await played.finish()

    async def archived():
        return played.room_id in await admin(f"matches {host.player_id}")

    await eventually(archived)
    assert json.loads(await admin(f"replay {played.room_id}"))["actions"]
    for chart in ("players", "matches", "waits", "coins", "social"):
        assert len(re.findall(r" 00:00:00Z", await admin(f"chart {chart} --days 3"))) == 3


async def run_tournaments(admin, players):
    assert re.search(r"20:00 +Asia/Riyadh .* Daily Cup", await admin("tournaments schedules"))
    weekly = await admin("tournaments add Weekly --at ٢١:٣٠ --zone asia/muscat --days fri,sat --reason")
    assert re.search(r"21:30 +Asia/Muscat +5, 6 .* 17:30:00Z", await admin("tournaments schedules"))
    await admin(f"tournaments stop {weekly.split()[1]} --reason")
    assert "Weekly" not in await admin("tournaments schedules")
    assert "must name a time zone" in await admin(
        "tournaments add X --at 9:00 --zone Mars --reason", status=1
    )

    key = (await admin("tournaments add Eid --arabic 'كأس العيد' --seats 2 --fee 5 --reason")).split()[1]
    assert "TOO_FEW_ENTRANTS" in await admin(f"tournaments start {key} --reason", status=1)
    for number in range(4):
        entrant = await players.guest(f"Entrant {number}")
        await entrant.tournaments.enter(key)
    assert "running, with 4" in await admin(f"tournaments start {key} --reason")
    assert await anext(entrant.tournaments.rooms(key)) in await admin(f"tournaments tables {key}")
    assert re.search(rf"{key} .* running +knockout +4 +4 +20 +Eid", await admin("tournaments list"))
    assert len((await admin(f"tournaments standings {key} --limit 3")).splitlines()) == 4
    await admin(f"tournaments cancel {key} --reason")
    assert "cancellation: by-staff" in await admin(f"tournaments show {key}")


async def run_moderation(admin, players, layla):
    for verdict in ("dismiss", "uphold"):
        report = safety_pb2.ReportRequest(
            player_id=layla.player_id, kind="REPORT_KIND_NAME", ground="GROUND_SPAM"
        )
        await (await players.guest()).call(report, safety_pb2.ReportResponse)
        assert layla.player_id in await admin("reports queue")
        assert (await admin(f"reports {verdict} layla --reason")).endswith(": 1\n")
    assert re.search(r"upheld.*\n.*dismissed", await admin("reports list layla"))

    await admin("warn layla --ground harassment --reason")
    muted = await admin("mute layla --for 2h --reason")
    assert "is muted until" in muted
    assert "The mute of" in await admin(f"lift layla {muted.split()[-1].rstrip('.')} --reason")
    await admin("rename layla --reason")
    assert "is banned until" in await admin("ban layla --for 7d --ground cheating --reason")
    assert "no longer banned" in await admin("unban layla --reason")
    assert "is banned" in await admin("ban layla --reason")
    assert len((await admin("bans layla")).splitlines()) == 3
    listed = csv.DictReader((await admin("sanctions layla --csv")).splitlines())
    assert [row["sanction.kind"] for row in listed] == ["ban", "ban", "rename", "mute", "warning"]
    await admin("sanctions")

    await admin("words set turnip --anywhere --reason")
    assert re.search(r"offensive +yes +turnip", await admin("words list"))
    assert "Refused as offensive" in await admin("words try BigTurn1p")
    await admin("words remove turnip --reason")
    assert await admin("words try BigTurn1p") == "It passes.\n"

    assert await admin("flags list --state open") == "None.\n"
    for line in (f"show {new_id()}", f"confirm {new_id()} --reason", f"dismiss {new_id()} --reason"):
        assert "FLAG_NOT_FOUND" in await admin(f"flags {line}", status=1)


async def run_settings(admin, player):
    await admin("announcements add --arabic 'عيد مبارك' --english 'Happy Eid' --until 2d --reason")
    await admin("minimum-version set v0.1 --reason")
    bulletin = await player.accounts.announcements()
    assert (bulletin.announcements[0].arabic, bulletin.minimum_client_version) == ("عيد مبارك", "0.1")
    assert "Happy Eid" in await admin("announcements list")
    assert "taken down" in await admin(
        f"announcements remove {bulletin.announcements[0].announcement_id} --reason"
    )
    await admin("minimum-version clear --reason")
    assert "Any client" in await admin("minimum-version show")

    await admin("maintenance on --until 30m --reason")
    assert "expect it to end" in await admin("maintenance show")
    assert await reason_of(player.lounges.create(seats=2)) == "MAINTENANCE"
    assert await admin("maintenance off --reason") == "Maintenance is off.\n"

    usual = await admin("queues list")
    assert "needs --seats" in await admin("queues set eid --stake 7 --reason", status=2)
    await admin("queues set eid --seats 3 --stake 7 --reason")
    assert re.search(r"eid +3 +7 +1 +fast", await admin("queues set eid --speed fast --reason"))
    assert await admin("queues remove eid --reason") == usual == await admin("queues reset --reason")

    await admin("daily-bonus set 750 --reason")
    assert "is 750 coins" in await admin("daily-bonus show")
    await admin("retention set 90 --reason", input="y\n")
    assert "kept for 90 days" in await admin("retention show")
    assert "now signed with" in await admin("rotate-keys")
