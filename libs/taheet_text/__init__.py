"""Text as people type and paste it, on any Arabic, Persian or English keyboard. Pure.

Each function takes a field as it arrived, and gives the form to store or compare, or raises `BadText`.
"""

from taheet_text.codes import code, link_token
from taheet_text.credentials import email_address, password, username, username_key
from taheet_text.errors import BadText, Problem
from taheet_text.lines import line
from taheet_text.spelling import key

__all__ = [
    "BadText",
    "Problem",
    "code",
    "email_address",
    "key",
    "line",
    "link_token",
    "password",
    "username",
    "username_key",
]
