"""Why a match says no, beyond the rules of a stage."""

from enum import StrEnum

import taheet_rules as rules


class Reason(StrEnum):
    MATCH_OVER = "MATCH_OVER"
    TURN_PASSED = "TURN_PASSED"
    DECLINED_TWICE = "DECLINED_TWICE"


class Refused(Exception):
    """The command was not allowed, and the match is as it was."""

    def __init__(self, reason: Reason | rules.Refusal) -> None:
        super().__init__(reason.name)
        self.reason = reason
