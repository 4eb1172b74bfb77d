"""The values of `taheet.table.v1.Reason`."""

from taheet_platform.refusals import Reason, Status

_NOT_NOW = Status.FAILED_PRECONDITION


class TableReason(Reason):
    ROOM_NOT_FOUND = Status.NOT_FOUND, "There is no such room."
    NOT_SEATED = Status.PERMISSION_DENIED, "You have no seat in this room."
    MATCH_OVER = _NOT_NOW, "The match has ended."
    STAGE_OVER = _NOT_NOW, "No stage is being played."
    REQUEST_PENDING = _NOT_NOW, "A card request must be answered first."
    NOT_YOUR_TURN = _NOT_NOW, "It is not your turn."
    TURN_PASSED = _NOT_NOW, "That turn is over."
    CARD_NOT_HELD = _NOT_NOW, "You do not hold that card."
    MUST_OPEN_WITH_ACE_OF_SPADES = _NOT_NOW, "A stage opens with the ace of spades."
    MUST_FOLLOW_SUIT = _NOT_NOW, "You must follow the led suit."
    NOT_LOUNGE = _NOT_NOW, "Card requests exist only in Lounges."
    NOT_ACTIVE = _NOT_NOW, "You hold no cards."
    TOO_FEW_ACTIVE = _NOT_NOW, "A card request needs three players who hold cards."
    NOT_A_NEIGHBOUR = _NOT_NOW, "You can ask only the nearest player on your left or right."
    NO_REQUEST = _NOT_NOW, "That card request is not open for you to answer."
    DECLINED_TWICE = _NOT_NOW, "You were declined twice in this stage."
    NOT_PRACTICE = _NOT_NOW, "Hints and skipping ahead exist only in Practice."
    MATCH_NOT_OVER = _NOT_NOW, "The match is still being played."
    MATCH_VOIDED = _NOT_NOW, "The match was voided and has no record."
    TOO_MANY_SPECTATORS = Status.RESOURCE_EXHAUSTED, "The room has all the spectators that it can take."
    COACH_BUSY = Status.RESOURCE_EXHAUSTED, "The coach is busy. Try again shortly."
    MATCH_REMOVED = Status.NOT_FOUND, "The match is older than matches are kept, and its record is gone."
    SILENCED = Status.PERMISSION_DENIED, "Staff have muted you, so your table talk reaches nobody."
    FLAG_NOT_FOUND = Status.NOT_FOUND, "There is no such flag."
