"""The Python client of TAHEET, over the public API like any other app.

    async with Client("http://localhost:8080") as client:
        await client.accounts.create_guest("Layla")
        async with client.table(await client.matchmaking.practice(speed="instant")) as table:
            result = await table.play_out(lambda state: state.legal[0])

Names load on first use, so `taheet_client.frames` can be imported without aiohttp or protobuf.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from taheet_client.channel import Patience as Patience
    from taheet_client.channel import new_id as new_id
    from taheet_client.client import DEFAULT_URL as DEFAULT_URL
    from taheet_client.client import Client as Client
    from taheet_client.records import DealCheck as DealCheck
    from taheet_client.records import stage_records as stage_records
    from taheet_client.records import verify_deals as verify_deals
    from taheet_client.refusals import Code as Code
    from taheet_client.refusals import Refused as Refused
    from taheet_client.refusals import Unreachable as Unreachable
    from taheet_client.room_feed import Connection as Connection
    from taheet_client.room_state import RoomState as RoomState
    from taheet_client.table import Table as Table
    from taheet_client.table import Update as Update
else:
    _HOMES = {
        "DEFAULT_URL": "client",
        "Client": "client",
        "Code": "refusals",
        "Connection": "room_feed",
        "DealCheck": "records",
        "Patience": "channel",
        "Refused": "refusals",
        "RoomState": "room_state",
        "Table": "table",
        "Unreachable": "refusals",
        "Update": "table",
        "new_id": "channel",
        "stage_records": "records",
        "verify_deals": "records",
    }
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
