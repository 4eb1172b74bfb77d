"""Asking the hosts how they are, without holding up the players' event loop."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Any

from tests.support.waiting import eventually

from taheet_launcher.probes import get

#: It only ends a run that is stuck. The times that are promised are asserted by the scenarios.
PATIENCE_SECONDS = 60


async def until(condition: Callable[[], Any | Awaitable[Any]], what: str) -> Any:
    return await eventually(condition, what, PATIENCE_SECONDS)


async def text_at(url: str) -> str:
    """Empty unless the answer is 200."""
    await asyncio.sleep(0.1)  # Whoever asks does so again and again, and the hosts have better to do.
    status, text = await asyncio.to_thread(get, url, 5)
    return text if status == 200 else ""


async def json_at(url: str) -> dict[str, Any]:
    return dict(json.loads(await text_at(url) or "{}"))
