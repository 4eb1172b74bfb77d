"""The facts that matchmaking follows: a match is over, a player is gone, a player has a new name."""

from collections.abc import Iterable, Sequence

from taheet_matchmaking.lounges.lounges import Lounges
from taheet_matchmaking.seating.peers import Accounts
from taheet_matchmaking.seating.room import RoomState, RoomStatus
from taheet_matchmaking.seating.seating import Seating
from taheet_matchmaking.tournaments.organiser import TournamentOrganiser
from taheet_platform.feeds import follow_accounts, follow_results
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.accounts.v1.events_pb2 import PlayerRemoved, PlayerRenamed, PlayerRestored
from taheet_proto.game.v1.game_pb2 import MatchResult


def follow_events(
    service: Service[ServiceSettings], seating: Seating, lounges: Lounges, tournaments: TournamentOrganiser
) -> None:
    # A set-up made for release 0.1.0 does not say where accounts is. It hears of bans, but not of new names.
    accounts = Accounts(service.peer("accounts")) if service.settings.accounts_address else None

    async def free_players(results: Sequence[MatchResult]) -> None:
        # The first result removes its room's row, so a repeat finds nothing to do.
        await seating.opener.record({result.room_id: RoomStatus(RoomState.ENDED) for result in results})

    async def remove(removals: Sequence[PlayerRemoved]) -> None:
        if deleted := {each.player_id: each.removed_at_ms for each in removals if each.deleted}:
            await seating.erase(deleted)
        banned = sorted({each.player_id for each in removals} - deleted.keys())
        if accounts and banned:
            # An old ban, read late, may have been lifted since.
            found = await accounts.look_up(banned)
            banned = [each for each in banned if each not in found or found[each].removed]
        await seating.evict(banned)

    async def read_names(changes: Iterable[tuple[int, str]]) -> None:
        assert accounts is not None
        at_ms = {player_id: changed_at_ms for changed_at_ms, player_id in sorted(changes)}
        found = await accounts.look_up([*at_ms])
        await seating.rename(
            {player_id: (account.name, at_ms[player_id]) for player_id, account in found.items()}
        )

    async def restore(restorations: Sequence[PlayerRestored]) -> None:
        # Accounts gives no name for a banned player, so one that was read during the ban is blank.
        await read_names((each.restored_at_ms, each.player_id) for each in restorations)

    async def rename(renames: Sequence[PlayerRenamed]) -> None:
        await read_names((each.renamed_at_ms, each.player_id) for each in renames)
        # Accounts tells of a mute in the same way.
        for titled in (lounges, tournaments):
            await titled.take_down_titles({each.player_id for each in renames})

    follow_results(service, free_players)
    follow_accounts(service, remove, *((restore, rename) if accounts else ()))
