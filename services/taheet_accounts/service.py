"""The wiring of accounts."""

from collections.abc import Awaitable, Callable
from email.headerregistry import Address
from pathlib import Path

from taheet_accounts import metrics
from taheet_accounts.api.account import AccountHandlers
from taheet_accounts.api.bulletin import BulletinHandlers
from taheet_accounts.api.devices import DeviceHandlers
from taheet_accounts.api.internal import InternalHandlers
from taheet_accounts.api.moderation import ModerationHandlers
from taheet_accounts.api.openid import OpenIdHandlers
from taheet_accounts.api.operator import OperatorHandlers
from taheet_accounts.api.operator_log import OperatorLogHandlers
from taheet_accounts.api.operators import OperatorSignInHandlers, RosterHandlers
from taheet_accounts.api.peers import Peers
from taheet_accounts.api.recovery import RecoveryHandlers
from taheet_accounts.api.restrictions import RestrictionHandlers
from taheet_accounts.api.safety import PrivacyHandlers, SafetyHandlers
from taheet_accounts.api.support import SupportHandlers
from taheet_accounts.api.word_filter import WordFilterHandlers
from taheet_accounts.mail.letters import Kind
from taheet_accounts.mail.queue import MailQueue
from taheet_accounts.mail.sender import LOOK_EVERY_SECONDS, MailSender
from taheet_accounts.mail.transports import Folder, Smtp, SmtpServer, Transport, sender_address
from taheet_accounts.moderation.avoidance import Avoidances
from taheet_accounts.moderation.reports import Reports
from taheet_accounts.moderation.sanctions import END_EVERY_SECONDS, Sanctions
from taheet_accounts.openid.config import read_providers
from taheet_accounts.openid.identities import Identities
from taheet_accounts.openid.provider import Provider
from taheet_accounts.openid.visits import Visits
from taheet_accounts.operators.bulletin import Bulletin
from taheet_accounts.operators.credentials import Credentials
from taheet_accounts.operators.log import ActionLog
from taheet_accounts.operators.roster import Roster
from taheet_accounts.operators.sign_in import OperatorSignIns
from taheet_accounts.players.accounts import Accounts
from taheet_accounts.players.attempts import Attempts
from taheet_accounts.players.ban_hashes import BanHashes
from taheet_accounts.players.erasure import Erasure
from taheet_accounts.players.passwords import Passwords
from taheet_accounts.players.receipts import Receipts
from taheet_accounts.players.sessions import Sessions
from taheet_accounts.players.sign_in import SignIns
from taheet_accounts.players.usernames import Usernames
from taheet_accounts.recovery.addresses import Addresses
from taheet_accounts.recovery.codes import RecoveryCodes
from taheet_accounts.recovery.resets import Resets
from taheet_accounts.settings import AccountsSettings
from taheet_accounts.storage import changes, name_parts
from taheet_accounts.storage.store import Store
from taheet_accounts.support.activity import COUNT_EVERY_SECONDS, Activity
from taheet_accounts.support.exports import Exports
from taheet_accounts.support.own_data import OwnData
from taheet_accounts.support.privacy import Privacy
from taheet_accounts.support.search import INDEX_EVERY_SECONDS, Search
from taheet_accounts.tokens.access import AccessTokens
from taheet_accounts.tokens.keys import SigningKeys, WrongSecret
from taheet_accounts.words.filter import FOLLOW_EVERY_SECONDS, WordFilter
from taheet_platform.harness import Definition
from taheet_platform.operators import OperatorGate
from taheet_platform.outbox import Relay
from taheet_platform.service import CannotStart, Service
from taheet_platform.statements import keep_to_indexes
from taheet_proto.accounts.v1 import (
    accounts_pb2,
    announcements_pb2,
    bulletin_pb2,
    devices_pb2,
    internal_pb2,
    moderation_pb2,
    openid_pb2,
    operator_log_pb2,
    operator_pb2,
    operators_pb2,
    recovery_pb2,
    restrictions_pb2,
    safety_pb2,
)
from taheet_proto.api.v1.notice_pb2 import TOPIC_ACCOUNT

TIDY_EVERY_SECONDS = 600


async def wire(service: Service[AccountsSettings]) -> None:
    await keep_to_indexes(service.database)
    settings, store = service.settings, _store(service)
    _serve_operators(service, store)
    transport, providers = _transport(service), _providers(service)
    keys, mail = await _keys(settings, store), _mail(service, store, transport)
    activity, sanctions, words = Activity(store), Sanctions(store), WordFilter(store)
    await words.prepare()
    tokens = AccessTokens(store, keys, settings.access_token_seconds, activity.note)
    passwords, usernames = Passwords(service.random), Usernames(store)
    attempts = Attempts(
        store,
        passwords,
        settings.password_attempts_per_username,
        settings.password_window_seconds,
        limit_rate=settings.rate_limits == "on",
    )
    sessions = Sessions(store, settings.session_idle_days)
    receipts = Receipts(store, sessions)
    sign_ins = SignIns(store, sessions, usernames, passwords, attempts, words)
    ban_hashes = await BanHashes.open(store, settings.ban_hash_secret.get_secret_value())
    erasure, search = Erasure(store, attempts, ban_hashes, transport), Search(store, usernames)
    accounts = Accounts(store, sessions, receipts, usernames, passwords, attempts, mail, words, erasure)
    addresses, codes = Addresses(store, accounts, receipts, mail, erasure), RecoveryCodes(store, accounts)
    resets = Resets(store, accounts, sessions, receipts, passwords, mail)
    identities = Identities(store, accounts, {each.config.issuer for each in providers.values()})
    visits = Visits(store, accounts, sessions, receipts, identities, words, erasure, providers)
    options = accounts_pb2.GetSignInOptionsResponse(mail=mail.offered)
    for provider in providers.values():
        options.providers.add(provider_id=provider.config.id, name=provider.config.name)

    service.spawn("create guests", sign_ins.guests.run())
    service.every("forget old sessions", TIDY_EVERY_SECONDS, sessions.forget_idle)
    service.every("forget what has expired", TIDY_EVERY_SECONDS, store.forget_expired)
    service.every("key old usernames", TIDY_EVERY_SECONDS, usernames.add_missing_keys)
    service.every("finish erasures", TIDY_EVERY_SECONDS, erasure.finish_others)
    service.every("count active players", COUNT_EVERY_SECONDS, activity.count)
    service.on_drain(activity.count_or_drop)
    service.every("follow the word filter", FOLLOW_EVERY_SECONDS, words.follow)
    _in_batches(service, "end sanctions", END_EVERY_SECONDS, sanctions.end_due)
    _in_batches(service, "index names", INDEX_EVERY_SECONDS, lambda: name_parts.catch_up(store))
    for module, handlers in (
        (
            accounts_pb2,
            AccountHandlers(
                store, sign_ins, sessions, accounts, codes, identities, sanctions, activity, tokens, options
            ),
        ),
        (devices_pb2, DeviceHandlers(sessions)),
        (recovery_pb2, RecoveryHandlers(addresses, codes, resets, tokens)),
        (openid_pb2, OpenIdHandlers(visits, identities, tokens)),
        (internal_pb2, InternalHandlers(store, accounts, keys, tokens)),
        (operator_pb2, OperatorHandlers(search, sanctions, keys)),
    ):
        (descriptor,) = module.DESCRIPTOR.services_by_name.values()
        service.serve(descriptor, handlers)
    _serve_moderation(service, accounts, identities, sanctions, search, activity)


def _serve_moderation(
    service: Service[AccountsSettings],
    accounts: Accounts,
    identities: Identities,
    sanctions: Sanctions,
    search: Search,
    activity: Activity,
) -> None:
    store, sessions, peers = accounts.store, accounts.sessions, Peers(service)
    reports, avoidances = Reports(store), Avoidances(store)
    sources = {"accounts": OwnData(store, sessions, avoidances, reports).page, **peers.export_sources()}
    privacy = Privacy(
        store,
        sessions,
        accounts.usernames,
        accounts.attempts,
        accounts.receipts,
        accounts.erasure,
        Exports(store.clock, sources),
    )
    support = SupportHandlers(
        store, accounts, sessions, identities, search, reports, sanctions, privacy, activity
    )
    for module, name, handlers in (
        (
            safety_pb2,
            "SafetyService",
            SafetyHandlers(accounts, reports, avoidances, sanctions, search, peers),
        ),
        (safety_pb2, "PrivacyService", PrivacyHandlers(privacy)),
        (restrictions_pb2, "RestrictionService", RestrictionHandlers(sanctions, avoidances, accounts.words)),
        (moderation_pb2, "SupportService", support),
        (moderation_pb2, "ModerationService", ModerationHandlers(store, accounts, reports, sanctions)),
        (moderation_pb2, "WordFilterService", WordFilterHandlers(accounts.words)),
    ):
        service.serve(module.DESCRIPTOR.services_by_name[name], handlers)


def _serve_operators(service: Service[AccountsSettings], store: Store) -> None:
    """It sets the gate, so it comes before any other operator's call is served."""
    settings, actions = service.settings, ActionLog(store)
    credentials = Credentials(store, settings.operator_token.get_secret_value().strip())
    configs = read_providers(settings.operator_oidc_providers.get_secret_value())
    if configs and not settings.console_url:
        raise CannotStart("TAHEET_CONSOLE_URL is not set, and TAHEET_OPERATOR_OIDC_PROVIDERS needs it")
    providers = {config.id: Provider(config, settings.console_url, service.clock) for config in configs}
    operator_log, bulletin = OperatorLogHandlers(credentials, actions), BulletinHandlers(Bulletin(store))
    sign_ins = OperatorSignIns(store, credentials, actions, providers)
    service.operator_gate = OperatorGate(operator_log, service.new_id)
    service.every("forget operators' old tokens", TIDY_EVERY_SECONDS, credentials.forget_expired)
    for module, name, handlers in (
        (operator_log_pb2, "OperatorLogService", operator_log),
        (operators_pb2, "OperatorService", RosterHandlers(Roster(store), credentials, actions)),
        (operators_pb2, "OperatorSignInService", OperatorSignInHandlers(sign_ins)),
        (announcements_pb2, "AnnouncementService", bulletin),
        (bulletin_pb2, "BulletinInternalService", bulletin),
        (bulletin_pb2, "BulletinOperatorService", bulletin),
    ):
        service.serve(module.DESCRIPTOR.services_by_name[name], handlers)


def _store(service: Service[AccountsSettings]) -> Store:
    notices = service.notices
    return Store(
        service.database,
        service.clock,
        service.random,
        service.new_id,
        notify=lambda player_id: notices.send([player_id], TOPIC_ACCOUNT),
        publish=Relay(service, *changes.SUBJECTS).wake,
    )


async def _keys(settings: AccountsSettings, store: Store) -> SigningKeys:
    secret, other_secret = settings.signing_key_secret, settings.signing_key_secret_also
    keys = SigningKeys(store, secret.get_secret_value(), other_secret.get_secret_value())
    try:
        await keys.prepare()
    except WrongSecret as error:
        raise CannotStart(str(error)) from None
    return keys


def _mail(service: Service[AccountsSettings], store: Store, transport: Transport | None) -> MailQueue:
    settings = service.settings
    if transport is None:
        return MailQueue(store, None)
    sender = (
        sender_address(settings.mail_from) if settings.mail_from else Address("TAHEET", "taheet", "localhost")
    )
    mail_sender = MailSender(store, transport, sender, _public_url(settings, "mail"))
    for kind in Kind:
        for outcome in ("sent", "deferred", "dropped"):
            metrics.MAIL.labels(kind, outcome)
    return MailQueue(store, _in_batches(service, "send mail", LOOK_EVERY_SECONDS, mail_sender.send_due))


def _in_batches(
    service: Service[AccountsSettings], name: str, seconds: float, batch: Callable[[], Awaitable[bool]]
) -> Callable[[], None]:
    """`every`, with no pause while `batch` says that more may wait. What it returns runs one sooner."""

    async def work() -> None:
        if await batch():
            wanted.set()

    wanted = service.every(name, seconds, work)
    return wanted.set


def _transport(service: Service[AccountsSettings]) -> Transport | None:
    settings = service.settings
    if not (url := settings.smtp_url.get_secret_value()):
        return Folder(Path(settings.mail_folder), service.clock) if settings.mail_folder else None
    if not settings.mail_from:
        raise CannotStart("TAHEET_MAIL_FROM is not set, and TAHEET_SMTP_URL needs it")
    try:
        return Smtp(SmtpServer.from_url(url), settings.smtp_ca_file)
    except OSError as error:
        raise CannotStart(f"TAHEET_SMTP_CA_FILE cannot be used: {error}") from None


def _providers(service: Service[AccountsSettings]) -> dict[str, Provider]:
    return {
        config.id: Provider(config, _public_url(service.settings, "TAHEET_OIDC_PROVIDERS"), service.clock)
        for config in read_providers(service.settings.oidc_providers.get_secret_value())
    }


def _public_url(settings: AccountsSettings, needed_by: str) -> str:
    if not settings.public_url:
        raise CannotStart(f"TAHEET_PUBLIC_URL is not set, and {needed_by} needs it")
    return settings.public_url


DEFINITION = Definition("accounts", AccountsSettings, wire, migrations=Path(__file__).with_name("migrations"))
