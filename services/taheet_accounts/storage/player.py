"""A player's account, and the changes that it can go through."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from taheet_accounts.refusals import Reason
from taheet_accounts.storage.hashes import digest
from taheet_platform.refusals import Refusal


class Bearer(NamedTuple):
    """What the caller's access token says. One from release 0.1.0 names no session."""

    player_id: str
    generation: int
    session_id: str


class PasswordHashes(NamedTuple):
    #: Of the password as it was typed, which is all that release 0.1.0 can check.
    typed: str
    #: Of its clean form, where that differs.
    clean: str | None


def mark_of(password_hash: str | None) -> str:
    """Changes whenever a password is set, even to what it was."""
    return digest(password_hash)[:16]


@dataclass(frozen=True, slots=True)
class Player:
    player_id: str
    display_name: str
    created_at_ms: int
    load_test: bool = False
    username: str | None = None
    username_key: str | None = None
    password_hash: str | None = field(default=None, repr=False)
    banned: bool = False
    deleted: bool = False
    # Access tokens carry it, and those with a lower one are revoked.
    generation: int = 0
    revoked_at_ms: int | None = None
    spelling_key: str | None = None
    clean_password_hash: str | None = field(default=None, repr=False)
    email: str | None = field(default=None, repr=False)
    email_key: str | None = field(default=None, repr=False)
    pending_email: str | None = field(default=None, repr=False)
    language: str | None = None
    # The player has an identity at a provider.
    linked: bool = False
    # Deleted, and nothing of theirs is left.
    erased: bool = False
    indexed_name: str = ""
    indexed_key: str = ""
    erasure_action_id: str | None = None

    @property
    def registered(self) -> bool:
        return self.username is not None or self.linked

    @property
    def password_mark(self) -> str:
        return mark_of(self.password_hash)

    def check_not_deleted(self) -> None:
        if self.deleted:
            raise Refusal(Reason.PLAYER_NOT_FOUND)

    def check_has_password(self) -> None:
        if self.password_hash is None:
            raise Refusal(Reason.NOT_REGISTERED)

    def with_password(self, hashes: PasswordHashes) -> "Player":
        """A pending address goes too: whoever knew the old password may have asked for it."""
        return replace(self, password_hash=hashes.typed, clean_password_hash=hashes.clean, pending_email=None)

    def with_email(self, email: str | None) -> "Player":
        return replace(self, email=email, email_key=email and email.lower(), pending_email=None)

    def revoked(self, now_ms: int) -> "Player":
        return replace(self, generation=self.generation + 1, revoked_at_ms=now_ms)

    def tombstone(self, action_id: str | None) -> "Player":
        """All that stays of a deleted account. It names what is kept, so a new field is erased by default."""
        return Player(
            self.player_id,
            "",
            self.created_at_ms,
            self.load_test,
            banned=self.banned,
            deleted=True,
            generation=self.generation,
            revoked_at_ms=self.revoked_at_ms,
            erased=True,
            erasure_action_id=action_id,
        )
