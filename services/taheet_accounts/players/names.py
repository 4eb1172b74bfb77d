"""Typed fields, with the refusals that accounts gives for them."""

import re

import taheet_text as text
from taheet_accounts.refusals import Reason
from taheet_platform.refusals import Refusal, invalid
from taheet_text import BadText, Problem

MAX_NAME_LENGTH = 24
MAX_DEVICE_NAME_LENGTH = 60

_REQUEST_ID = re.compile(r"[0-9a-f]{32,64}")


def display_name(typed: str) -> str:
    try:
        return text.line(typed, MAX_NAME_LENGTH)
    except BadText as error:
        if error.problem is Problem.EMPTY:
            raise Refusal(Reason.NAME_EMPTY) from None
        if error.problem is Problem.TOO_LONG:
            raise Refusal(Reason.NAME_TOO_LONG, max_length=MAX_NAME_LENGTH) from None
        raise Refusal(Reason.NAME_FORBIDDEN_CHARACTER, character=error.character) from None


def guest_name(player_id: str) -> str:
    return f"Guest {int(player_id, 16) % 9000 + 1000}"


def username(typed: str) -> str:
    try:
        return text.username(typed)
    except BadText as error:
        raise Refusal(Reason.USERNAME_INVALID, f"The username {error}.") from None


def email_address(typed: str) -> str:
    try:
        return text.email_address(typed)
    except BadText as error:
        raise Refusal(Reason.EMAIL_INVALID, f"The address {error}.") from None


def device_name(typed: str) -> str:
    return line("device_name", typed, MAX_DEVICE_NAME_LENGTH, optional=True)


def line(field: str, typed: str, longest: int, *, optional: bool = False) -> str:
    try:
        return text.line(typed, longest, optional=optional)
    except BadText as error:
        raise invalid(field, str(error)) from None


def request_id(sent: str) -> str:
    if sent and not _REQUEST_ID.fullmatch(sent):
        raise invalid("request_id", "must be 32 to 64 lowercase hex digits")
    return sent
