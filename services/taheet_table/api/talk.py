"""Table talk. Accounts is asked about each phrase, in a task of its own, so no move waits for the answer."""

from taheet_platform.peers import Peer
from taheet_platform.refusals import Common, Refusal
from taheet_proto.accounts.v1.restrictions_pb2 import GetRestrictionsRequest
from taheet_proto.accounts.v1.restrictions_pb2_grpc import RestrictionServiceStub
from taheet_proto.table.v1.room_pb2 import Phrase
from taheet_proto.table.v1.table_pb2 import SayResponse
from taheet_table.live.calls import Call
from taheet_table.live.room import LiveRoom
from taheet_table.refusals import TableReason

#: Phrases that may wait for accounts. More are refused.
MAX_WAITING = 500
TIMEOUT_SECONDS = 2


class TableTalk:
    def __init__(self, accounts: Peer) -> None:
        self._accounts = accounts
        self._get_restrictions = RestrictionServiceStub(accounts.channel).GetRestrictions
        self._waiting = 0

    async def say(self, room: LiveRoom, call: Call, phrase: Phrase.ValueType) -> None:
        """The speaker gets the same answer whoever has blocked them."""
        committer = room.context.committer
        try:
            hearers = await self._hearers(call.player_id, room.audience.player_ids)
        except Refusal as refusal:
            committer.batch.refuse(call.link, call.call_id, refusal)
        else:
            room.audience.say(room.match, call.seat, phrase, hearers)
            committer.batch.reply(call.link, call.call_id, SayResponse().SerializeToString())

    async def _hearers(self, speaker: str, present: set[str]) -> set[str]:
        if self._waiting >= MAX_WAITING:
            raise Refusal(Common.UNAVAILABLE)
        request = GetRestrictionsRequest(player_ids=sorted({speaker, *present}))
        self._waiting += 1
        try:
            found = await self._accounts.call(self._get_restrictions, request, timeout=TIMEOUT_SECONDS)
        except Refusal:
            # A lost phrase costs less than one that gets past a block.
            raise Refusal(Common.UNAVAILABLE) from None
        finally:
            self._waiting -= 1
        if any(silence.player_id == speaker for silence in found.silences):
            raise Refusal(TableReason.SILENCED)
        return present - {each.player_id for each in found.avoidances if each.other_id == speaker}
