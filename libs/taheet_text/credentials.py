"""What a person signs in with."""

import unicodedata

from email_validator import EmailNotValidError, validate_email

from taheet_text.errors import BadText, Problem, forbidden, too_long, too_short
from taheet_text.lines import check_characters
from taheet_text.spelling import JOINERS, LONGEST_TYPED, ascii_digits, key, one_layout, tidy

SHORTEST_USERNAME = 3
LONGEST_USERNAME = 32
LONGEST_EMAIL_ADDRESS = 254

_NO_JOINERS = str.maketrans("", "", JOINERS)
# Phones and word processors put these in the place of what was typed.
_PLAIN_PUNCTUATION = str.maketrans("‘’“”‐–—−٫٪؟،؛", "''\"\"----.%?,;")


def username(typed: str) -> str:
    """The username as its owner sees it. Compare usernames by `username_key`.

    PRECIS's username profile is not enforced whole: its rule on direction refuses "7سامي" and "سامي_sami",
    and a username is only ever shown by itself, to its owner.
    """
    if len(typed) > LONGEST_TYPED:
        raise too_long(LONGEST_USERNAME)
    name = tidy(typed.translate(_NO_JOINERS)).translate(_PLAIN_PUNCTUATION)
    check_characters(name)
    for character in name:
        if unicodedata.category(character)[0] not in "LMN" and character not in "._-":
            raise forbidden(character)
    if len(name) > LONGEST_USERNAME:
        raise too_long(LONGEST_USERNAME)
    if len(key(name)) < SHORTEST_USERNAME:
        raise too_short(SHORTEST_USERNAME)
    return name


def username_key(typed: str) -> str:
    """Equal for every way to type one username."""
    return key(typed).translate(_PLAIN_PUNCTUATION)


def password(typed: str) -> str:
    """The form to hash. What a keyboard or a paste chose is evened out; case and spelling still count."""
    return one_layout(tidy(typed[:LONGEST_TYPED].translate(_NO_JOINERS))).translate(_PLAIN_PUNCTUATION)


def email_address(typed: str) -> str:
    """The bare address in ASCII, fit for SMTP. Compare addresses in lower case.

    >>> email_address("Sami <Sami٧@Example.COM>")
    'Sami7@example.com'
    """
    if len(typed) > LONGEST_TYPED:
        raise too_long(LONGEST_EMAIL_ADDRESS)
    text = ascii_digits(tidy(typed)).translate(_PLAIN_PUNCTUATION)
    if text.endswith(">"):
        text = text[:-1].rpartition("<")[2].strip()
    if text.lower().startswith("mailto:"):
        text = text.partition(":")[2]
    if not text:
        raise BadText(Problem.EMPTY, "must not be empty")
    try:
        checked = validate_email(
            text, allow_smtputf8=False, check_deliverability=False, test_environment=True
        )
    except EmailNotValidError as error:
        raise BadText(Problem.MALFORMED, f"is not an e-mail address: {str(error).rstrip('.')}") from None
    assert checked.ascii_email is not None
    return checked.ascii_email
