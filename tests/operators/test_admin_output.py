"""What `taheet admin` covers, reads and prints, with no server."""

import csv
import json
import re
from pathlib import Path

import pytest
import typer
from tests.operators.calls import CALLS
from typer.testing import CliRunner

from taheet_cli import admin
from taheet_cli.admin.arguments import duration_ms, future, past
from taheet_cli.admin.output import Rows, Said, as_json
from taheet_client import operations
from taheet_platform.clock import now_ms
from taheet_proto.accounts.v1.moderation_pb2 import SearchPlayersResponse
from taheet_proto.economy.v1.operator_pb2 import GetCoinChartResponse
from taheet_proto.table.v1.fair_play_pb2 import ListFlagsResponse

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1", "\u200d=1"]
ESCAPES = "a\x1b[2J\x9b\r\nb\u202e"


def players(*names):
    return SearchPlayersResponse(players=[{"account": {"display_name": name}} for name in names])


def test_every_operators_call_has_a_command():
    files = [*Path(admin.__file__).parent.glob("*.py"), Path(operations.__file__)]
    source = "".join(path.read_text("utf-8") for path in files)
    assert len(CALLS) > 50
    assert [each.name for each in CALLS if not re.search(rf"\b{each.input_type.name}\(", source)] == []


def test_no_name_becomes_a_formula_or_another_cell_in_csv():
    table = Rows(players(*FORMULAS, 'علي, "الكبير"', "a;=1", "\t=1"), "players", "").csv()
    names = [row["account.display_name"] for row in csv.DictReader(table.splitlines())]
    assert names == [*(f"'{each}" for each in FORMULAS), 'علي, "الكبير"', "a;'=1", "?=1"]


def test_a_negative_number_stays_a_number_in_csv():
    chart = GetCoinChartResponse(days=[{"starts_at_ms": 86_400_000, "from_house": -5}])
    assert Rows(chart, "days", "").csv().splitlines()[1] == '"1970-01-02 00:00:00Z",0,0,-5,0'


def test_no_form_of_output_lets_a_name_command_the_terminal():
    answer = players(ESCAPES)
    rows = Rows(answer, "players", "NAME=account.display_name banned")
    assert rows.text() == "NAME        BANNED\na?[2J???b?  no"
    assert Said(answer).text() == "players:\n- account:\n    display name: a?[2J???b?"
    assert "a?[2J???b?" in rows.csv()
    assert as_json(answer).isascii() and as_json(answer).isprintable()
    assert json.loads(as_json(answer))["players"][0]["account"]["display_name"] == ESCAPES


def test_a_table_shows_lists_and_choices_in_words():
    flag = {
        "state": "FLAG_STATE_OPEN",
        "players": [{"display_name": "Ali"}, {}],
        "evidence": {"grounds": [1, 3]},
    }
    rows = Rows(
        ListFlagsResponse(flags=[flag]), "flags", "state evidence.grounds players.display_name decided_at_ms"
    )
    assert re.split(r"  +", rows.text().splitlines()[1]) == ["open", "sparing, coins", "Ali, -", "-"]


def test_times_are_read_as_people_type_them():
    assert [duration_ms(each) for each in ("90s", " 12H ", "٧d", "2 w")] == [
        *(90_000, 43_200_000, 604_800_000, 1_209_600_000)
    ]
    ahead, ago = future("").parser, past("").parser
    assert ahead("1970-01-02 00:00") == ago("1970-01-02T03:00+03:00") == ahead("١٩٧٠-٠١-٠٢") == 86_400_000
    assert ago("1h") < now_ms() < ahead("1h")
    for wrong in ("", "7", "0d", "-1d", "soon", "2027-13-01"):
        with pytest.raises(typer.BadParameter):
            ahead(wrong)


def test_a_mistake_is_named_before_any_server_is_called(tmp_path):
    for words, cause in (
        (["whoami"], "no operator credential"),
        (["rooms", "--csv", "--json"], "not both"),
        (["search", "\udcff"], "not UTF-8"),
        (["mute", "ali", "--reason", "x", "--for", "long"], "length of time"),
    ):
        result = CliRunner().invoke(admin.app, [*words, "--data", str(tmp_path)])
        assert (result.exit_code, cause in result.stderr) == (2, True)
