"""Carrying out the commands of players, hosts and operators on tournaments."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import NamedTuple

import sqlalchemy as sa

from taheet_matchmaking.batches import batched
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.codes import new_code
from taheet_matchmaking.seating.commands import LONGEST_GAP_SECONDS
from taheet_matchmaking.seating.entrants import read_entrants
from taheet_matchmaking.seating.renames import NewNames
from taheet_matchmaking.seating.restrictions import Restrictions
from taheet_matchmaking.seating.room import Player
from taheet_matchmaking.seating.seating import Seating
from taheet_matchmaking.settings import MatchmakingSettings
from taheet_matchmaking.storage.schema import TOURNAMENTS
from taheet_matchmaking.storage.transaction import Transaction
from taheet_matchmaking.storage.watchers import Watchers
from taheet_matchmaking.tournaments import entering, life
from taheet_matchmaking.tournaments.director import Director
from taheet_matchmaking.tournaments.draft import Draft
from taheet_matchmaking.tournaments.peers import Pools
from taheet_matchmaking.tournaments.reader import TournamentReader
from taheet_matchmaking.tournaments.rows import TournamentRows
from taheet_matchmaking.tournaments.tournament import (
    SHOWN,
    Cancellation,
    Entry,
    EntryState,
    State,
    Terms,
    Tournament,
)
from taheet_platform.refusals import Common, Refusal, invalid
from taheet_platform.service import Service
from taheet_platform.statements import among_keys

MOST_HOSTED = 3
DAY_MS = 24 * 3_600_000
HOSTED_DAYS_AHEAD = 30
SCHEDULED_DAYS_AHEAD = 366

_SLOTS = sa.select(TOURNAMENTS.c.host_slot).where(among_keys(TOURNAMENTS.c.host_slot))


class Seen(NamedTuple):
    """A tournament after a command, with the entry of the player whom that was about."""

    tournament: Tournament
    entry: Entry | None = None


class _Command(NamedTuple):
    tournament_id: str
    player_id: str
    #: It is given the player's new name, if they have one. It may be run more than once.
    apply: Callable[[Draft, NewNames], object]


class Tournaments:
    def __init__(
        self, service: Service[MatchmakingSettings], seating: Seating, director: Director, pools: Pools
    ) -> None:
        self.store = seating.store
        self.reader = TournamentReader(self.store)
        self.watchers = Watchers(
            service, self.store, "tournament", TournamentRows, at_rest=lambda it: it.state is State.SCHEDULED
        )
        self._service = service
        self._seating = seating
        self._director = director
        self._restrictions = service.part(Restrictions)
        self._submit = batched(service, "commit entries", self._commit, longest=LONGEST_GAP_SECONDS)
        self._hold_fee = batched(service, "hold fees", pools.hold)
        self.read = batched(service, "read tournaments", self._read_each)

    async def find(self, player: Player, tournament_id: str) -> Tournament:
        """For a player whom its host has blocked it is not there, unless they have entered it already."""
        tournament = await self.read(tournament_id)
        if tournament.load_test != player.load_test:
            raise Refusal(Reason.TOURNAMENT_NOT_FOUND)
        pair = (tournament.host_id, player.player_id)
        if tournament.host_id not in ("", player.player_id) and pair in await self._restrictions.blocks_among(
            pair
        ):
            entry = (await self.reader.own_entries(player.player_id, [tournament_id])).get(tournament_id)
            if entry is None or entry.state not in SHOWN:
                raise Refusal(Reason.TOURNAMENT_NOT_FOUND)
        return tournament

    async def schedule(
        self, tournament_id: str, terms: Terms, starts_at_ms: int, action_id: str, *, load_test: bool
    ) -> Tournament:
        async def work(transaction: Transaction) -> Tournament:
            rows = transaction.part(TournamentRows)
            await rows.lock([tournament_id])
            if known := rows.get(tournament_id):
                if known.host_id or known.terms != terms:
                    raise Refusal(Reason.ID_IN_USE)
                return known
            tournament = _announced(tournament_id, terms, starts_at_ms, rows.now_ms, SCHEDULED_DAYS_AHEAD)
            return rows.add(replace(tournament, action_id=action_id, load_test=load_test)).tournament

        return await self.store.transact(work)

    async def host(self, host: Player, tournament_id: str, terms: Terms, starts_at_ms: int) -> Seen:
        objection = await self._restrictions.objection_to(terms.title, host.player_id, "settings.title")
        slots = [f"{host.player_id}:{number}" for number in range(MOST_HOSTED)]

        # A code or a slot that is taken meanwhile breaks a unique index, and the transaction is run again.
        async def work(transaction: Transaction) -> Seen:
            rows = transaction.part(TournamentRows)
            await rows.lock([tournament_id])
            if draft := rows.drafts.get(tournament_id):
                if draft.tournament.host_id != host.player_id:
                    raise Refusal(Reason.ID_IN_USE)
                await rows.read_players(draft, [host.player_id])
                return Seen(draft.tournament, draft.entries.get(host.player_id))
            tournament = _announced(tournament_id, terms, starts_at_ms, rows.now_ms, HOSTED_DAYS_AHEAD)
            taken = set(await transaction.connection.scalars(_SLOTS, {"keys": slots}))
            if not (free := [number for number, slot in enumerate(slots) if slot not in taken]):
                raise Refusal(Reason.TOO_MANY_TOURNAMENTS, most=MOST_HOSTED)
            if objection:
                raise objection
            await read_entrants(transaction, [host.player_id])
            named = transaction.part(NewNames).current(host)
            tournament.host_id, tournament.host_name, tournament.host_slot = (
                named.player_id,
                named.name,
                free[0],
            )
            tournament.code, tournament.load_test = new_code(self._service.random), host.load_test
            return Seen(tournament, entering.enter(rows.add(tournament), named, tournament_id, ""))

        return await self.store.transact(work)

    async def enter(self, player: Player, tournament_id: str, request_id: str) -> Seen:
        await self.find(player, tournament_id)
        player_id, fee_id = player.player_id, self._service.new_id()
        seen = await self._run(
            tournament_id,
            player_id,
            lambda draft, names: entering.enter(draft, names.current(player), request_id, fee_id),
        )
        if seen.entry and seen.entry.state is EntryState.PAYING:
            seen = await self._pay(seen.tournament, seen.entry)
        if (
            seen.entry
            and seen.entry.state is EntryState.ENTERED
            and seen.tournament.state is not State.SCHEDULED
        ):
            # What kept them from checking in may be a match that is over.
            with suppress(Refusal):
                seen = await self.check_in(player_id, tournament_id)
        return seen

    async def check_in(self, player_id: str, tournament_id: str) -> Seen:
        def apply(draft: Draft, _: NewNames) -> None:
            entering.check_in(draft, player_id)

        self._seating.presence.saw(player_id)
        return await self._seating.once_free(player_id, lambda: self._run(tournament_id, player_id, apply))

    async def withdraw(self, player: Player, tournament_id: str) -> Seen:
        await self.find(player, tournament_id)
        return await self._run(
            tournament_id, player.player_id, lambda draft, _: entering.withdraw(draft, player.player_id)
        )

    async def remove(self, host_id: str, tournament_id: str, player_id: str) -> Tournament:
        def apply(draft: Draft, _: NewNames) -> None:
            _require_host(draft.tournament, host_id)
            if not draft.tournament.upcoming:
                raise Refusal(Reason.TOURNAMENT_CLOSED)
            if player_id == host_id:
                raise invalid("player_id", "is the host, who can withdraw")
            entering.remove(draft, player_id)

        return (await self._run(tournament_id, player_id, apply)).tournament

    async def start(self, tournament_id: str, *, host_id: str = "", action_id: str = "") -> Seen:
        """By its host, or by an operator."""

        def apply(draft: Draft) -> None:
            tournament = draft.tournament
            if tournament.state is State.CANCELLED:
                raise Refusal(Reason.TOURNAMENT_CLOSED)
            if not tournament.upcoming:
                return
            if not entering.check_in_is_open(draft):
                raise Refusal(Reason.CHECK_IN_NOT_OPEN, opens_at_ms=tournament.check_in_at_ms)
            self._seating.live.require_no_maintenance()
            if tournament.active < tournament.terms.min_entrants:
                raise Refusal(Reason.TOO_FEW_ENTRANTS, needed=tournament.terms.min_entrants)
            life.start(draft)

        return await self._change_whole(tournament_id, host_id, action_id, apply)

    async def cancel(self, tournament_id: str, *, host_id: str = "", action_id: str = "") -> Seen:
        def apply(draft: Draft) -> None:
            tournament = draft.tournament
            if tournament.state is State.CANCELLED:
                return
            # A host who is losing must not be able to call it off.
            if tournament.over or (host_id and not tournament.upcoming):
                raise Refusal(Reason.TOURNAMENT_CLOSED)
            life.cancel(draft, Cancellation.BY_HOST if host_id else Cancellation.BY_STAFF)

        return await self._change_whole(tournament_id, host_id, action_id, apply)

    async def _pay(self, tournament: Tournament, paying: Entry) -> Seen:
        refusal = await self._hold_fee((tournament, paying))

        def apply(draft: Draft, _: NewNames) -> None:
            entry = draft.entries[paying.player_id]
            if entry.fee_id != paying.fee_id:
                # It was given up meanwhile, and its fee is being refunded. A repeat begins again.
                raise Refusal(Common.UNAVAILABLE)
            if entry.state is EntryState.PAYING:
                (entering.turn_away if refusal else entering.admit)(draft, entry)

        seen = await self._run(tournament.tournament_id, paying.player_id, apply)
        if refusal and not (seen.entry and seen.entry.state in SHOWN):
            raise Refusal(refusal, needed=tournament.terms.fee)
        return seen

    async def _run(
        self, tournament_id: str, player_id: str, apply: Callable[[Draft, NewNames], object]
    ) -> Seen:
        return await self._submit(_Command(tournament_id, player_id, apply))

    async def _commit(self, commands: list[_Command]) -> Sequence[Seen | Exception]:
        """Many players' commands share a transaction, and so their tournament's lock."""
        players = defaultdict(list)
        for command in commands:
            players[command.tournament_id].append(command.player_id)

        async def work(transaction: Transaction) -> list[Seen | Exception]:
            rows = transaction.part(TournamentRows)
            await rows.lock(players)
            await read_entrants(transaction, {command.player_id for command in commands})
            for tournament_id, draft in rows.drafts.items():
                await rows.read_players(draft, players[tournament_id])
            return [_outcome(command, rows) for command in commands]

        return await self.store.transact(work)

    async def _change_whole(
        self, tournament_id: str, host_id: str, action_id: str, apply: Callable[[Draft], None]
    ) -> Seen:
        async def work(transaction: Transaction) -> Seen:
            rows = transaction.part(TournamentRows)
            await rows.lock([tournament_id])
            draft = _draft(rows, tournament_id)
            tournament, before = draft.tournament, draft.tournament.state
            if host_id:
                _require_host(tournament, host_id)
            await rows.read_entries(draft)
            apply(draft)
            if tournament.state is not before:
                tournament.action_id = action_id or tournament.action_id
            return Seen(tournament, draft.entries.get(host_id))

        seen = await self.store.transact(work)
        self._director.wake(tournament_id)
        return seen

    async def _read_each(self, tournament_ids: list[str]) -> list[Tournament | Refusal]:
        found = await self.watchers.read(set(tournament_ids))
        return [found.get(each) or Refusal(Reason.TOURNAMENT_NOT_FOUND) for each in tournament_ids]


def _announced(tournament_id: str, terms: Terms, starts_at_ms: int, now_ms: int, days: int) -> Tournament:
    if starts_at_ms and not 0 < starts_at_ms - now_ms <= days * DAY_MS:
        raise invalid("starts_at_ms", f"must be within the next {days} days")
    return life.announced(tournament_id, terms, starts_at_ms, now_ms)


def _draft(rows: TournamentRows, tournament_id: str) -> Draft:
    if tournament_id not in rows.drafts:
        raise Refusal(Reason.TOURNAMENT_NOT_FOUND)
    return rows.drafts[tournament_id]


def _require_host(tournament: Tournament, player_id: str) -> None:
    if tournament.host_id != player_id:
        raise Refusal(Reason.HOST_ONLY)


def _outcome(command: _Command, rows: TournamentRows) -> Seen | Refusal:
    try:
        draft = _draft(rows, command.tournament_id)
        command.apply(draft, rows.transaction.part(NewNames))
    except Refusal as refusal:
        return refusal
    return Seen(draft.tournament, copy(draft.entries.get(command.player_id)))
