"""What accounts forbids: a Lounge to those whom its host has blocked, and some titles.

Ranked never asks about blocks, or they would be a way to choose one's opponents.
"""

from collections.abc import Collection, Iterable, Iterator

from taheet_matchmaking import metrics
from taheet_matchmaking.batches import batched
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.peers import BRIEF_SECONDS
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.accounts.v1 import restrictions_pb2 as pb
from taheet_proto.accounts.v1.restrictions_pb2_grpc import RestrictionServiceStub

PLAYERS_PER_CALL = 1000

#: Who has blocked whom.
Blocks = set[tuple[str, str]]


class Restrictions:
    """Where accounts is of release 0.1.0, or its address is not set, nothing is forbidden."""

    def __init__(self, service: Service[ServiceSettings]) -> None:
        self._peer = service.peer("accounts") if service.settings.accounts_address else None
        if self._peer:
            self._stub = RestrictionServiceStub(self._peer.channel)
        #: As `blocks` for one group, together with those that others ask about at the same moment.
        self.blocks_among = batched(service, "read blocks", self._blocks_for_each)

    async def blocks(self, groups: Iterable[Collection[str]]) -> Blocks:
        """At least those within each group. While accounts is away there are none, so that Lounges go on."""
        found: Blocks = set()
        try:
            for player_ids in _packed(groups):
                avoidances = (await self._among(player_ids)).avoidances
                found |= {(each.player_id, each.other_id) for each in avoidances if each.blocked}
        except Refusal:
            metrics.BLOCKS_UNCHECKED.inc()
        return found

    async def silenced(self, player_ids: Collection[str]) -> list[str]:
        """Those whom staff have muted."""
        return [each.player_id for each in (await self._among(player_ids)).silences]

    async def objection_to(self, title: str, player_id: str, field: str = "settings.name") -> Refusal | None:
        """Why the player cannot publish the title now, which may be that accounts is away."""
        if not (title and self._peer):
            return None
        request = pb.CheckTitleRequest(title=title, player_id=player_id)
        try:
            answer = await self._peer.call(self._stub.CheckTitle, request, timeout=BRIEF_SECONDS)
        except Refusal as refusal:
            return refusal if refusal.retryable else None
        if answer.verdict == pb.TITLE_VERDICT_SILENCED:
            return Refusal(Reason.TITLE_WHILE_MUTED, until_ms=answer.until_ms)
        allowed = answer.verdict == pb.TITLE_VERDICT_ALLOWED
        return None if allowed else Refusal(Reason.TITLE_NOT_ALLOWED, field=field)

    async def _among(self, player_ids: Collection[str]) -> pb.GetRestrictionsResponse:
        if self._peer is None:
            return pb.GetRestrictionsResponse()
        request = pb.GetRestrictionsRequest(player_ids=player_ids)
        return await self._peer.call(self._stub.GetRestrictions, request, timeout=BRIEF_SECONDS)

    async def _blocks_for_each(self, groups: list[Collection[str]]) -> list[Blocks]:
        return [await self.blocks(groups)] * len(groups)


def _packed(groups: Iterable[Collection[str]]) -> Iterator[set[str]]:
    """Whole groups, as many to a call as it takes."""
    pack: set[str] = set()
    for group in groups:
        if len(pack) + len(group) > PLAYERS_PER_CALL:
            yield pack
            pack = set()
        pack.update(group if len(group) > 1 else ())
    if pack:
        yield pack
