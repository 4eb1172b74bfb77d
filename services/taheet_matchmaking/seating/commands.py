"""Players' commands on one kind of row, such as tickets, many to a transaction."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from taheet_matchmaking.batches import batched
from taheet_matchmaking.seating.entrants import read_entrants
from taheet_matchmaking.seating.seating import Seating
from taheet_matchmaking.storage.transaction import LockedRows, Transaction
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings

Rows = TypeVar("Rows", bound=LockedRows[Any])
Result = TypeVar("Result")

# Between transactions, under load only. Commands that are answered together come back together, so the gap
# also gathers the look-ups and the openings that follow.
LONGEST_GAP_SECONDS = 0.3


class _Command(NamedTuple):
    key: str
    apply: Callable[[Any], Any]
    entrant: str


class Commands(Generic[Rows]):
    def __init__(self, service: Service[ServiceSettings], seating: Seating, rows: type[Rows]) -> None:
        self._seating = seating
        self._rows = rows
        self._submit = batched(service, "commit commands", self._commit, longest=LONGEST_GAP_SECONDS)

    async def run(self, key: str, apply: Callable[[Rows], Result], entrant: str = "") -> Result:
        """Lock the row `key` and `apply`, which may be run more than once and must check before it changes.

        `entrant` is the player whom it may give a place; their place and new name are read for it.
        """
        command = _Command(key, apply, entrant)
        result: Result = await self._seating.once_free(entrant, lambda: self._submit(command))
        return result

    async def _commit(self, commands: list[_Command]) -> list[Any]:
        entrants = {command.entrant for command in commands if command.entrant}

        async def work(transaction: Transaction) -> list[Any]:
            # Places first: a repeat that sees its first try's place then also sees its ticket or Lounge.
            await read_entrants(transaction, entrants)
            rows = transaction.part(self._rows)
            await rows.lock({command.key for command in commands})
            return [_outcome(command, rows) for command in commands]

        return await self._seating.store.transact(work)


def _outcome(command: _Command, rows: object) -> object:
    try:
        return command.apply(rows)
    except Exception as error:
        return error
