"""What several handlers turn into messages, and back."""

from collections.abc import Sequence
from typing import TypedDict

from taheet_accounts.players.accounts import Accounts
from taheet_accounts.players.sessions import SignedIn
from taheet_accounts.storage.player import Bearer, Player
from taheet_accounts.tokens.access import AccessTokens
from taheet_platform.ids import is_id
from taheet_platform.refusals import invalid
from taheet_proto.accounts.v1 import accounts_pb2 as pb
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
    )


def public(player: Player) -> pb.Player:
    return pb.Player(
        player_id=player.player_id,
        display_name=player.display_name,
        deleted=player.deleted,
        banned=player.banned,
    )


async def look_up(accounts: Accounts, player_ids: Sequence[str], most: int) -> list[pb.Player]:
    if len(player_ids) > most:
        raise invalid("player_ids", f"must be at most {most}")
    return [public(player) for player in await accounts.lookup(list(filter(is_id, player_ids)))]
