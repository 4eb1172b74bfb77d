"""Messages in protobuf's JSON mapping. Its converter is plain Python, so a long one is done in pieces."""

import asyncio
import json
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from taheet_gateway.policy.refusals import malformed

#: About this much of a message is converted before the event loop gets a turn.
PIECE_BYTES = 1024


def parse(text: bytes, message: Message) -> None:
    if not text.lstrip().startswith(b"{"):
        raise malformed("it is not a JSON object")
    try:
        # As in other Connect servers, so that a client may be newer than this one.
        json_format.Parse(text.decode(), message, ignore_unknown_fields=True)
    except (json_format.ParseError, ValueError, RecursionError) as error:
        cause = str(error).partition("\n")[0][:200].rstrip(".")
        if _is_from_a_lookup(error):
            cause = "a name in it has half of a surrogate pair"
        raise malformed(cause.encode(errors="replace").decode()) from None


def _is_from_a_lookup(error: BaseException | None) -> bool:
    """protobuf's tables fail on a name that is not Unicode, in words that show an address in memory."""
    while error is not None and not isinstance(error, SystemError):
        error = error.__cause__ or error.__context__
    return error is not None


def line(value: object) -> bytes:
    """The newline means nothing in JSON, and lets a shell read a stream by lines."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


async def in_pieces(message: Any) -> dict[str, Any]:
    """What `MessageToDict` gives. It empties the message."""
    converted = 0

    async def convert(part: Any) -> dict[str, Any]:
        nonlocal converted
        if converted > PIECE_BYTES:
            converted = 0
            await asyncio.sleep(0)
        inner: dict[str, Any] = {}
        for field, value in part.ListFields() if part.ByteSize() > PIECE_BYTES else ():
            if field.message_type and not field.message_type.GetOptions().map_entry:
                each = [await convert(one) for one in (value if field.is_repeated else [value])]
                inner[field.json_name] = each if field.is_repeated else each[0]
                part.ClearField(field.name)
        converted += part.ByteSize() + 1
        return json_format.MessageToDict(part) | inner

    return await convert(message)
