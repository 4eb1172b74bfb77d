"""Finding Lounges for a player. One whose host has blocked them is, for them, not there."""

from collections.abc import Sequence

from taheet_matchmaking.batches import batched
from taheet_matchmaking.lounges.codes import Address
from taheet_matchmaking.lounges.lounge import Lounge, LoungeState
from taheet_matchmaking.lounges.rows import listed_lounges, lounges_at
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.restrictions import Restrictions
from taheet_matchmaking.seating.room import Player
from taheet_matchmaking.storage.store import Store
from taheet_matchmaking.storage.walk import Position
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings


class LoungeFinder:
    def __init__(self, service: Service[ServiceSettings], store: Store, restrictions: Restrictions) -> None:
        self._store = store
        self._restrictions = restrictions
        self._find = batched(service, "find lounges", self._find_each)

    async def find(self, player: Player, address: Address) -> Lounge:
        """The Lounge, if the player may see it."""
        return await self._find((player, address))

    async def listed(
        self, player: Player, state: LoungeState | None, before: Position | None, size: int
    ) -> tuple[list[Lounge], Position | None]:
        """A page of the public list, and where the next begins if there is one."""
        found = await listed_lounges(self._store, state, before, size + 1, load_test=player.load_test)
        page, player_id = found[:size], player.player_id
        blocks = await self._restrictions.blocks_among({player_id, *(lounge.host_id for lounge in page)})
        return (
            [it for it in page if player_id in it.people or (it.host_id, player_id) not in blocks],
            (page[-1].created_at_ms, page[-1].lounge_id) if found[size:] else None,
        )

    async def _find_each(self, asked: list[tuple[Player, Address]]) -> Sequence[Lounge | Refusal]:
        lounges = await lounges_at(self._store, {address for _, address in asked})
        outsiders = {
            (lounge.host_id, player.player_id)
            for player, address in asked
            if (lounge := lounges.get(address)) and player.player_id not in lounge.people
        }
        blocked = await self._restrictions.blocks(outsiders)

        def seen_by(player: Player, address: Address) -> Lounge | Refusal:
            try:
                lounge = visible(lounges.get(address), player, address.code)
            except Refusal as refusal:
                return refusal
            hidden = (lounge.host_id, player.player_id) in blocked and player.player_id not in lounge.people
            return Refusal(Reason.LOUNGE_NOT_FOUND) if hidden else lounge

        return [seen_by(*each) for each in asked]


def visible(lounge: Lounge | None, player: Player, code: str = "") -> Lounge:
    if lounge is None:
        raise Refusal(Reason.LOUNGE_NOT_FOUND)
    lounge.require_visible(player, code)
    return lounge
