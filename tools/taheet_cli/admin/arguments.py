"""The arguments and options that many commands take, as operators type them."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

import typer

import taheet_text as text
from taheet_cli.remote import room_id_in
from taheet_platform.clock import now_ms

_UNIT_MS = {"s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000, "w": 604_800_000}
_DURATION = re.compile(r"([0-9]{1,6}) ?([smhdw])")


def duration_ms(typed: str) -> int:
    if not (parts := _DURATION.fullmatch(text.key(typed))) or not int(parts[1]):
        raise typer.BadParameter("give a length of time such as 90s, 30m, 12h, 7d or 2w")
    return int(parts[1]) * _UNIT_MS[parts[2]]


def _time_ms(typed: str, direction: int) -> int:
    if _DURATION.fullmatch(typed := text.key(typed)):
        return now_ms() + direction * duration_ms(typed)
    try:
        time = datetime.fromisoformat(typed.upper())
    except ValueError:
        raise typer.BadParameter("give a time such as 2027-01-31T18:00, or a length such as 12h") from None
    return round(time.replace(tzinfo=time.tzinfo or UTC).timestamp() * 1000)


def future(meaning: str) -> Any:
    help = f"{meaning}: 2027-01-31T18:00, or 12h from now."
    return typer.Option(parser=lambda typed: _time_ms(typed, +1), metavar="TIME", help=help)


def past(meaning: str) -> Any:
    help = f"{meaning}: 2027-01-31T18:00, or 12h ago."
    return typer.Option(parser=lambda typed: _time_ms(typed, -1), metavar="TIME", help=help)


def chosen(enum: Any, choice: str | None) -> Any:
    """The value in a protobuf enum: `offensive-name` is `GROUND_OFFENSIVE_NAME`, and no choice is 0."""
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    return enum.Value(prefix + choice.upper().replace("-", "_")) if choice else 0


def _room_id(typed: str) -> str:
    if not (room_id := room_id_in(typed)):
        raise typer.BadParameter("give a room's id, or a link to it")
    return room_id


_PLAYER = "A player's id, username, code or e-mail address"
Player = Annotated[str, typer.Argument(help=f"{_PLAYER}.")]
AnyPlayer = Annotated[str, typer.Argument(help=f"{_PLAYER}; everyone if left out.")]
PlayerFilter = Annotated[str, typer.Option("--player", help=f"Only this player's. {_PLAYER}.")]
Room = Annotated[str, typer.Argument(parser=_room_id, metavar="ROOM", help="A room's id, or a link to it.")]
RoomKind = Annotated[Literal["practice", "lounge", "ranked"] | None, typer.Option(help="Only this kind.")]
Reason = Annotated[str, typer.Option(help="Why. It is logged for good, so name no player in it.")]
ToldReason = Annotated[str, typer.Option(help="Why. It is logged, and the player can read it.")]
Limit = Annotated[int, typer.Option(min=0, help="At most this many; 0 for all.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]
LIMIT = 50
