"""Social's wiring."""

from pathlib import Path

from taheet_platform.harness import Definition
from taheet_platform.player_data import serve_player_data
from taheet_platform.service import CannotStart, Service
from taheet_proto.social.v1 import friends_pb2, inbox_pb2, internal_pb2, operator_pb2, push_pb2
from taheet_social.api.events import follow_events
from taheet_social.api.friend_service import FriendHandlers
from taheet_social.api.inbox_service import InboxHandlers, PushHandlers
from taheet_social.api.internal_service import InternalHandlers
from taheet_social.api.operator_service import OperatorHandlers
from taheet_social.friends.friendships import Friendships
from taheet_social.friends.invitations import Invitations
from taheet_social.friends.presence import Presences
from taheet_social.friends.records import Records
from taheet_social.inbox import Inbox
from taheet_social.peers import Accounts, Matchmaking, PastPlay
from taheet_social.push.keys import PushKeys
from taheet_social.push.queue import PushQueue
from taheet_social.push.sender import PushSender
from taheet_social.push.services import PushServices
from taheet_social.push.subscriptions import Subscriptions
from taheet_social.push.tables import TableListener
from taheet_social.settings import SocialSettings
from taheet_social.storage.counts import FLUSH_SECONDS
from taheet_social.storage.store import Store

TIDY_SECONDS = 60
SIGN_OUTS_SECONDS = 30


async def wire(service: Service[SocialSettings]) -> None:
    settings, store, limited = service.settings, Store(service), service.settings.rate_limits == "on"
    accounts, matchmaking, past = Accounts(service), Matchmaking(service), PastPlay(service)
    push_services, keys = await _push_settings(settings, store)
    queue, subscriptions = PushQueue(store), Subscriptions(store, accounts, push_services, keys)
    queue.wake = PushSender(service, store, accounts, push_services, keys, subscriptions).wake
    listener, inbox = TableListener(service, store, matchmaking, queue), Inbox(store, accounts, queue)
    friendships = Friendships(store, accounts, inbox, settings.friend_requests_per_day if limited else None)
    presences, records = Presences(store, settings.presence_expiry_seconds), Records(store, past)
    invitations = Invitations(store, matchmaking, friendships, presences, inbox, limit_rate=limited)
    friends = FriendHandlers(store, accounts, past, friendships, presences, invitations, records)
    operators = OperatorHandlers(store, friends, inbox, subscriptions)
    for module, handlers in (
        (friends_pb2, friends),
        (inbox_pb2, InboxHandlers(inbox)),
        (push_pb2, PushHandlers(subscriptions, listener)),
        (internal_pb2, InternalHandlers(store, presences, listener)),
        (operator_pb2, operators),
    ):
        (descriptor,) = module.DESCRIPTOR.services_by_name.values()
        service.serve(descriptor, handlers)
    serve_player_data(service, operators.export)
    follow_events(service, store, accounts, friendships, records, inbox, subscriptions)
    service.every("expire gateways", settings.presence_expiry_seconds / 3, presences.expire_gateways)
    service.every("forget old notifications", TIDY_SECONDS, inbox.forget_expired)
    service.every("forget old requests", 10 * TIDY_SECONDS, friendships.forget_expired)
    service.every("follow sign-outs", SIGN_OUTS_SECONDS, subscriptions.follow_sign_outs)
    service.every("count the day", FLUSH_SECONDS, store.counts.flush)
    service.on_drain(keys.close)
    service.on_drain(store.counts.flush)


async def _push_settings(settings: SocialSettings, store: Store) -> tuple[PushServices, PushKeys]:
    keys = PushKeys(store, settings)
    try:
        services = PushServices(settings.push_services)
    except ValueError as error:
        raise CannotStart(f"TAHEET_PUSH_SERVICES cannot be used: {error}") from None
    if settings.push_private_key.get_secret_value().strip():
        try:
            await keys.client()
        except ValueError as error:
            raise CannotStart(f"TAHEET_PUSH_PRIVATE_KEY cannot be used: {error}") from None
    return services, keys


DEFINITION = Definition("social", SocialSettings, wire, migrations=Path(__file__).with_name("migrations"))
