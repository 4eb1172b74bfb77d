"""The table against what it has announced on NATS, which is a witness outside the database.

A database that goes back in time, as after a failover to an asynchronous standby, takes every service's
schema back together. They then still agree with each other, and only the stream remembers what was lost.
"""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from nats.aio.client import Client
from nats.errors import Error as NatsError
from nats.js import api
from sqlalchemy import select

from taheet_audit.reading import PAGE
from taheet_audit.report import Check, Report
from taheet_platform.bus import STREAM, access_to_nats
from taheet_platform.database import Database, UnusableDatabase
from taheet_platform.feeds import MATCH_FINISHED
from taheet_platform.logs import brief
from taheet_platform.settings import ServiceSettings
from taheet_proto.game.v1.game_pb2 import MatchResult
from taheet_table.storage.archive import read_result
from taheet_table.storage.schema import ARCHIVE, ROOMS

PATIENCE_SECONDS = 10
_STORED = select(ROOMS.c.room_id, ROOMS.c.removed_outcome, ARCHIVE.c.result).outerjoin(
    ARCHIVE, ARCHIVE.c.room_id == ROOMS.c.room_id
)


async def check_announcements(nats_url: str, table_url: str, password: str, report: Report) -> None:
    """Raises UnusableDatabase if NATS cannot be read."""
    table = Database(table_url, "table", password=password)
    try:
        async with aclosing(_announced(nats_url)) as pages:
            # A result is announced after its commit, so a read that follows the page cannot be too early.
            async for page in pages:
                query = _STORED.where(ROOMS.c.room_id.in_([result.room_id for result in page]))
                async with table.read() as connection:
                    stored = {row.room_id: row for row in await connection.execute(query)}
                for result in page:
                    row = stored.get(result.room_id)
                    if row is None or not row.removed_outcome:
                        _compare(result, row and row.result, report)
    finally:
        await table.close()


def _compare(announced: MatchResult, stored: bytes | None, report: Report) -> None:
    report.announced_results += 1
    if stored is None:
        report.find(Check.ANNOUNCED, announced.room_id, "its result was announced, and the table has lost it")
    elif read_result(stored) != announced:
        report.find(Check.ANNOUNCED, announced.room_id, "it has another result than the one announced")


async def _announced(nats_url: str) -> AsyncGenerator[list[MatchResult], None]:
    """The results that the stream holds now, a page at a time."""

    async def stay_quiet(_: Exception) -> None:
        """The error that ends the attempts is raised."""

    # The other TAHEET_NATS_* variables apply as they do to a service.
    settings = ServiceSettings.model_validate({"nats_url": nats_url, "service_token": "no service is called"})
    client = Client()
    try:
        await client.connect(
            **access_to_nats(settings), max_reconnect_attempts=1, reconnect_time_wait=0, error_cb=stay_quiet
        )
        # It has no name, so NATS removes it soon after the audit has gone.
        config = api.ConsumerConfig(ack_policy=api.AckPolicy.NONE, inactive_threshold=60)
        reader = await client.jetstream(timeout=PATIENCE_SECONDS).pull_subscribe(
            MATCH_FINISHED, stream=STREAM, config=config
        )
        left = (await reader.consumer_info()).num_pending or 0
        while left > 0:
            messages = await reader.fetch(min(left, PAGE), PATIENCE_SECONDS)
            left = min(left - len(messages), messages[-1].metadata.num_pending)
            yield [read_result(message.data) for message in messages]
    except (NatsError, OSError) as error:
        raise UnusableDatabase(f"the stream on NATS cannot be read: {brief(error)}") from None
    finally:
        if client.is_connected:
            await client.close()
