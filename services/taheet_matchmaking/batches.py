"""A Batcher that runs for as long as the service does."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from taheet_platform.batching import Batcher
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings

Item = TypeVar("Item")
Result = TypeVar("Result")


def batched(
    service: Service[ServiceSettings],
    name: str,
    handle: Callable[[list[Item]], Awaitable[Sequence[Result | Exception]]],
    longest: float = 0.06,
) -> Callable[[Item], Awaitable[Result]]:
    """A function of one item, whose concurrent calls share a call of `handle`."""
    batcher = Batcher[Item, Result](name, handle, longest=longest, clock=service.clock)
    service.spawn(name, batcher.run())
    return batcher.submit
