"""Bringing friends to one table: invitations, duels and watching."""

from taheet_platform.buckets import Buckets
from taheet_platform.refusals import Common, Refusal
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.game.v1.game_pb2 import ROOM_KIND_LOUNGE
from taheet_proto.matchmaking.v1 import tournament_pb2
from taheet_proto.matchmaking.v1.lounge_pb2 import LOUNGE_STATE_OPEN, Lounge, LoungeSettings
from taheet_proto.social.v1 import inbox_pb2 as pb
from taheet_social.friends.friendships import Friendships
from taheet_social.friends.presence import Presences
from taheet_social.inbox import KEEP_MS, Addressed, Inbox, new_notification
from taheet_social.peers import Matchmaking, apart
from taheet_social.refusals import Reason
from taheet_social.storage.schema import FRIENDS, NOTIFICATIONS
from taheet_social.storage.store import Store

LOUNGE_KEEP_MS = 30 * 60_000
AGAIN_AFTER_MS = 60_000
TO_A_LOUNGE = (pb.NOTIFICATION_KIND_LOUNGE_INVITATION, pb.NOTIFICATION_KIND_DUEL_CHALLENGE)

_ROW = NOTIFICATIONS.c


class Invitations:
    def __init__(
        self,
        store: Store,
        matchmaking: Matchmaking,
        friendships: Friendships,
        presences: Presences,
        inbox: Inbox,
        *,
        limit_rate: bool,
    ) -> None:
        self._store = store
        self._matchmaking = matchmaking
        self._friendships = friendships
        self._presences = presences
        self._inbox = inbox
        # Each invitation may ring a phone, and a new Lounge makes a new one.
        self._per_friend = Buckets(1 / 60, burst=5, clock=store.clock) if limit_rate else None

    async def invite(self, player_id: str, friend_id: str) -> None:
        lounge = (await self._matchmaking.status_of(player_id)).lounge
        blocks = await self._friendships.require_friend(player_id, friend_id, [lounge.host_id or player_id])
        if any(member.member_id == friend_id for member in lounge.members):
            return
        if lounge.state != LOUNGE_STATE_OPEN or len(lounge.members) >= lounge.settings.seats:
            raise Refusal(Reason.NO_SEAT_TO_OFFER)
        self._pace(player_id, friend_id)
        # Its sender must not learn of a block between the host and the friend either.
        if not apart(blocks, lounge.host_id, friend_id):
            await self._offer(pb.NOTIFICATION_KIND_LOUNGE_INVITATION, player_id, friend_id, lounge)

    async def invite_to_tournament(self, sender: Caller, friend_id: str, tournament_id: str) -> None:
        player_id, tournament = sender.player_id, await self._matchmaking.tournament(sender, tournament_id)
        blocks = await self._friendships.require_friend(
            player_id, friend_id, [tournament.host_id or player_id]
        )
        now_ms = self._store.clock.now_ms()
        if (keep_ms := _entries_close_at_ms(tournament) - now_ms) <= 0:
            raise Refusal(Reason.TOURNAMENT_CLOSED)
        self._pace(player_id, friend_id)
        if friend_id == tournament.host_id or apart(blocks, tournament.host_id, friend_id):
            return
        kind, keep_ms = pb.NOTIFICATION_KIND_TOURNAMENT_INVITATION, min(keep_ms, KEEP_MS)
        invitation = new_notification(kind, tournament_id, now_ms, sender_id=player_id, keep_ms=keep_ms)
        details, settings = invitation.tournament, tournament.settings
        details.tournament_id, details.code = tournament_id, tournament.code
        details.starts_at_ms = tournament.starts_at_ms
        if not tournament.host_id:
            details.english_name, details.arabic_name = settings.title, settings.title_ar or settings.title
        await self._send(friend_id, invitation)

    async def challenge(self, host: Caller, friend_id: str, lounge_id: str, asked: LoungeSettings) -> Lounge:
        await self._friendships.require_friend(host.player_id, friend_id)
        self._pace(host.player_id, friend_id)
        asked.seats, asked.listed = 2, False
        lounge = await self._matchmaking.create_lounge(host, lounge_id, asked)
        if lounge.state == LOUNGE_STATE_OPEN and len(lounge.members) < lounge.settings.seats:
            await self._offer(pb.NOTIFICATION_KIND_DUEL_CHALLENGE, host.player_id, friend_id, lounge)
        return lounge

    async def decline(self, player_id: str, notification_id: str) -> None:
        kinds = (*TO_A_LOUNGE, pb.NOTIFICATION_KIND_TOURNAMENT_INVITATION)
        this = (_ROW.player_id == player_id, _ROW.notification_id == notification_id, _ROW.kind.in_(kinds))
        senders = [row.sender_id for row in await self._store.read(NOTIFICATIONS.select().where(*this))]
        async with self._store.changing([player_id, *senders]) as change:
            for _, invitation in await self._inbox.withdraw(change, *this):
                if invitation.kind in TO_A_LOUNGE:
                    about = f"{notification_id} {invitation.created_at_ms}"
                    kind = pb.NOTIFICATION_KIND_INVITATION_DECLINED
                    answer = new_notification(
                        kind, about, change.now_ms, sender_id=player_id, keep_ms=LOUNGE_KEEP_MS
                    )
                    answer.lounge.lounge_id = invitation.lounge.lounge_id
                    await self._inbox.deliver(change, [Addressed(invitation.sender.player_id, answer)])

    async def room_to_watch(self, player_id: str, friend_id: str) -> str:
        status = await self._matchmaking.status_of(friend_id)
        seated = [member.member_id for member in status.lounge.members if not member.bot]
        blocks = await self._friendships.require_friend(player_id, friend_id, seated)
        # A tournament's tables have no Lounge, and are open to spectators.
        allowed = status.lounge.settings.spectators_allowed or not status.HasField("lounge")
        if (
            not (status.room_id and status.room_kind == ROOM_KIND_LOUNGE and allowed)
            or any((each, player_id) in blocks for each in seated)
            or friend_id not in (await self._presences.seen_by([player_id], [friend_id]))[player_id]
        ):
            raise Refusal(Reason.CANNOT_WATCH)
        return status.room_id

    def _pace(self, player_id: str, friend_id: str) -> None:
        if self._per_friend:
            self._per_friend.take((player_id, friend_id))

    async def _offer(
        self, kind: pb.NotificationKind.ValueType, player_id: str, friend_id: str, lounge: Lounge
    ) -> None:
        about, now_ms = f"{lounge.lounge_id} {lounge.code}", self._store.clock.now_ms()
        invitation = new_notification(kind, about, now_ms, sender_id=player_id, keep_ms=LOUNGE_KEEP_MS)
        details, settings = invitation.lounge, lounge.settings
        details.lounge_id, details.code = lounge.lounge_id, lounge.code
        details.stake, details.stages = settings.stake, settings.stages
        await self._send(friend_id, invitation)

    async def _send(self, friend_id: str, invitation: pb.Notification) -> None:
        """It takes the place of its sender's earlier invitations to a Lounge, which they have left."""
        player_id = invitation.sender.player_id
        async with self._store.changing([player_id, friend_id]) as change:
            if not await change.rows(FRIENDS.select().filter_by(player_id=player_id, friend_id=friend_id)):
                raise Refusal(Reason.NOT_FRIENDS)
            if not await self._inbox.deliver(change, [Addressed(friend_id, invitation)], AGAIN_AFTER_MS):
                # A repeat changes nothing, so its sender must hear if the friend no longer has the first.
                declined = NOTIFICATIONS.select().filter_by(
                    player_id=friend_id, notification_id=invitation.notification_id, withdrawn=True
                )
                for row in await change.rows(declined):
                    wait_ms = row.created_at_ms + AGAIN_AFTER_MS - change.now_ms
                    raise Refusal(Common.RATE_LIMITED, retry_after_ms=wait_ms)
                return
            change.made["invitations"] += 1
            if invitation.kind in TO_A_LOUNGE:
                # Deleted, as a withdrawn one would keep out an invitation back to its Lounge.
                replaced = NOTIFICATIONS.delete().where(
                    _ROW.player_id == friend_id,
                    _ROW.sender_id == player_id,
                    _ROW.kind.in_(TO_A_LOUNGE),
                    _ROW.notification_id != invitation.notification_id,
                    ~_ROW.withdrawn,
                )
                await change.connection.execute(replaced)


def _entries_close_at_ms(tournament: tournament_pb2.Tournament) -> int:
    arena = tournament.settings.format == tournament_pb2.TOURNAMENT_FORMAT_ARENA
    if tournament.state == tournament_pb2.TOURNAMENT_STATE_RUNNING:
        return tournament.ends_at_ms if arena else 0
    if tournament.state > tournament_pb2.TOURNAMENT_STATE_RUNNING:
        return 0
    if not tournament.starts_at_ms:
        return tournament.ends_at_ms
    return tournament.starts_at_ms + (tournament.settings.arena_minutes * 60_000 if arena else 0)
