"""The minimum client version. It is asked only of calls that lead to a new match, so none is lost to it."""

import re

from taheet_gateway import metrics
from taheet_platform.refusals import Common, Refusal

HEADER = b"x-taheet-client-version"
#: The last release whose clients did not say theirs.
UNSTATED = "0.1.0"
_VERSION = re.compile(r"\s*v?([0-9]{1,9}(?:\.[0-9]{1,9}){0,3})(?:[-+].*)?\s*")


def check(stated: bytes | None, minimum: str) -> None:
    if not minimum:
        return
    version = _numbers(stated.decode("latin-1") if stated else UNSTATED)
    if version is None:
        cause = f"{HEADER.decode()} must be one to four numbers with dots, such as 1.4.2"
        raise Refusal(Common.MALFORMED_REQUEST, f"{cause}.")
    if version < (_numbers(minimum) or ()):
        metrics.LIMITED.labels("client_version").inc()
        raise Refusal(Common.CLIENT_TOO_OLD, minimum_version=minimum)


def _numbers(version: str) -> tuple[int, ...] | None:
    match = _VERSION.fullmatch(version)
    return (*map(int, match[1].split(".")), 0, 0, 0)[:4] if match else None
