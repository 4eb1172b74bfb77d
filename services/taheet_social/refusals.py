"""The values of `taheet.social.v1.Reason`."""

from taheet_platform import refusals
from taheet_platform.refusals import Status


class Reason(refusals.Reason):
    PLAYER_NOT_FOUND = Status.NOT_FOUND, "There is no such player."
    OWN_FRIEND_CODE = Status.INVALID_ARGUMENT, "That is you."
    BLOCKED_BY_YOU = Status.FAILED_PRECONDITION, "You have blocked this player. Unblock them first."
    TOO_MANY_FRIENDS = Status.RESOURCE_EXHAUSTED, "Your list of friends is full."
    THEIR_LIST_FULL = Status.RESOURCE_EXHAUSTED, "This player's list is full."
    TOO_MANY_OPEN_REQUESTS = Status.RESOURCE_EXHAUSTED, "Too many of your requests are unanswered."
    TOO_MANY_REQUESTS_TODAY = Status.RESOURCE_EXHAUSTED, "You have sent all of today's friend requests."
    NO_FRIEND_REQUEST = Status.NOT_FOUND, "This request was withdrawn or has run out."
    NOT_FRIENDS = Status.FAILED_PRECONDITION, "This player is not your friend."
    NO_SEAT_TO_OFFER = Status.FAILED_PRECONDITION, "You are not in an open Lounge with a free seat."
    CANNOT_WATCH = Status.FAILED_PRECONDITION, "Your friend is not in a match that you may watch."
    TOURNAMENT_CLOSED = Status.FAILED_PRECONDITION, "The tournament has started, or is over."
    PUSH_OFF = Status.FAILED_PRECONDITION, "Push is turned off here."
    PUSH_SERVICE_NOT_ALLOWED = Status.INVALID_ARGUMENT, "This browser's push service is not allowed here."
