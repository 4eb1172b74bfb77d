"""The values of `taheet.matchmaking.v1.Reason`."""

from taheet_platform import refusals
from taheet_platform.refusals import Status

_NOT_NOW = Status.FAILED_PRECONDITION


class Reason(refusals.Reason):
    ID_IN_USE = Status.ALREADY_EXISTS, "This id was used for something else. Choose a new random one."
    ALREADY_IN_ROOM = _NOT_NOW, "You have a seat in a match that is still running."
    ALREADY_IN_LOUNGE = _NOT_NOW, "You are waiting in a Lounge. Leave it first."
    ALREADY_QUEUED = _NOT_NOW, "You are waiting in a queue. Cancel that ticket first."
    QUEUE_NOT_FOUND = Status.NOT_FOUND, "No such queue is on offer."
    TICKET_NOT_FOUND = Status.NOT_FOUND, "You have no such ticket."
    CANNOT_COVER_STAKE = _NOT_NOW, "Your coins do not cover the stake of every stage."
    DAILY_WINNINGS_REACHED = _NOT_NOW, "You have won as much from Lounges and bots as one day allows."
    ACCOUNT_REQUIRED = _NOT_NOW, "A Lounge with a stake needs an account with a username and a password."
    PLAYER_REMOVED = Status.PERMISSION_DENIED, "This account was banned or deleted."
    LOUNGE_NOT_FOUND = Status.NOT_FOUND, "No Lounge has this id or code."
    LOUNGE_FULL = _NOT_NOW, "The Lounge has no free seat."
    LOUNGE_NOT_OPEN = _NOT_NOW, "The Lounge's match has started, or is over."
    NOT_IN_LOUNGE = Status.PERMISSION_DENIED, "You are not in this Lounge."
    HOST_ONLY = Status.PERMISSION_DENIED, "Only the host may do this."
    REMOVED_BY_HOST = Status.PERMISSION_DENIED, "The host removed you from this Lounge."
    NO_BOTS_WITH_STAKE = _NOT_NOW, "A Lounge cannot have both bots and a stake."
    SEATS_TAKEN = _NOT_NOW, "The Lounge has more members than that many seats."
    TOO_FEW_MEMBERS = _NOT_NOW, "A match needs two members at least."
    STAKE_NOT_ACCEPTED = _NOT_NOW, "A member has not accepted the stake."
    STAKE_CHANGED = _NOT_NOW, "The host has changed the stake or the stages."
    MEMBER_CANNOT_PLAY = _NOT_NOW, "A member's stake could not be held."
    NO_REMATCH = _NOT_NOW, "A rematch is for the players of the Lounge's last match."
    REMATCH_UNANSWERED = _NOT_NOW, "A player invited to the rematch has yet to answer."
    ABSENT = _NOT_NOW, "You were away for too long."
    MAINTENANCE = _NOT_NOW, "No match can start during maintenance."
    TITLE_NOT_ALLOWED = Status.INVALID_ARGUMENT, "This title is not allowed. Choose another."
    TITLE_WHILE_MUTED = Status.PERMISSION_DENIED, "You cannot give a Lounge a title while you are muted."
    QUEUES_CHANGED = _NOT_NOW, "Another operator has changed the queues. Read them again."
