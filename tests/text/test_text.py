import doctest
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import taheet_text as text
from taheet_text import BadText, Problem, codes, credentials, spelling

TRICKY = st.text(max_size=8) | st.text(
    "aß İ\u200d\u200c\u200f\u0301\u064e\u0654\u00a8\ufe70ـلاأیىة٧", max_size=8
)
PASTES = [
    "\u200f{}\u200f",
    "\u202b{}\u202c",
    "\u2067{}\u2069",
    "\ufeff{}\r\n",
    "\u00a0{}\t",
    "\u061c {}\u200b",
]


def problem(read, *arguments):
    with pytest.raises(BadText) as refused:
        read(*arguments)
    return refused.value.problem


@pytest.mark.parametrize("module", [codes, credentials, spelling])
def test_the_examples_hold(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed


@pytest.mark.parametrize("paste", PASTES)
def test_every_field_is_the_same_pasted_as_typed(paste):
    assert text.line(paste.format("ليلى العلي"), 24) == "ليلى العلي"
    assert text.username(paste.format("أحمد_7")) == "أحمد_7"
    assert text.password(paste.format("كلمة سر Long")) == "كلمة سر Long"
    assert text.email_address(paste.format("sami@example.com")) == "sami@example.com"
    assert text.code(paste.format("krmt ٤٨٢٩")) == "KRMT4829"
    assert text.link_token(paste.format("https://a.example/account/reset#token=0af3")) == "0af3"
    assert text.key(paste.format("Sami")) == "sami"


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("  ليلى \n  العلي ", "ليلى العلي"),
        ("مُحَمَّد", unicodedata.normalize("NFC", "مُحَمَّد")),
        ("\ufedf\ufef4\ufee0\ufef0", "ليلى"),
        ("ب\ufe76", "بَ"),
        ("Ｌａｙｌａ\u00a0K", "Layla K"),
        ("Zoe\u0308", "Zoë"),
        *(
            (same, same)
            for same in (
                "علی\u200cرضا",
                "سامـــي ٧",
                "👩\u200d🚀 ♠\ufe0f",
                "\U0001fae8",
                "<b>S</b>",
                "x" * 24,
            )
        ),
    ],
)
def test_a_line_keeps_its_writers_spelling(typed, stored):
    assert text.line(typed, 24) == stored


def test_a_line_that_could_deceive_or_overflow_is_refused():
    for blank in ("", "   ", "\u200d", "\u064e", "\u3000", "\u200f"):
        assert problem(text.line, blank, 24) is Problem.EMPTY
        assert text.line(blank, 24, optional=True) == ""
    for long in ("x" * 25, "\ufdfa\ufdfa", " " * 5000):
        assert problem(text.line, long, 24) is Problem.TOO_LONG
    for bad in (*"\0\x1b\x7f\u202d\u202e\u3164\u2800\u034f\ue000\U000e0041", "\u0334" * 5):
        assert problem(text.line, f"a{bad}b", 24) is Problem.FORBIDDEN_CHARACTER


@pytest.mark.parametrize(
    "spellings",
    [
        ("أحمد", "احمد", "إحمد", "آحمد", "ٱحمد", "ا\u0654حمد", "أَحْمَد", "أحـــمد", "\ufe83\ufea3\ufee4\ufeaa"),
        ("فاطمة", "فاطمه", "فاطمۃ", "فاطمہ", "فاطمۀ"),
        ("مصطفى", "مصطفي", "مصطفی"),
        ("كريم", "کریم"),
        ("مؤمن", "مومن"),
        ("هانئ", "هاني", "هانیٔ"),
        ("علاء", "ع\ufefbء"),
        ("علی\u200cرضا", "عليرضا"),
        ("سامي7", "سامي٧", "سامی۷", "سامي７"),
        ("Layla", " LAYLA ", "Ｌａｙｌａ"),
        ("straße", "STRASSE"),
    ],
)
def test_every_spelling_of_a_name_has_one_key(spellings):
    assert len({text.key(each) for each in spellings} | {text.key(text.username(spellings[-1]))}) == 1


def test_different_names_keep_different_keys():
    names = ("حسن", "حسين", "علا", "علاء", "جميل", "حميل", "گل", "كل", "rene", "rené", "a.b", "a_b")
    assert len(set(map(text.key, names))) == len(names)


@pytest.mark.parametrize("typed", ["", "ab", "x" * 33, "two words", "a@b.c", "a\0bc", "ــــ", "ab\u3164"])
def test_a_bad_username_is_refused(typed):
    with pytest.raises(BadText):
        text.username(typed)


def test_a_password_forgives_the_keyboard_and_not_the_spelling():
    assert text.password("کلمتی ۱۲۳ it’s؟") == text.password("كلمتي\u00a0١٢٣ it's?") == "كلمتي 123 it's?"
    assert len(set(map(text.password, ("أحمد Pass", "احمد Pass", "أحمد pass", "أَحمد Pass")))) == 4


def test_an_address_is_found_in_what_was_copied_and_cannot_add_a_header():
    for typed in ("mailto:a.b@example.com", "علي، سامي <a.b@EXAMPLE.com>", "a.b＠example.com"):
        assert text.email_address(typed) == "a.b@example.com"
    assert text.email_address("a@مثال.مصر") == "a@xn--mgbh0fb.xn--wgbh1c"
    for typed in ("a@example.com\r\nBcc: b@example.com", "a@example.com, b@example.com", "a", "سامي@a.com"):
        assert problem(text.email_address, typed) is Problem.MALFORMED


@pytest.mark.parametrize(
    "typed",
    [
        "KRMT–۴۸۲۹",
        "taheet.example/lounge/KRMT4829/",
        "العب معي: https://taheet.example/lounge/KRMT%204829، الآن",
        "(https://taheet.example/LOUNGE/krmt4829#x)",
    ],
)
def test_a_code_is_found_in_its_link(typed):
    assert text.code(typed, link_path="/lounge/") == "KRMT4829"


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TRICKY)
def test_what_was_stored_reads_the_same_again(typed):
    for read in (lambda each: text.line(each, 200), text.username):
        with suppress(BadText):
            typed_key, stored = text.key(typed), read(typed)
            assert read(stored) == stored
            assert stored.isascii() or text.key(stored) == typed_key
    assert text.key(text.key(typed)) == text.key(typed)
