import json
import subprocess
import sys
from pathlib import Path

import pytest

from taheet_rules import BrokenRecord, Record, read_records, replay, write_records

STAGES = Path(__file__).with_name("stages.jsonl")
SAMPLE = {
    "lounge": True,
    "about": "لمّة",
    "hands": [["AS", "2H"], ["TS", "KH"], ["4H", "5D"]],
    "actions": [{"seat": 0, "play": "AS"}, {"seat": 2, "request": 1}, {"seat": 1, "answer": "accept"}],
}
LINE = json.dumps(SAMPLE, ensure_ascii=False)
PRETTY = json.dumps(SAMPLE, indent=2)
TWO = f"{LINE}\n{LINE}\n"


def taheet_replay(*arguments, stdin=b""):
    command = [sys.executable, "-m", "taheet_cli", "replay", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True)


@pytest.mark.parametrize(
    "data",
    [
        *(
            TWO.encode(codec)
            for codec in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1256")
        ),
        *(TWO.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n \n\t\n", ",\n")),
        f"\n\n{LINE}\n{LINE}".encode("utf-16"),
        f"\ufeff{LINE}\n\ufeff{LINE}\x1a",
        f"{PRETTY}\n{PRETTY}".replace("  ", "\xa0\xa0"),
        json.dumps([SAMPLE, SAMPLE], indent=1),
        f"# from Friday\n```json\n{LINE} // won\n{PRETTY}\n```\n",
        TWO.replace("AS", "as").replace("TS", "10♠").replace("accept", "Accept").replace(": 2", ": 2.0"),
    ],
    ids=lambda data: "",
)
def test_records_are_read_however_they_were_saved(data):
    assert read_records(data) == [Record.from_json(SAMPLE)] * 2


def changed(**keys):
    return json.dumps(SAMPLE | keys)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (LINE[:-1], "not closed"),
        (LINE.replace('"', "'"), "straight double quotes"),
        (LINE[:-1] + ",}", "comma"),
        ("hello", "not valid JSON"),
        ("7", "a record is a JSON object, not 7"),
        ('{"actions": []}', '"hands" is missing'),
        ('{"a":' * 100_000, "nested too deeply"),
        (changed(lounge="no"), '"lounge" is true or false'),
        (changed(hands=[["AS"]]), "2 to 13 seats, not 1"),
        (changed(hands=[["AS"], []]), "seat 1 is empty"),
        (changed(hands=[["AS"], ["as"]]), "AS occurs twice"),
        (changed(hands=[["AS", "AS"], ["2S"]]), "hands[0]: AS occurs twice"),
        (changed(hands=[["KS"], ["2S"]]), "nobody holds AS"),
        (changed(hands=[["AS"], ["1X"]]), "hands[1]: '1X' is not a card"),
        (changed(hands=[["AS"], [5]]), "a card is a string"),
        (changed(actions={}), '"actions" is a list'),
        (
            changed(actions=[{"seat": 3, "play": "AS"}]),
            'actions[0]: "seat" is a seat number from 0 to 2, not 3',
        ),
        (changed(actions=[{"seat": True, "play": "AS"}]), "not true"),
        (changed(actions=[{"seat": 0, "request": -1}]), '"request" is a seat number'),
        (changed(actions=[{"seat": 0, "play": "AS", "request": 1}]), "has play and request"),
        (changed(actions=[{"seat": 0}]), "has none"),
        (changed(actions=[{"seat": 0, "answer": "yes"}]), '"accept" or "decline"'),
        (changed(actions=[{"seat": 0, "play": "\x1b[2J"}]), r"'\x1b[2J' is not a card"),
        (LINE.replace('"play": "AS"', '"play": "AS", "play": "2H"'), '"play" occurs twice'),
    ],
    ids=lambda value: value[:24],
)
def test_a_broken_record_is_named_by_line_and_cause(broken, cause):
    with pytest.raises(BrokenRecord) as error:
        read_records(f"{LINE}\r\n\r\n{broken}\r\n{LINE}\r\n")
    assert error.value.line == 3
    assert cause in error.value.cause


def test_a_record_cut_short_inside_a_list_is_blamed_and_not_the_next():
    with pytest.raises(BrokenRecord) as error:
        read_records(f"{LINE[: LINE.index('[')]}[\n{LINE}\n{LINE}\n")
    assert "line 1" in str(error.value)


def test_a_number_of_thousands_of_digits_is_refused_by_its_field():
    with pytest.raises(BrokenRecord, match="seat"):
        read_records('{"hands":[["AS"],["2S"]],"actions":[{"play":"AS","seat":' + "1" * 5000 + "}]}")


def test_written_records_read_back_the_same():
    records = read_records(STAGES.read_bytes())
    assert read_records(write_records(records)) == records


def test_the_command_prints_each_result_and_succeeds_despite_refusals():
    result = taheet_replay(STAGES)
    assert result.returncode == 0
    expected = [json.loads(line)["expect"] for line in STAGES.read_text().splitlines()]
    assert [json.loads(line) for line in result.stdout.splitlines()] == expected


def test_the_command_exits_2_on_what_it_cannot_understand(tmp_path):
    empty, missing = taheet_replay("-", stdin=b"\n"), taheet_replay(tmp_path / "none.json")
    assert (empty.returncode, empty.stderr) == (
        2,
        b"taheet: standard input, line 1: the file holds no record\n",
    )
    assert missing.returncode == 2 and b"No such file" in missing.stderr


def test_the_manuals_record_gives_the_manuals_result():
    manual = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    record, result = (block.split("```")[0] for block in manual.split("```json")[1:])
    assert replay(read_records(record)[0]).to_json() == json.loads(result)
