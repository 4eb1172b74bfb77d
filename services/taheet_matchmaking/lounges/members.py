"""The people and bots in a Lounge, and the numbers that tell them apart."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from taheet_matchmaking.seating.names import NameList, numbered
from taheet_matchmaking.seating.room import BotLevel, StakeRefusal


@dataclass(frozen=True, slots=True)
class Member:
    member_id: str
    name: str = ""
    registered: bool = False
    bot: BotLevel | None = None
    consents: bool = False
    # Why their stake could not be held at the last start.
    obstacle: StakeRefusal | None = None
    # Which name a bot goes by, or which of the people with one name this is; 0 until `with_numbers` says.
    number: int = 0
    # Banned or deleted during a match, and so to leave at its end.
    evicted: bool = False

    @property
    def shown_name(self) -> str:
        return numbered(self.name, self.number)


def with_numbers(members: Sequence[Member]) -> tuple[Member, ...]:
    """Whoever has a number keeps it. A new bot takes its seat's, if that is free."""
    names = NameList(member.shown_name for member in members if member.number and not member.bot)
    bots = {member.number for member in members if member.bot}

    def number(member: Member, seat: int) -> int:
        if not member.bot:
            return names.add(member.name)
        free = seat if seat not in bots else next(each for each in count(1) if each not in bots)
        bots.add(free)
        return free

    return tuple(
        member if member.number else replace(member, number=number(member, seat))
        for seat, member in enumerate(members, start=1)
    )


def without(members: Iterable[Member], member_id: str) -> tuple[Member, ...]:
    return tuple(member for member in members if member.member_id != member_id)
