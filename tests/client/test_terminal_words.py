import string

from taheet_bots.hints import HintReason
from taheet_cli.remembered import Remembered
from taheet_cli.remote import printable
from taheet_cli.terminal.refusal_words import REFUSALS
from taheet_cli.terminal.screen import number_in, tidy
from taheet_cli.terminal.words import WORDS
from taheet_proto.economy.v1 import economy_pb2
from taheet_proto.table.v1 import room_pb2, table_pb2


def fields(template):
    return {field for _, field, _, _ in string.Formatter().parse(template) if field}


def test_both_languages_say_the_same_values():
    assert [key for key, (en, ar) in (WORDS | REFUSALS).items() if fields(en) != fields(ar)] == []


def test_every_code_that_reaches_the_screen_has_words():
    codes = (
        [f"HINT_{reason}" for reason in HintReason] + room_pb2.Phrase.keys() + economy_pb2.Cause.keys()[1:]
    )
    assert [code for code in codes if code not in WORDS] == []
    refusals = {name.removeprefix("REASON_") for name in table_pb2.Reason.keys()[1:]}
    assert refusals - set(REFUSALS) == {
        "MATCH_NOT_OVER",
        "MATCH_VOIDED",
    }  # Only finished matches are offered.


def test_text_cannot_command_the_terminal():
    assert printable("a\x1b[2J\x9b\r\n\u202eb") == "a?[2J????b"
    assert printable("لیلی\u200cها 👩\u200d🚀") == "لیلی\u200cها 👩\u200d🚀"


def test_numbers_can_be_typed_in_arabic_digits():
    assert number_in(tidy(" ١٢ "), 2, 13) == 12
    assert number_in(tidy("\u200f۳\u00a0"), 2, 13) == 3
    assert [number_in(tidy(line), 2, 13) for line in ("14", "-3", "½", "")] == [None] * 4


def test_a_player_is_remembered_for_each_server_and_profile_in_a_private_file(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    player = Remembered("http://localhost:8080", "../me")
    player.keep_sign_in("key")
    player.save()
    assert player.path.parent.parent == tmp_path / "taheet"
    assert player.path.stat().st_mode & 0o077 == 0
    assert Remembered("http://127.0.0.1:8080", "../me").refresh_tokens == ["key"]
    assert Remembered("http://127.0.0.1:8081", "../me").refresh_tokens == []
    assert Remembered("http://127.0.0.1:8080", "you").refresh_tokens == []
    player.path.write_text("[")
    assert Remembered("http://localhost:8080", "../me").refresh_tokens == []
