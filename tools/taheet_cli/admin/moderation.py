"""Commands for reports, collusion flags, sanctions and the word filter."""

from typing import Annotated, Literal

import typer

from taheet_cli.admin.arguments import (
    LIMIT,
    AnyPlayer,
    Limit,
    Player,
    PlayerFilter,
    Reason,
    ToldReason,
    chosen,
    duration_ms,
)
from taheet_cli.admin.output import Rows, Said, moment, shown
from taheet_cli.admin.session import Session, command, group, named
from taheet_cli.command import new_app
from taheet_client import new_id
from taheet_proto.accounts.v1 import accounts_pb2
from taheet_proto.accounts.v1 import moderation_pb2 as pb
from taheet_proto.accounts.v1 import operator_pb2 as bans_pb
from taheet_proto.table.v1 import fair_play_pb2 as flags_pb

app = new_app()
reports = group(app, "reports", "Work through players' reports.")
flags = group(app, "flags", "Work through the pairs who may be colluding.")
words = group(app, "words", "Edit the filter for names and titles.")

Ground = Annotated[
    Literal["cheating", "offensive-name", "harassment", "impersonation", "stalling", "spam", "other"] | None,
    typer.Option(help="What for. The player reads it in their own language."),
]
Lasting = Annotated[
    int | None,
    typer.Option(
        "--for", parser=duration_ms, metavar="LENGTH", help="Such as 12h or 7d; for good if left out."
    ),
]
Through = Annotated[
    int,
    typer.Option(min=0, max=2**63 - 1, help="The newest report that you have read. Later ones stay open."),
]
FlagId = Annotated[str, typer.Argument(help="From `flags list`.")]
Word = Annotated[str, typer.Argument(help="A word or a phrase, written plainly.")]


@command(app, "warn")
async def warn(session: Session, player: Player, reason: ToldReason, ground: Ground = None) -> Said:
    """Show a player a warning."""
    return await _sanction(session, player, "warning", ground, None, reason)


@command(app, "mute")
async def mute(
    session: Session, player: Player, reason: ToldReason, lasting: Lasting = None, ground: Ground = None
) -> Said:
    """Keep a player from table talk and from giving titles."""
    return await _sanction(session, player, "mute", ground, lasting, reason)


@command(app, "rename")
async def rename(session: Session, player: Player, reason: ToldReason, ground: Ground = None) -> Said:
    """Take a player's display name away."""
    return await _sanction(session, player, "rename", ground, None, reason)


@command(app, "ban")
async def ban(
    session: Session, player: Player, reason: ToldReason, lasting: Lasting = None, ground: Ground = None
) -> Said:
    """Sign a player out everywhere and keep them out."""
    if lasting or ground:
        return await _sanction(session, player, "ban", ground, lasting, reason)
    # This call the public port takes too.
    found = await session.player(player)
    banned = await session.operator.ban(found.account.player_id, reason)
    return Said(banned, f"{named(found.account)} {'was already' if found.banned else 'is'} banned.")


@command(app, "unban")
async def unban(session: Session, player: Player, reason: Reason) -> Said:
    """Lift a ban."""
    found = await session.player(player)
    unbanned = await session.operator.unban(found.account.player_id, reason)
    return Said(unbanned, f"{named(found.account)} {'is no longer' if found.banned else 'was not'} banned.")


@command(app, "lift")
async def lift(
    session: Session,
    player: Player,
    sanction_id: Annotated[str, typer.Argument(help="From `sanctions`.")],
    reason: Reason,
) -> Said:
    """End a sanction early."""
    account = (await session.player(player)).account
    request = pb.LiftSanctionRequest(sanction_id=sanction_id, player_id=account.player_id, reason=reason)
    lifted = await session.call(request, pb.LiftSanctionResponse)
    return Said(lifted, f"The {shown(lifted, 'record.sanction.kind')} of {named(account)} is over.")


@command(app, "sanctions")
async def sanctions(session: Session, player: AnyPlayer = "", limit: Limit = LIMIT) -> Rows:
    """List warnings, mutes, forced renames and bans, newest first."""
    request = pb.ListSanctionsRequest(player_id=await session.player_id(player))
    columns = (
        "sanction.given_at_ms sanction.sanction_id player_id sanction.kind in_force sanction.until_ms "
        "given_by sanction.reason"
    )
    return Rows(await session.pages(request, pb.ListSanctionsResponse, "records", limit), "records", columns)


class _BanRows(Rows):
    def text(self) -> str:
        """As release 0.1.0 printed them, for the scripts that read it."""
        return (
            "\n".join(
                f"{shown(each, 'recorded_at_ms')}  {'ban  ' if each.banned else 'unban'}  {each.player_id}  "
                + shown(each, "reason")
                for each in self.items
            )
            or "No bans are recorded."
        )


@command(app, "bans")
async def bans(session: Session, player: AnyPlayer = "", limit: Limit = 0) -> Rows:
    """List the recorded bans and unbans, newest first."""
    request = bans_pb.ListBanRecordsRequest(player_id=await session.player_id(player))
    return _BanRows(
        await session.pages(request, bans_pb.ListBanRecordsResponse, "records", limit), "records", ""
    )


@command(reports, "queue")
async def report_queue(session: Session, limit: Limit = LIMIT) -> Rows:
    """List the players with open reports, those with the most reporters first."""
    groups = await session.pages(pb.ListReportGroupsRequest(), pb.ListReportGroupsResponse, "groups", limit)
    columns = (
        "player.account.player_id reporters reports first_at_ms LATEST=latest.ground "
        "player.account.display_name"
    )
    return Rows(groups, "groups", columns, if_empty="No report is open.")


@command(reports, "list")
async def list_reports(
    session: Session,
    player: AnyPlayer = "",
    open_only: Annotated[bool, typer.Option("--open", help="Only those that are open.")] = False,
    limit: Limit = LIMIT,
) -> Rows:
    """List reports, newest first."""
    request = pb.ListReportsRequest(player_id=await session.player_id(player), open_only=open_only)
    columns = (
        "NUMBER=report_number reported_at_ms player_id kind ground outcome room_id text claimed_text comment"
    )
    return Rows(await session.pages(request, pb.ListReportsResponse, "reports", limit), "reports", columns)


@command(reports, "uphold")
async def uphold_reports(session: Session, player: Player, reason: Reason, through: Through = 0) -> Said:
    """Close a player's open reports as right. It gives no sanction."""
    return await _resolve(session, player, "upheld", through, reason)


@command(reports, "dismiss")
async def dismiss_reports(session: Session, player: Player, reason: Reason, through: Through = 0) -> Said:
    """Close a player's open reports as unfounded."""
    return await _resolve(session, player, "dismissed", through, reason)


@command(flags, "list")
async def list_flags(
    session: Session,
    state: Annotated[
        Literal["open", "confirmed", "dismissed"] | None, typer.Option(help="Only these.")
    ] = None,
    player: PlayerFilter = "",
    limit: Limit = LIMIT,
) -> Rows:
    """List flags, newest first."""
    request = flags_pb.ListFlagsRequest(
        state=chosen(flags_pb.FlagState, state), player_id=await session.player_id(player)
    )
    columns = (
        "flag_id raised_at_ms state evidence.grounds evidence.shared_matches PLAYERS=players.display_name"
    )
    return Rows(await session.pages(request, flags_pb.ListFlagsResponse, "flags", limit), "flags", columns)


@command(flags, "show")
async def show_flag(session: Session, flag_id: FlagId) -> Said:
    """Show a flag's evidence, and the matches and moves behind it."""
    return Said(await session.call(flags_pb.GetFlagRequest(flag_id=flag_id), flags_pb.GetFlagResponse))


@command(flags, "confirm")
async def confirm_flag(session: Session, flag_id: FlagId, reason: Reason) -> Said:
    """Find that a pair colluded. It gives no sanction."""
    request = flags_pb.DecideFlagRequest(flag_id=flag_id, state=flags_pb.FLAG_STATE_CONFIRMED, reason=reason)
    return Said(
        await session.call(request, flags_pb.DecideFlagResponse), "Confirmed. The pair stays apart in Ranked."
    )


@command(flags, "dismiss")
async def dismiss_flag(session: Session, flag_id: FlagId, reason: Reason) -> Said:
    """Find that a pair did not collude."""
    request = flags_pb.DecideFlagRequest(flag_id=flag_id, state=flags_pb.FLAG_STATE_DISMISSED, reason=reason)
    return Said(
        await session.call(request, flags_pb.DecideFlagResponse), "Dismissed. The pair may meet again."
    )


@command(words, "list")
async def list_words(session: Session) -> Rows:
    """List the filter's words."""
    return Rows(
        await session.call(pb.ListFilterWordsRequest(), pb.ListFilterWordsResponse),
        "words",
        "kind anywhere word",
    )


@command(words, "set")
async def set_word(
    session: Session,
    word: Word,
    reason: Reason,
    kind: Annotated[
        Literal["offensive", "reserved", "allowed"],
        typer.Option(help="A reserved word would pass for staff or a bot. An allowed one is innocent."),
    ] = "offensive",
    anywhere: Annotated[bool, typer.Option("--anywhere", help="Inside longer words too.")] = False,
) -> Said:
    """Add a word, or change one. Names that are in use stay."""
    listed = pb.FilterWord(word=word, kind=chosen(pb.WordKind, kind), anywhere=anywhere)
    stored = await session.call(pb.SetFilterWordRequest(word=listed, reason=reason), pb.SetFilterWordResponse)
    return Said(stored, f"Listed as {kind}: {stored.word.word}")


@command(words, "remove")
async def remove_word(session: Session, word: Word, reason: Reason) -> Said:
    """Take a word off the list."""
    request = pb.RemoveFilterWordRequest(word=word, reason=reason)
    return Said(await session.call(request, pb.RemoveFilterWordResponse), f"No longer listed: {word}")


@command(words, "try")
async def try_filter(
    session: Session, text: Annotated[str, typer.Argument(help="A name or a title.")]
) -> Said:
    """Say what the filter makes of a text."""
    tried = await session.call(pb.TryFilterRequest(text=text), pb.TryFilterResponse)
    word = tried.refused_for
    return Said(tried, f"Refused as {shown(word, 'kind')}, for: {word.word}" if word.word else "It passes.")


async def _sanction(
    session: Session, player: str, kind: str, ground: str | None, lasting_ms: int | None, reason: str
) -> Said:
    account = (await session.player(player)).account
    request = pb.GiveSanctionRequest(
        sanction_id=new_id(),
        player_id=account.player_id,
        kind=chosen(accounts_pb2.SanctionKind, kind),
        ground=chosen(accounts_pb2.Ground, ground),
        duration_ms=lasting_ms or 0,
        reason=reason,
    )
    given = await session.call(request, pb.GiveSanctionResponse)
    done = {"warning": "warned", "mute": "muted", "rename": "renamed", "ban": "banned"}[kind]
    until = f" until {moment(given.record.sanction.until_ms)}" if lasting_ms else ""
    return Said(given, f"{named(account)} is {done}{until}. The sanction is {request.sanction_id}.")


async def _resolve(session: Session, player: str, outcome: str, through: int, reason: str) -> Said:
    request = pb.ResolveReportsRequest(
        player_id=await session.player_id(player),
        through_report_number=through,
        outcome=chosen(pb.ReportOutcome, outcome),
        reason=reason,
    )
    closed = await session.call(request, pb.ResolveReportsResponse)
    return Said(closed, f"Reports {outcome}: {closed.resolved}")
