"""Ids of players, rooms and tickets: 128 random bits in lowercase hex."""

import re
import secrets

from taheet_platform.refusals import invalid

_ID = re.compile(r"[0-9a-f]{32}")


def new_id() -> str:
    """For tools. A service asks `service.new_id`."""
    return secrets.token_hex(16)


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def checked_id(field: str, text: str) -> str:
    if not is_id(text):
        raise invalid(field, "must be 32 lowercase hex digits")
    return text
