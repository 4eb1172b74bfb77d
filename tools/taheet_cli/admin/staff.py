"""Commands about operators themselves: who they are, their tokens, and the log of what they did."""

from typing import Annotated, Literal
from urllib.parse import quote

import typer
from google.protobuf.struct_pb2 import Struct

from taheet_cli.admin.arguments import LIMIT, Limit, PlayerFilter, Reason, chosen, past
from taheet_cli.admin.output import Rows, Said, moment, shown
from taheet_cli.admin.session import Session, command, group
from taheet_cli.command import new_app
from taheet_client import new_id
from taheet_proto.accounts.v1 import operators_pb2 as pb
from taheet_proto.api.v1 import api_pb2

app = new_app()
operators = group(app, "operators", "Add and remove operators, and set their roles.")
tokens = group(app, "tokens", "Make and revoke personal tokens.")
log = group(app, "log", "Read and check the log of what operators did.")

Role = Literal["viewer", "support", "moderator", "administrator"]
Name = Annotated[str, typer.Argument(help="The operator's name in the log.")]
Owner = Annotated[str, typer.Option("--operator", help="Whose, if not your own. For administrators.")]
_EMAIL = "Their address at the provider that operators sign in with."


@command(app, "whoami")
async def whoami(session: Session) -> Said:
    """Say whose credential this is."""
    me = await session.call(pb.WhoAmIRequest(), pb.WhoAmIResponse)
    return Said(me, f"{me.name} ({shown(me, 'role')})")


@command(app, "console")
async def console(session: Session) -> Said:
    """Print a link that opens the console with this credential. Keep it to yourself."""
    await whoami(session)
    link, answer = f"{session.url}/#token={quote(session.credential, safe='')}", Struct()
    answer.update({"url": link})
    return Said(answer, link)


@command(operators, "list")
async def list_operators(
    session: Session,
    removed: Annotated[bool, typer.Option("--removed", help="Those who were removed too.")] = False,
) -> Rows:
    """List the operators."""
    listed = await session.call(pb.ListOperatorsRequest(with_removed=removed), pb.ListOperatorsResponse)
    return Rows(listed, "operators", f"name role last_seen_at_ms email issuer {'removed' * removed}")


@command(operators, "add")
async def add_operator(
    session: Session,
    name: Name,
    role: Annotated[Role, typer.Option(help="What they may do.")],
    reason: Reason,
    email: Annotated[str, typer.Option(help=_EMAIL)] = "",
) -> Said:
    """Add an operator. They sign in at a provider, or with a token from `tokens create`."""
    request = pb.AddOperatorRequest(name=name, role=chosen(api_pb2.Role, role), email=email, reason=reason)
    added = await session.call(request, pb.AddOperatorResponse)
    return Said(added, f"Added {added.operator.name} ({role}).")


@command(operators, "change")
async def change_operator(
    session: Session,
    name: Name,
    reason: Reason,
    role: Annotated[Role | None, typer.Option(help="Their new role.")] = None,
    email: Annotated[str | None, typer.Option(help=f"{_EMAIL} Empty for none.")] = None,
    unlink: Annotated[
        bool, typer.Option("--unlink", help="End their sign-ins, and match the address again at the next.")
    ] = False,
) -> Said:
    """Change an operator's role or address."""
    request = pb.UpdateOperatorRequest(
        name=name, role=chosen(api_pb2.Role, role), email=email, unlink=unlink, reason=reason
    )
    return Said(await session.call(request, pb.UpdateOperatorResponse))


@command(operators, "remove")
async def remove_operator(session: Session, name: Name, reason: Reason) -> Said:
    """End an operator's tokens and sign-ins for good. The name cannot be used again."""
    removed = await session.call(
        pb.RemoveOperatorRequest(name=name, reason=reason), pb.RemoveOperatorResponse
    )
    return Said(removed, f"Removed {name}.")


@command(tokens, "list")
async def list_tokens(session: Session, owner: Owner = "") -> Rows:
    """List the tokens and sign-ins that still work."""
    listed = await session.call(
        pb.ListOperatorTokensRequest(operator_name=owner), pb.ListOperatorTokensResponse
    )
    return Rows(listed, "tokens", "token_id sign_in created_at_ms expires_at_ms last_used_at_ms label")


@command(tokens, "create")
async def create_token(
    session: Session,
    reason: Reason,
    owner: Owner = "",
    label: Annotated[str, typer.Option(help="What it is for.")] = "",
    days: Annotated[int, typer.Option(min=1, max=366, help="How long it lasts.")] = 90,
) -> Said:
    """Make a personal token. Only the token goes to standard output."""
    request = pb.CreateOperatorTokenRequest(
        token_id=new_id(), operator_name=owner, label=label, days=days, reason=reason
    )
    made = await session.call(request, pb.CreateOperatorTokenResponse)
    until = moment(made.token.expires_at_ms)
    typer.echo(f"A token for {made.token.operator_name}, until {until}. It is never shown again.", err=True)
    return Said(made, made.credential)


@command(tokens, "revoke")
async def revoke_token(
    session: Session, token_id: Annotated[str, typer.Argument(help="From `tokens list`.")], reason: Reason
) -> Said:
    """End a token or a sign-in at once."""
    request = pb.RevokeOperatorTokenRequest(token_id=token_id, reason=reason)
    return Said(await session.call(request, pb.RevokeOperatorTokenResponse), "No token has that id now.")


@command(log, "list")
async def list_actions(
    session: Session,
    operator: Annotated[str, typer.Option(help="Only this operator's.")] = "",
    player: PlayerFilter = "",
    call: Annotated[str, typer.Option(help="Only this call, such as GrantCoins.")] = "",
    changes: Annotated[bool, typer.Option("--changes", help="Leave out the reads.")] = False,
    since: Annotated[int | None, past("From")] = None,
    until: Annotated[int | None, past("Before")] = None,
    action_id: Annotated[str, typer.Option(help="Only this action.")] = "",
    limit: Limit = LIMIT,
) -> Rows:
    """List actions, newest first."""
    request = pb.ListActionsRequest(
        operator_name=operator,
        player_id=await session.player_id(player),
        method=call,
        changes_only=changes,
        since_ms=since or 0,
        until_ms=until or 0,
        action_id=action_id,
    )
    actions = await session.pages(request, pb.ListActionsResponse, "actions", limit)
    return _LogRows(
        actions,
        "actions",
        "at_ms OPERATOR=operator_name CALL=method outcome refusal player_id reason details",
    )


class _LogRows(Rows):
    def cell(self, item: pb.Action, path: str) -> str:
        return shown(item, path).rpartition("/")[2] if path == "method" else shown(item, path)


@command(log, "verify")
async def verify_log(
    session: Session,
    seal: Annotated[
        str, typer.Option(help="From an earlier check. The log must still hold all it held then.")
    ] = "",
) -> Said:
    """Check the log's chain of hashes. Exit 1 if it is broken."""
    *_, found = [
        page async for page in session.operator.pages(pb.VerifyLogRequest(seal=seal), pb.VerifyLogResponse)
    ]
    if found.broken_at:
        return Said(
            found, f"The log was tampered with, at entry {found.broken_at} or before it.", failed=True
        )
    return Said(found, f"The log is sound. Keep this seal outside the database, for --seal:\n{found.seal}")
