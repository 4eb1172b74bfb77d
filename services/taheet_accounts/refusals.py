"""The values of `taheet.accounts.v1.Reason`."""

from taheet_platform import refusals
from taheet_platform.refusals import Status


class Reason(refusals.Reason):
    NAME_EMPTY = Status.INVALID_ARGUMENT, "The name needs at least one visible character."
    NAME_TOO_LONG = Status.INVALID_ARGUMENT, "The name is too long."
    NAME_FORBIDDEN_CHARACTER = Status.INVALID_ARGUMENT, "The name has a control or invisible character."
    USERNAME_INVALID = (
        Status.INVALID_ARGUMENT,
        "A username is 3 to 32 letters, digits, dots, hyphens or underscores.",
    )
    USERNAME_TAKEN = Status.ALREADY_EXISTS, "Another player has that username."
    PASSWORD_TOO_SHORT = Status.INVALID_ARGUMENT, "The password is too short."
    PASSWORD_TOO_LONG = Status.INVALID_ARGUMENT, "The password is too long."
    ALREADY_REGISTERED = Status.FAILED_PRECONDITION, "This account has a username already."
    NOT_REGISTERED = Status.FAILED_PRECONDITION, "This account has no username and password."
    WRONG_CREDENTIALS = Status.PERMISSION_DENIED, "The username or the password is wrong."
    TOO_MANY_ATTEMPTS = Status.RESOURCE_EXHAUSTED, "Too many wrong passwords. Try again later."
    SESSION_ENDED = Status.UNAUTHENTICATED, "This sign-in has ended. Sign in again."
    PLAYER_BANNED = Status.PERMISSION_DENIED, "This account is banned."
    PLAYER_NOT_FOUND = Status.NOT_FOUND, "There is no such player."
    USERNAME_AMBIGUOUS = (
        Status.INVALID_ARGUMENT,
        "Several accounts have spellings of that username. Type it exactly as it was registered.",
    )
    MAIL_NOT_OFFERED = Status.FAILED_PRECONDITION, "This installation sends no mail."
    EMAIL_INVALID = Status.INVALID_ARGUMENT, "That is not an e-mail address."
    EMAIL_TAKEN = Status.ALREADY_EXISTS, "Another account has that address."
    TOO_MANY_MAILS = Status.RESOURCE_EXHAUSTED, "Too much mail was asked for. Look in the inbox, or wait."
    MAIL_LINK_INVALID = Status.FAILED_PRECONDITION, "The link is used or too old. Ask for another."
    RECOVERY_CODE_INVALID = Status.PERMISSION_DENIED, "The recovery code is wrong, used or replaced."
    PROVIDER_UNKNOWN = Status.NOT_FOUND, "There is no such provider here."
    PROVIDER_UNAVAILABLE = Status.UNAVAILABLE, "The provider does not answer. Try again."
    PROVIDER_REFUSED = Status.PERMISSION_DENIED, "The provider did not confirm the sign-in. Start again."
    PROVIDER_CANCELLED = Status.FAILED_PRECONDITION, "The sign-in was cancelled at the provider."
    PROVIDER_VISIT_INVALID = (
        Status.FAILED_PRECONDITION,
        "This sign-in is over, too old or was begun elsewhere. Start again.",
    )
    IDENTITY_TAKEN = Status.ALREADY_EXISTS, "That account is linked to another player."
    PROVIDER_ALREADY_LINKED = Status.FAILED_PRECONDITION, "Another account at that provider is linked."
    LAST_WAY_IN = Status.FAILED_PRECONDITION, "Add a password or another provider first."
    NAME_NOT_ALLOWED = Status.INVALID_ARGUMENT, "That name is not allowed here. Choose another."
    NAME_RESERVED = Status.INVALID_ARGUMENT, "That name would pass for staff or a bot. Choose another."
    TOO_MANY_REPORTS = Status.RESOURCE_EXHAUSTED, "You have sent many reports. Try again later."
    NOTHING_TO_REPORT = Status.NOT_FOUND, "There is no such room or Lounge, or that player was not in it."
    TOO_MANY_BLOCKS = Status.FAILED_PRECONDITION, "Your list of blocked and muted players is full."
    NOT_YOURSELF = Status.INVALID_ARGUMENT, "You cannot report, block or mute yourself."
    PLAYER_CODE_INVALID = Status.INVALID_ARGUMENT, "A player code is ten letters and digits."
    TOO_MANY_EXPORTS = Status.RESOURCE_EXHAUSTED, "Too many exports. Try again later."
    SANCTION_NOT_FOUND = Status.NOT_FOUND, "The player has no such sanction."
    OPERATOR_NOT_FOUND = Status.NOT_FOUND, "There is no such operator."
    OPERATOR_NAME_TAKEN = Status.ALREADY_EXISTS, "Another operator has that name, or had it."
    NOT_AN_OPERATOR = Status.PERMISSION_DENIED, "That account belongs to no operator here."
    OWN_ROLE = Status.FAILED_PRECONDITION, "Only another administrator can remove you or lower your role."
    LIST_FULL = Status.FAILED_PRECONDITION, "There are too many already. Remove one first."
