"""The check that a worker still holds its lease, made inside each of its writes."""

from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_table.storage.schema import WORKERS

#: Picks a lease's row, given its `parameters`.
IS_HELD = (WORKERS.c.worker_id == sa.bindparam("me")) & (WORKERS.c.epoch == sa.bindparam("my_epoch"))
_FENCE = sa.select(WORKERS.c.epoch).where(IS_HELD).with_for_update(read=True)


class Lease(NamedTuple):
    worker_id: str
    epoch: int

    @property
    def parameters(self) -> dict[str, object]:
        return {"me": self.worker_id, "my_epoch": self.epoch}


class Fenced(Exception):
    """The lease is gone, so nothing was written."""


async def fence(connection: AsyncConnection, lease: Lease) -> None:
    """Start a transaction with this: the lease then cannot be taken away until the transaction ends."""
    if await connection.scalar(_FENCE, lease.parameters) is None:
        raise Fenced
