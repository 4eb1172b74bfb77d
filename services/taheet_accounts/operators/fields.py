"""What operators type, in the form in which it is stored."""

from collections.abc import Callable
from typing import ParamSpec

import taheet_text as text
from taheet_platform.refusals import invalid

Arguments = ParamSpec("Arguments")


def cleaned(
    field: str, clean: Callable[Arguments, str], *typed: Arguments.args, **options: Arguments.kwargs
) -> str:
    """`cleaned("label", text.line, typed, 60)`."""
    try:
        return clean(*typed, **options)
    except text.BadText as error:
        raise invalid(field, str(error)) from None
