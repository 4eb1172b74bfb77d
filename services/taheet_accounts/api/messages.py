"""What several handlers turn into messages, and back."""

from collections.abc import Sequence
from typing import Any, TypedDict

from taheet_accounts.moderation.sanctions import Action
from taheet_accounts.openid.identities import Identity
from taheet_accounts.players.accounts import Accounts
from taheet_accounts.players.player_codes import code_of
from taheet_accounts.players.sessions import Device, SignedIn
from taheet_accounts.storage.player import Bearer, Player
from taheet_accounts.storage.sanctions import Sanction
from taheet_accounts.support.exports import File
from taheet_accounts.tokens.access import AccessTokens
from taheet_platform.ids import is_id
from taheet_platform.refusals import invalid
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1 import devices_pb2
from taheet_proto.accounts.v1.safety_pb2 import ExportFile
from taheet_proto.api.v1.caller_pb2 import Caller


class Access(TypedDict):
    account: pb.Account
    access_token: str
    expires_in_ms: int


class Tokens(Access):
    refresh_token: str


def bearer(caller: Caller) -> Bearer:
    return Bearer(caller.player_id, caller.token_generation, caller.session_id)


async def access(issuer: AccessTokens, player: Player, session_id: str) -> Access:
    return {
        "account": account(player),
        "access_token": await issuer.issue(player, session_id),
        "expires_in_ms": issuer.lifetime_seconds * 1000,
    }


async def tokens(issuer: AccessTokens, signed_in: SignedIn) -> Tokens:
    return {
        **await access(issuer, signed_in.player, signed_in.session_id),
        "refresh_token": signed_in.refresh_token,
    }


def account(player: Player) -> pb.Account:
    return pb.Account(
        player_id=player.player_id,
        display_name=player.display_name,
        username=player.username or "",
        registered=player.registered,
        created_at_ms=player.created_at_ms,
        player_code=code_of(player.player_id),
    )


def public(player: Player) -> pb.Player:
    return pb.Player(
        player_id=player.player_id,
        display_name="" if player.banned else player.display_name,
        deleted=player.deleted,
        banned=player.banned,
        player_code=code_of(player.player_id),
    )


async def look_up(accounts: Accounts, player_ids: Sequence[str], most: int) -> list[pb.Player]:
    return [public(player) for player in await accounts.lookup(some_ids(player_ids, most))]


def some_ids(player_ids: Sequence[str], most: int) -> list[str]:
    if len(player_ids) > most:
        raise invalid("player_ids", f"must be at most {most}")
    return list(filter(is_id, player_ids))


def name_in(enum: Any, value: int, field: str) -> str:
    """An enum's value as it is stored: its name without the prefix."""
    if not value or value not in enum.values():
        raise invalid(field, f"must be a {enum.DESCRIPTOR.name}")
    return str(enum.Name(value).removeprefix(enum.Name(0).removesuffix("UNSPECIFIED")))


def action(caller: Caller, reason: str) -> Action:
    return Action(caller.operator_name, caller.action_id, caller.address, reason)


def device(signed_in: Device, current_session_id: str = "") -> devices_pb2.Device:
    return devices_pb2.Device(
        device_id=signed_in.session_id,
        name=signed_in.name,
        signed_in_at_ms=signed_in.signed_in_at_ms,
        last_used_at_ms=signed_in.used_at_ms,
        current=signed_in.session_id == current_session_id,
    )


def identity(linked: Identity) -> pb.Identity:
    return pb.Identity(provider_id=linked.provider_id, label=linked.label, linked_at_ms=linked.linked_at_ms)


def sanction(given: Sanction) -> pb.Sanction:
    return pb.Sanction(
        sanction_id=given.sanction_id,
        kind=pb.SanctionKind.Value(f"SANCTION_KIND_{given.kind}"),
        ground=pb.Ground.Value(f"GROUND_{given.ground}"),
        reason=given.reason,
        given_at_ms=given.given_at_ms,
        until_ms=given.until_ms,
        acknowledged=given.acknowledged,
    )


def export_file(file: File) -> ExportFile:
    return ExportFile(file_name=file.name, content=file.content, next_part_token=file.next_token)
