"""A Lounge's rules: a Lounge and a command give a new Lounge, or a refusal.

    OPEN → STARTING → PLAYING → FINISHED → CLOSED
     ↑ ↑______│                    │        (from OPEN too, when the last person leaves)
     └────────────── rematch ──────┘

A command that has already taken effect changes nothing, so every call is safe to repeat. A Lounge is stored
by its fields' names. An older replica drops the fields that it does not know, so each new field needs a
default with which the rules still hold.
"""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from taheet_match.kinds import RoomKind
from taheet_matchmaking.lounges.members import Member, with_numbers, without
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.places import Place, PlaceTaken
from taheet_matchmaking.seating.room import BotLevel, Funds, Player, Room, RoomState, RoomStatus, Speed
from taheet_platform.refusals import Refusal, invalid

# A host who removes more players than this lets the earliest of them back.
REMOVED_KEPT = 100


class LoungeState(StrEnum):
    OPEN = "open"
    STARTING = "starting"
    PLAYING = "playing"
    FINISHED = "finished"
    CLOSED = "closed"


@dataclass(frozen=True, slots=True)
class Terms:
    """What the host decides."""

    # A title that is empty, or is the host's name, follows the host's name.
    name: str
    seats: int = 4
    stages: int = 1
    speed: Speed = Speed.NORMAL
    stake: int = 0
    listed: bool = False
    spectators_allowed: bool = False

    @property
    def wager(self) -> tuple[int, int]:
        """What a member consents to. More stages put more coins at risk, so they are part of it."""
        return (self.stake, self.stages)


class FundsNeeded(Exception):
    """The command commits its player to a stake. Ask economy, and give it again with the answer."""


@dataclass(frozen=True, slots=True)
class Lounge:
    lounge_id: str
    code: str
    terms: Terms
    founder_id: str
    host_id: str
    members: tuple[Member, ...]
    created_at_ms: int
    load_test: bool = False
    state: LoungeState = LoungeState.OPEN
    room_id: str | None = None
    invited: tuple[Member, ...] = ()
    seats_kept_until_ms: int = 0
    removed: tuple[str, ...] = ()
    version: int = 1
    last_room_id: str | None = None
    # The host was alone and stopped watching; and since when someone has waited for them.
    host_away: bool = False
    awaited_since_ms: int = 0
    # Who typed the title. Release 0.1.0 does not say.
    title_by: str = ""

    @classmethod
    def create(
        cls, lounge_id: str, code: str, host: Player, terms: Terms, funds: Funds | None, now_ms: int
    ) -> "Lounge":
        _check_stake(host.registered, terms, funds, consenting=True)
        member = Member(host.player_id, host.name, host.registered, consents=True, number=1)
        lounge = cls(
            lounge_id, code, terms, host.player_id, host.player_id, (member,), now_ms, host.load_test
        )
        return lounge._titled(terms.name)

    @property
    def people(self) -> list[str]:
        return [member.member_id for member in self.members if member.bot is None]

    @property
    def occupants(self) -> list[str]:
        """The players who can be nowhere else."""
        return [] if self.state in (LoungeState.FINISHED, LoungeState.CLOSED) else self.people

    @property
    def known(self) -> list[str]:
        """The players who are in it, or are invited to its rematch."""
        return self.people + [member.member_id for member in self.invited]

    @property
    def on_list(self) -> bool:
        watchable = self.state is LoungeState.PLAYING and self.terms.spectators_allowed
        return self.terms.listed and (watchable or (self.state is LoungeState.OPEN and not self.host_away))

    @property
    def has_typed_title(self) -> bool:
        return self.terms.name != self._host_name

    @property
    def author_id(self) -> str:
        """Who answers for the title."""
        return self.title_by or self.host_id

    def member(self, member_id: str) -> Member | None:
        return next((each for each in (*self.members, *self.invited) if each.member_id == member_id), None)

    def invites(self, player_id: str) -> bool:
        return any(member.member_id == player_id for member in self.invited)

    def require_known(self, player_id: str, otherwise: Reason = Reason.NOT_IN_LOUNGE) -> None:
        if player_id not in self.known:
            raise Refusal(Reason.REMOVED_BY_HOST if player_id in self.removed else otherwise)

    def require_visible(self, player: Player, code: str = "") -> None:
        """`code` is the one that the player gave, which this Lounge has or had."""
        if player.player_id in self.known:
            return
        if player.player_id in self.removed:
            raise Refusal(Reason.REMOVED_BY_HOST)
        if (
            self.load_test != player.load_test
            or self.state is LoungeState.CLOSED
            or not (code or self.terms.listed)
        ):
            raise Refusal(Reason.LOUNGE_NOT_FOUND)
        if code and code != self.code:
            raise Refusal(
                Reason.LOUNGE_NOT_FOUND, "This code was changed. Ask for the new one.", code_changed="true"
            )

    def join(self, player: Player, accepted: tuple[int, int], funds: Funds | None, now_ms: int) -> "Lounge":
        player_id = player.player_id
        if player_id in self.occupants:
            return self
        if player_id in self.removed:
            raise Refusal(Reason.REMOVED_BY_HOST)
        self._require_open()
        self._require_seat(player_id, now_ms)
        if any(member.member_id == player_id for member in self.members):
            raise Refusal(Reason.ID_IN_USE)
        consents = accepted == self.terms.wager
        _check_stake(player.registered, self.terms, funds, consenting=consents)
        invitee = self.member(player_id)
        number = invitee.number if invitee and invitee.name == player.name else 0
        member = Member(player_id, player.name, player.registered, consents=consents, number=number)
        awaited = replace(self, awaited_since_ms=now_ms) if self.host_away and len(self.people) == 1 else self
        return awaited.with_members((*self.members, member), without(self.invited, player_id))

    def update(self, host: Player, terms: Terms, funds: Funds | None) -> "Lounge":
        self._require_host(host.player_id)
        self._require_open()
        if terms.seats < len(self.members):
            raise Refusal(Reason.SEATS_TAKEN)
        changed = replace(self, terms=terms)
        if terms.name != self.terms.name:
            changed = changed._titled(terms.name)
        if terms.wager == self.terms.wager:
            return changed
        if terms.stake and len(self.people) < len(self.members):
            raise Refusal(Reason.NO_BOTS_WITH_STAKE)
        unasked = changed._with_each(lambda member: replace(member, consents=False, obstacle=None))
        return unasked.accept(host, terms.wager, funds)

    def accept(self, player: Player, wager: tuple[int, int], funds: Funds | None) -> "Lounge":
        member = self.member(player.player_id)
        if member is None or player.player_id not in self.people:
            raise Refusal(Reason.NOT_IN_LOUNGE)
        if wager != self.terms.wager:
            raise Refusal(Reason.STAKE_CHANGED, stake=self.terms.stake, stages=self.terms.stages)
        consenting = replace(member, registered=player.registered, consents=True, obstacle=None)
        if consenting == member:
            return self
        self._require_open()
        _check_stake(player.registered, self.terms, funds, consenting=True)
        return self._with_member(consenting)

    def add_bot(self, host_id: str, bot_id: str, level: BotLevel, now_ms: int) -> "Lounge":
        self._require_host(host_id)
        if bot_id in self.known:
            raise Refusal(Reason.ID_IN_USE)
        if self.member(bot_id):
            return self
        self._require_open()
        if self.terms.stake:
            raise Refusal(Reason.NO_BOTS_WITH_STAKE)
        self._require_seat(bot_id, now_ms)
        return self.with_members((*self.members, Member(bot_id, bot=level)), self.invited)

    def remove(self, host_id: str, member_id: str, new_code: str) -> "Lounge":
        self._require_host(host_id)
        if member_id == host_id:
            raise invalid("member_id", "is the host, who leaves with LeaveLounge")
        if (member := self.member(member_id)) is None:
            return self
        self._require_open()
        left = self.with_members(without(self.members, member_id), without(self.invited, member_id))
        if member.bot:
            return left
        # With the old code they could come back as a new guest. Anyone can join a listed Lounge anyway.
        code = self.code if self.terms.listed else new_code
        return replace(left, code=code, removed=(*self.removed, member_id)[-REMOVED_KEPT:])

    def leave(self, player_id: str) -> "Lounge":
        if player_id not in self.people:
            return replace(self, invited=without(self.invited, player_id))
        self._require_no_match()
        members = without(self.members, player_id)
        if heir := next((member for member in members if not member.bot), None):
            return self.with_members(
                members, self.invited, heir.member_id if player_id == self.host_id else ""
            )
        if not (self.invited and self.last_room_id):
            return self.close()
        # The offer is withdrawn, and the others can still make their own.
        withdrawn = replace(self, state=LoungeState.FINISHED, room_id=self.last_room_id)
        return withdrawn.with_members(self.invited + members, (), self.invited[0].member_id)

    def close(self) -> "Lounge":
        """Nothing is kept that names a player, as their account may be deleted."""
        terms = replace(self.terms, name="")
        closed = replace(self, state=LoungeState.CLOSED, terms=terms, host_id="", host_away=False)
        return replace(closed, members=(), invited=(), title_by="")

    def rename(self, player_id: str, name: str) -> "Lounge":
        member = self.member(player_id)
        if member is None or member.bot or member.name == name:
            return self
        return self._with_member(replace(member, name=name, number=0))

    def take_down_title(self, player_id: str) -> "Lounge":
        """If it is theirs, or may be."""
        authors = (self.title_by,) if self.title_by else (self.founder_id, self.host_id)
        return self._titled("") if player_id in authors else self

    def evict(self, player_id: str) -> "Lounge":
        """A banned or deleted player's name and title go at once, and they when no match needs their seat."""
        lounge = self.take_down_title(player_id).rename(player_id, "")
        member = lounge.member(player_id)
        if member and player_id in self.people and self.state in (LoungeState.STARTING, LoungeState.PLAYING):
            return lounge._with_member(replace(member, evicted=True))
        return lounge.leave(player_id)

    def drop_absent(
        self, seen_at_ms: Mapping[str, int], absent_before_ms: int, link_from_ms: int
    ) -> "Lounge":
        """The absent leave, but a lone host who was seen since `link_from_ms` is only marked as away."""
        if self.state is not LoungeState.OPEN:
            return self
        lounge, host_id = self, self.host_id
        absent = [each for each in self.people if seen_at_ms.get(each, 0) < absent_before_ms]
        for player_id in absent:
            lounge = lounge if player_id == host_id else lounge.leave(player_id)
        if host_id not in absent:
            return lounge
        if lounge.known == [host_id]:
            stays = seen_at_ms.get(host_id, 0) >= link_from_ms
        else:
            stays = self.host_away and self.awaited_since_ms >= absent_before_ms
        return replace(lounge, host_away=True) if stays else lounge.leave(host_id)

    def host_returns(self, player_id: str) -> "Lounge":
        return replace(self, host_away=False) if self.host_away and player_id == self.host_id else self

    def start(self, host_id: str, room_id: str, now_ms: int) -> "Lounge":
        self._require_host(host_id)
        if self.state in (LoungeState.STARTING, LoungeState.PLAYING):
            return self
        self._require_open()
        if self.invited and (wait_ms := self.seats_kept_until_ms - now_ms) > 0:
            raise Refusal(
                Reason.REMATCH_UNANSWERED, player_id=self.invited[0].member_id, retry_after_ms=wait_ms
            )
        if len(self.members) < 2:
            raise Refusal(Reason.TOO_FEW_MEMBERS)
        for member in self.members:
            if self.terms.stake and not member.consents:
                raise Refusal(Reason.STAKE_NOT_ACCEPTED, player_id=member.member_id)
        return replace(self, state=LoungeState.STARTING, room_id=room_id, host_away=False)

    def room(self, traces: tuple[str, ...] = ()) -> Room:
        assert self.room_id is not None
        members, terms = self.members, self.terms
        return Room(
            self.room_id,
            RoomKind.LOUNGE,
            tuple(m.bot or Player(m.member_id, m.shown_name, m.registered, self.load_test) for m in members),
            terms.stages,
            terms.speed,
            terms.stake,
            terms.name,
            terms.spectators_allowed,
            lounge_id=self.lounge_id,
            traces=traces,
            bot_numbers={seat: m.number for seat, m in enumerate(members) if m.bot and m.number != seat + 1},
            author_id=self.author_id,
        )

    def after(self, status: RoomStatus) -> "Lounge":
        """What its room's status makes of a Lounge that is starting or playing."""
        if status.state is RoomState.OPEN:
            return replace(self, state=LoungeState.PLAYING, invited=(), seats_kept_until_ms=0)
        if status.state is RoomState.ENDED or self.state is LoungeState.PLAYING:
            over = replace(self, state=LoungeState.FINISHED, last_room_id=self.room_id)
            lounge = replace(over, invited=(), seats_kept_until_ms=0)
        else:
            lounge = replace(self, state=LoungeState.OPEN, room_id=None)._with_each(
                lambda member: (
                    replace(member, consents=False, obstacle=refusal)
                    if (refusal := status.refusals.get(member.member_id))
                    else member
                )
            )
        for member in self.members:
            lounge = lounge.leave(member.member_id) if member.evicted else lounge
        return lounge

    def rematch(
        self,
        player: Player,
        funds: Funds | None,
        now_ms: int,
        keep_seats_ms: int,
        blocks: Container[tuple[str, str]] = (),
    ) -> "Lounge":
        """`blocks` says who has blocked whom. A host invites nobody whom they have blocked."""
        player_id = player.player_id
        self.require_known(player_id, Reason.NO_REMATCH)
        if player_id in self.occupants:
            self._require_no_match()
            return self
        if (self.host_id, player_id) in blocks:
            raise Refusal(Reason.NO_REMATCH)
        lounge = self
        if self.state is LoungeState.FINISHED:
            bots = tuple(member for member in self.members if member.bot)
            people = tuple(m for m in self.members if not m.bot and (player_id, m.member_id) not in blocks)
            lounge = replace(
                self,
                state=LoungeState.OPEN,
                room_id=None,
                last_room_id=self.room_id,
                seats_kept_until_ms=now_ms + keep_seats_ms,
            ).with_members(bots, people, player_id)
        consents = any(member.consents for member in lounge.invited if member.member_id == player_id)
        return lounge.join(player, self.terms.wager if consents else (0, 0), funds, now_ms)

    def with_members(
        self, members: tuple[Member, ...], invited: tuple[Member, ...], host_id: str = ""
    ) -> "Lounge":
        """Every change of who is here comes through this, which keeps their numbers and the title right."""
        everyone = with_numbers(members + invited)
        lounge = replace(self, members=everyone[: len(members)], invited=everyone[len(members) :])
        if host_id:
            lounge = replace(lounge, host_id=host_id, host_away=False)
        if self.terms.name == self._host_name != lounge._host_name:
            lounge = lounge._titled("")
        return lounge

    def _titled(self, title: str) -> "Lounge":
        """With a title by its host, or else with their name."""
        typed = title not in ("", self._host_name)
        terms = replace(self.terms, name=title or self._host_name)
        return replace(self, terms=terms, title_by=self.host_id if typed else "")

    @property
    def _host_name(self) -> str:
        return host.name if (host := self.member(self.host_id)) else ""

    def _with_each(self, change: Callable[[Member], Member]) -> "Lounge":
        return self.with_members(tuple(map(change, self.members)), tuple(map(change, self.invited)))

    def _with_member(self, changed: Member) -> "Lounge":
        return self._with_each(lambda member: changed if member.member_id == changed.member_id else member)

    def _require_host(self, player_id: str) -> None:
        self.require_known(player_id)
        if player_id != self.host_id:
            raise Refusal(Reason.HOST_ONLY)

    def _require_open(self) -> None:
        if self.state is not LoungeState.OPEN:
            raise Refusal(Reason.LOUNGE_NOT_OPEN)

    def _require_seat(self, member_id: str, now_ms: int) -> None:
        kept = len(self.invited) if now_ms < self.seats_kept_until_ms and not self.invites(member_id) else 0
        if len(self.members) + kept >= self.terms.seats:
            raise Refusal(Reason.LOUNGE_FULL)

    def _require_no_match(self) -> None:
        if self.state in (LoungeState.STARTING, LoungeState.PLAYING):
            raise PlaceTaken(Place(lounge_id=self.lounge_id, room_id=self.room_id))


def _check_stake(registered: bool, terms: Terms, funds: Funds | None, *, consenting: bool) -> None:
    if not terms.stake:
        return
    if not registered:
        raise Refusal(Reason.ACCOUNT_REQUIRED)
    if funds is None:
        raise FundsNeeded
    if funds.winnings_reached:
        raise Refusal(Reason.DAILY_WINNINGS_REACHED)
    if consenting and funds.available < terms.stake * terms.stages:
        raise Refusal(Reason.CANNOT_COVER_STAKE, needed=terms.stake * terms.stages)
