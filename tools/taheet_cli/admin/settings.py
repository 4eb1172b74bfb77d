"""Commands for what changes without a restart."""

from typing import Annotated, Literal

import typer

from taheet_cli.admin.arguments import LIMIT, Limit, Reason, Yes, chosen, future
from taheet_cli.admin.output import Rows, Said, moment
from taheet_cli.admin.session import Session, command, group
from taheet_cli.command import fail, new_app
from taheet_client import new_id
from taheet_proto.accounts.v1 import bulletin_pb2 as pb
from taheet_proto.accounts.v1.announcements_pb2 import Announcement
from taheet_proto.accounts.v1.operator_pb2 import RotateSigningKeyRequest, RotateSigningKeyResponse
from taheet_proto.economy.v1 import operator_pb2 as coins_pb
from taheet_proto.game.v1 import game_pb2
from taheet_proto.matchmaking.v1 import operator_pb2 as queues_pb
from taheet_proto.matchmaking.v1.maintenance_pb2 import Maintenance
from taheet_proto.table.v1 import operator_pb2 as table_pb

app = new_app()
announcements = group(app, "announcements", "Tell every player something.")
maintenance = group(app, "maintenance", "Start no new match, and let the running ones end.")
minimum_version = group(app, "minimum-version", "The oldest client that may start a match.")
queues = group(app, "queues", "The Ranked queues on offer.")
daily_bonus = group(app, "daily-bonus", "The coins that a player can claim each day.")
retention = group(app, "retention", "How long finished matches are kept.")

QueueId = Annotated[str, typer.Argument(help="Lowercase letters, digits, - and _.")]

_QUEUE = "queue_id seats stake stages speed bots_fill waiting"


@command(announcements, "list")
async def list_announcements(session: Session, limit: Limit = LIMIT) -> Rows:
    """List announcements, the latest end first."""
    listed = await session.pages(
        pb.ListAnnouncementsRequest(), pb.ListAnnouncementsResponse, "announcements", limit
    )
    return Rows(listed, "announcements", "announcement_id starts_at_ms ends_at_ms english arabic")


@command(announcements, "add")
async def add_announcement(
    session: Session,
    arabic: Annotated[str, typer.Option(help="One line of up to 300 characters.")],
    english: Annotated[str, typer.Option(help="The same in English.")],
    until: Annotated[int, future("Its end")],
    reason: Reason,
    start: Annotated[int | None, future("Its start, if not at once")] = None,
    replace: Annotated[str, typer.Option(metavar="ID", help="In the place of this one.")] = "",
) -> Said:
    """Announce something."""
    announcement = Announcement(
        announcement_id=replace or new_id(),
        arabic=arabic,
        english=english,
        starts_at_ms=start or 0,
        ends_at_ms=until,
    )
    put = await session.call(
        pb.PutAnnouncementRequest(announcement=announcement, reason=reason), pb.PutAnnouncementResponse
    )
    showing = f"from {moment(put.announcement.starts_at_ms)} until {moment(until)}"
    return Said(put, f"Announcement {announcement.announcement_id} shows {showing}.")


@command(announcements, "remove")
async def remove_announcement(
    session: Session,
    announcement_id: Annotated[str, typer.Argument(help="From `announcements list`.")],
    reason: Reason,
) -> Said:
    """Take an announcement down."""
    request = pb.RemoveAnnouncementRequest(announcement_id=announcement_id, reason=reason)
    removed = await session.call(request, pb.RemoveAnnouncementResponse)
    return Said(removed, "It is taken down." if removed.found else "There is no such announcement.")


@command(maintenance, "show")
async def show_maintenance(session: Session) -> Said:
    """Say whether maintenance is on."""
    mode = await session.call(queues_pb.GetMaintenanceModeRequest(), queues_pb.GetMaintenanceModeResponse)
    return Said(mode, _maintenance(mode.maintenance))


@command(maintenance, "on")
async def start_maintenance(
    session: Session,
    reason: Reason,
    until: Annotated[int | None, future("The end to tell players of")] = None,
) -> Said:
    """Turn maintenance on. It lasts until it is turned off."""
    request = queues_pb.SetMaintenanceModeRequest(on=True, expected_end_ms=until or 0, reason=reason)
    mode = await session.call(request, queues_pb.SetMaintenanceModeResponse)
    return Said(mode, _maintenance(mode.maintenance))


@command(maintenance, "off")
async def end_maintenance(session: Session, reason: Reason) -> Said:
    """Turn maintenance off."""
    mode = await session.call(
        queues_pb.SetMaintenanceModeRequest(reason=reason), queues_pb.SetMaintenanceModeResponse
    )
    return Said(mode, _maintenance(mode.maintenance))


@command(minimum_version, "show")
async def show_minimum_version(session: Session) -> Said:
    """Say what the minimum is."""
    minimum = await session.call(pb.GetMinimumClientVersionRequest(), pb.GetMinimumClientVersionResponse)
    return Said(minimum, _minimum(minimum.version))


@command(minimum_version, "set")
async def set_minimum_version(
    session: Session, version: Annotated[str, typer.Argument(help="Such as 0.2.0.")], reason: Reason
) -> Said:
    """Refuse older clients new matches."""
    request = pb.SetMinimumClientVersionRequest(version=version, reason=reason)
    minimum = await session.call(request, pb.SetMinimumClientVersionResponse)
    return Said(minimum, _minimum(minimum.version))


@command(minimum_version, "clear")
async def clear_minimum_version(session: Session, reason: Reason) -> Said:
    """Let any client play."""
    return await set_minimum_version(session, "", reason)


@command(queues, "list")
async def list_queues(session: Session) -> Rows:
    """List the queues, with how many wait in each."""
    return Rows(
        await session.call(queues_pb.GetQueuesRequest(), queues_pb.GetQueuesResponse), "queues", _QUEUE
    )


@command(queues, "set")
async def set_queue(
    session: Session,
    queue_id: QueueId,
    reason: Reason,
    seats: Annotated[int | None, typer.Option(min=2, max=13, help="A new queue needs it.")] = None,
    stake: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="Coins a stage. A new queue needs it.")
    ] = None,
    stages: Annotated[int | None, typer.Option(min=1, max=9, help="Stages in a match.")] = None,
    speed: Annotated[
        Literal["relaxed", "normal", "fast"] | None, typer.Option(help="The turn clock.")
    ] = None,
) -> Rows:
    """Add a queue, or change one. Those who wait in a changed queue must join it again."""
    terms, version = await _queue_terms(session)
    terms.setdefault(queue_id, queues_pb.QueueTerms(queue_id=queue_id)).MergeFrom(
        queues_pb.QueueTerms(
            seats=seats or 0, stake=stake or 0, stages=stages or 0, speed=chosen(game_pb2.Speed, speed)
        )
    )
    if not (terms[queue_id].seats and terms[queue_id].stake):
        fail("a new queue needs --seats and --stake", 2)
    return await _set_queues(session, list(terms.values()), version, reason)


@command(queues, "remove")
async def remove_queue(session: Session, queue_id: QueueId, reason: Reason) -> Rows:
    """Take a queue off offer."""
    terms, version = await _queue_terms(session)
    if terms.pop(queue_id, None) is None:
        fail(f"there is no queue {queue_id!r}")
    if not terms:
        fail("that is the last queue. To stop all matches, turn maintenance on")
    return await _set_queues(session, list(terms.values()), version, reason)


@command(queues, "reset")
async def reset_queues(session: Session, reason: Reason) -> Rows:
    """Go back to the queues of the installation's setting."""
    return await _set_queues(session, [], 0, reason)


@command(daily_bonus, "show")
async def show_daily_bonus(session: Session) -> Said:
    """Say how large it is."""
    bonus = await session.call(coins_pb.GetDailyBonusRequest(), coins_pb.GetDailyBonusResponse)
    return Said(
        bonus, f"The daily bonus is {bonus.coins:,} coins. The setting gives {bonus.default_coins:,}."
    )


@command(daily_bonus, "set")
async def set_daily_bonus(
    session: Session,
    coins: Annotated[
        int, typer.Argument(min=0, max=2**63 - 1, help="0 goes back to the installation's setting.")
    ],
    reason: Reason,
) -> Said:
    """Change it."""
    bonus = await session.call(
        coins_pb.SetDailyBonusRequest(coins=coins, reason=reason), coins_pb.SetDailyBonusResponse
    )
    return Said(bonus, f"The daily bonus is {bonus.coins:,} coins.")


@command(retention, "show")
async def show_retention(session: Session) -> Said:
    """Say how long."""
    kept = await session.call(table_pb.GetRetentionRequest(), table_pb.GetRetentionResponse)
    oldest = f" The oldest ended at {moment(kept.oldest_match_at_ms)}." if kept.oldest_match_at_ms else ""
    return Said(kept, _retention(kept.days) + oldest)


@command(retention, "set")
async def set_retention(
    session: Session,
    days: Annotated[int, typer.Argument(min=0, max=3650, help="At least 30; 0 keeps them for ever.")],
    reason: Reason,
    yes: Yes = False,
) -> Said:
    """Change it. Older matches are removed, and cannot be brought back."""
    if days and not yes:
        typer.confirm(f"Remove every match that is over {days} days old, for good?", abort=True, err=True)
    kept = await session.call(
        table_pb.SetRetentionRequest(days=days, reason=reason), table_pb.SetRetentionResponse
    )
    return Said(kept, _retention(kept.days))


@command(app, "rotate-keys")
async def rotate_keys(
    session: Session,
    revoke_old_keys: Annotated[
        bool, typer.Option("--revoke-old-keys", help="For a leaked key: refuse the old keys' tokens at once.")
    ] = False,
    reason: Annotated[str, typer.Option(help="Why, for the log. A named operator must give it.")] = "",
) -> Said:
    """Sign access tokens with a new key. Nobody is signed out."""
    request = RotateSigningKeyRequest(revoke_old_keys=revoke_old_keys, reason=reason)
    rotated = await session.call(request, RotateSigningKeyResponse)
    return Said(rotated, f"Tokens are now signed with key {rotated.key_id}.")


def _maintenance(mode: Maintenance) -> str:
    if not mode.since_ms:
        return "Maintenance is off."
    expected = f" Players expect it to end at {moment(mode.expected_end_ms)}." if mode.expected_end_ms else ""
    return f"Maintenance has been on since {moment(mode.since_ms)}.{expected}"


def _minimum(version: str) -> str:
    return f"A client older than {version} starts no match." if version else "Any client may start a match."


def _retention(days: int) -> str:
    return f"Matches are kept for {days} days." if days else "Matches are kept for ever."


async def _queue_terms(session: Session) -> tuple[dict[str, queues_pb.QueueTerms], int]:
    now = await session.call(queues_pb.GetQueuesRequest(), queues_pb.GetQueuesResponse)
    return {
        each.queue_id: queues_pb.QueueTerms(
            queue_id=each.queue_id, seats=each.seats, stake=each.stake, stages=each.stages, speed=each.speed
        )
        for each in now.queues
    }, now.version


async def _set_queues(session: Session, terms: list[queues_pb.QueueTerms], version: int, reason: str) -> Rows:
    request = queues_pb.SetQueuesRequest(queues=terms, version=version, reason=reason)
    return Rows(await session.call(request, queues_pb.SetQueuesResponse), "queues", _QUEUE)
