"""Carrying out Lounge commands: find the Lounge, ask economy if a stake needs it, start the match."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from taheet_matchmaking.batches import batched
from taheet_matchmaking.lounges.codes import Address
from taheet_matchmaking.lounges.finder import LoungeFinder, visible
from taheet_matchmaking.lounges.lounge import FundsNeeded, Lounge, LoungeState, Terms
from taheet_matchmaking.lounges.rows import LoungeRows, past_lounges, titled_lounges
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.claims import Claims
from taheet_matchmaking.seating.codes import new_code
from taheet_matchmaking.seating.commands import Commands
from taheet_matchmaking.seating.organiser import RoomNews
from taheet_matchmaking.seating.places import Place, read_places
from taheet_matchmaking.seating.renames import NewNames
from taheet_matchmaking.seating.restrictions import Restrictions
from taheet_matchmaking.seating.room import Funds, Player, RoomState
from taheet_matchmaking.seating.seating import Seating
from taheet_matchmaking.storage.transaction import Transaction
from taheet_matchmaking.storage.watchers import Watchers
from taheet_platform import tracing
from taheet_platform.refusals import Common, Refusal
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings


@dataclass(frozen=True, slots=True)
class Context:
    """What a rule may need besides the Lounge."""

    player: Player
    #: None until the rule has raised `FundsNeeded`.
    funds: Funds | None
    now_ms: int


Rule = Callable[[Lounge, Context], Lounge]


class Lounges:
    """The `Organiser` of Lounge rooms."""

    def __init__(self, service: Service[ServiceSettings], seating: Seating) -> None:
        self.store = seating.store
        self.watchers = Watchers(
            service, self.store, "lounge", LoungeRows, at_rest=lambda it: it.state is LoungeState.PLAYING
        )
        self._restrictions = service.part(Restrictions)
        self.finder = LoungeFinder(service, self.store, self._restrictions)
        self._service = service
        self._seating = seating
        self._commands = Commands(service, seating, LoungeRows)
        self._funds_of = batched(service, "check players", seating.economy.funds)
        self.store.on_change(Lounge, lambda lounge: self.watchers.publish(lounge.lounge_id, lounge))

    async def create(self, host: Player, lounge_id: str, terms: Terms) -> Lounge:
        objection = await self._restrictions.objection_to(terms.name, host.player_id)

        def apply(rows: LoungeRows, context: Context) -> Lounge:
            if known := rows.get(lounge_id):
                if known.founder_id != host.player_id or host.player_id not in known.known:
                    raise Refusal(Reason.ID_IN_USE)
                return known
            self._seating.live.require_no_maintenance()
            if objection:
                raise objection
            rows.places.require_free(host.player_id)
            return rows.put(
                Lounge.create(lounge_id, self._new_code(), context.player, terms, context.funds, rows.now_ms)
            )

        return await self._run(host, lounge_id, apply, entering=True)

    async def update(self, host: Player, lounge_id: str, terms: Terms) -> Lounge:
        objection = await self._restrictions.objection_to(terms.name, host.player_id)

        def rule(lounge: Lounge, context: Context) -> Lounge:
            changed = lounge.update(context.player, terms, context.funds)
            if objection and terms.name != lounge.terms.name:
                raise objection
            return changed

        return await self.change(host, Address(lounge_id), rule)

    async def join(self, player: Player, address: Address, wager: tuple[int, int]) -> Lounge:
        found = await self.finder.find(player, address)
        return await self.change(
            player,
            Address(found.lounge_id, address.code),
            lambda lounge, call: lounge.join(call.player, wager, call.funds, call.now_ms),
            entering=True,
        )

    async def rematch(self, player: Player, lounge_id: str, keep_seats_ms: int) -> Lounge:
        found = visible((await self.watchers.read([lounge_id])).get(lounge_id), player)
        blocks = await self._restrictions.blocks_among(found.known)
        return await self.change(
            player,
            Address(lounge_id),
            lambda lounge, call: lounge.rematch(call.player, call.funds, call.now_ms, keep_seats_ms, blocks),
            entering=True,
        )

    async def show(self, player: Player, address: Address) -> Lounge:
        return await self.attend(await self.finder.find(player, address), player.player_id)

    async def attend(self, lounge: Lounge, player_id: str) -> Lounge:
        """The player is looking at the Lounge, so any seat that they have in it is kept."""
        self._vouch(lounge, player_id)
        if not (lounge.host_away and player_id == lounge.host_id):
            return lounge
        # Stored first, or a sweep would find them away again.
        await self._seating.presence.flush()
        key = lounge.lounge_id
        return await self._commands.run(key, lambda rows: rows.put(rows[key].host_returns(player_id)))

    async def change(
        self,
        player: Player,
        address: Address,
        rule: Rule,
        *,
        entering: bool = False,
        lapse: Reason | None = None,
    ) -> Lounge:
        """`entering` says that the rule may give the player a seat; `lapse` is told to any who lose one.

        `address` has the Lounge's id, and also its code if the player came by that.
        """
        lounge_id = address.lounge_id

        def apply(rows: LoungeRows, context: Context) -> Lounge:
            return rows.put(rule(visible(rows.get(lounge_id), player, address.code), context), lapse)

        changed = await self._run(player, lounge_id, apply, entering=entering)
        # Taking a seat vouches for its player.
        return changed if entering and not changed.host_away else await self.attend(changed, player.player_id)

    async def remove(self, host: Player, lounge_id: str, member_id: str) -> Lounge:
        return await self.change(
            host,
            Address(lounge_id),
            lambda lounge, _: lounge.remove(host.player_id, member_id, self._new_code()),
            lapse=Reason.REMOVED_BY_HOST,
        )

    async def leave(self, player_id: str, lounge_id: str) -> None:
        def apply(rows: LoungeRows) -> None:
            if lounge := rows.get(lounge_id):
                rows.put(lounge.leave(player_id))

        await self._commands.run(lounge_id, apply)

    async def start(self, host: Player, lounge_id: str) -> Lounge:
        traces = tracing.current()

        def claim(rows: LoungeRows) -> Lounge:
            before = visible(rows.get(lounge_id), host)
            lounge = before.start(host.player_id, self._service.new_id(), rows.now_ms)
            if before.state is LoungeState.OPEN:
                self._seating.live.require_no_maintenance()
                rows.transaction.part(Claims).add(lounge.room(traces))
            return rows.put(lounge)

        lounge = await self._commands.run(lounge_id, claim)
        if lounge.state is not LoungeState.STARTING:
            return lounge
        status = await self._seating.opener.open_one(lounge.room())
        for player_id, refusal in status.refusals.items():
            raise Refusal(Reason.MEMBER_CANNOT_PLAY, player_id=player_id, refusal=refusal.name)
        if status.state is RoomState.BARRED:
            raise Refusal(Common.UNAVAILABLE)
        return replace(lounge.after(status), version=lounge.version + 1)

    async def played_in(self, player_ids: Collection[str]) -> dict[str, list[Lounge]]:
        """For each player, the Lounges of past matches that still know them, the latest first."""
        pairs = await past_lounges(self.store, player_ids)
        lounges, found = await self.watchers.read({lounge_id for _, lounge_id in pairs}), defaultdict(list)
        for player_id, lounge_id in pairs:
            if (lounge := lounges.get(lounge_id)) and player_id in lounge.known:
                found[player_id].append(lounge)
        return found

    async def apply_news(self, transaction: Transaction, news: Sequence[RoomNews]) -> None:
        statuses = {room.lounge_id: status for room, status, _ in news if room.lounge_id}
        rows = transaction.part(LoungeRows)
        await rows.lock(statuses)
        for lounge_id, status in statuses.items():
            rows.put(rows[lounge_id].after(status))

    async def give_way(self, player_id: str, place: Place) -> bool:
        """A host who is away from their Lounge gives it up by going elsewhere."""

        def apply(rows: LoungeRows) -> bool:
            lounge = rows.get(lounge_id)
            if lounge and lounge.host_away and lounge.host_id == player_id:
                lounge = rows.put(lounge.leave(player_id))
            return lounge is None or player_id not in lounge.occupants

        lounge_id = place.lounge_id or ""
        return bool(lounge_id) and await self._commands.run(lounge_id, apply)

    async def rename(self, places: Mapping[str, Place | None]) -> None:
        def rename(lounge: Lounge, player_id: str, names: NewNames) -> Lounge:
            name = names.get(player_id)
            return lounge if name is None else lounge.rename(player_id, name)

        await self._change_everywhere(places, rename)

    async def evict(self, places: Mapping[str, Place | None]) -> None:
        await self._change_everywhere(places, lambda lounge, player_id, _: lounge.evict(player_id))

    async def take_down_titles(self, player_ids: Collection[str]) -> None:
        """Of those players whom staff have muted."""
        if muted := await self._restrictions.silenced(player_ids):
            places = await read_places(self.store, muted)
            await self._change_everywhere(
                {player_id: places.get(player_id) for player_id in muted},
                lambda lounge, player_id, _: lounge.take_down_title(player_id),
            )

    async def naming(self, places: Mapping[str, Place | None]) -> list[tuple[str, str]]:
        """Pairs of a player and a Lounge that may hold their name or their title."""
        pairs = [
            (player_id, place.lounge_id) for player_id, place in places.items() if place and place.lounge_id
        ]
        return pairs + await past_lounges(self.store, places) + await titled_lounges(self.store, places)

    async def _change_everywhere(
        self, places: Mapping[str, Place | None], change: Callable[[Lounge, str, NewNames], Lounge]
    ) -> None:
        pairs = await self.naming(places)

        async def work(transaction: Transaction) -> None:
            rows, names = transaction.part(LoungeRows), transaction.part(NewNames)
            await rows.lock({lounge_id for _, lounge_id in pairs})
            await names.read(places)
            for player_id, lounge_id in pairs:
                if lounge := rows.get(lounge_id):
                    rows.put(change(lounge, player_id, names))

        if pairs:
            await self.store.transact(work)

    async def _run(
        self,
        player: Player,
        lounge_id: str,
        apply: Callable[[LoungeRows, Context], Lounge],
        *,
        entering: bool,
    ) -> Lounge:
        async def attempt(funds: Funds | None) -> Lounge:
            def command(rows: LoungeRows) -> Lounge:
                return apply(
                    rows, Context(rows.transaction.part(NewNames).current(player), funds, rows.now_ms)
                )

            return await self._commands.run(lounge_id, command, player.player_id if entering else "")

        try:
            return await attempt(None)
        except FundsNeeded:
            return await attempt(await self._funds_of(player.player_id))

    def _vouch(self, lounge: Lounge, player_id: str) -> None:
        if lounge.state is not LoungeState.PLAYING and player_id in lounge.occupants:
            self._seating.presence.saw(player_id)

    def _new_code(self) -> str:
        # A code that is taken breaks the unique index, and the transaction is run again with another.
        return new_code(self._service.random)
