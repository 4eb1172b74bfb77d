"""The database server: its clock, its sessions with their time-outs, deadlocks, restarts and backups."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from taheet_simulator.core.process import Process
from taheet_simulator.core.world import START_MS, World
from taheet_simulator.edges.sql.store import (
    Blocked,
    Change,
    Result,
    Store,
    Transaction,
    open_image,
    result_of,
)

DATABASE = "database"
#: PostgreSQL's `deadlock_timeout`.
DEADLOCK_SECONDS = 1
COMMIT, ROLLBACK = "COMMIT", "ROLLBACK"


class ServerError(sqlite3.OperationalError):
    def __init__(self, sqlstate: str, text: str) -> None:
        super().__init__(text)
        self.sqlstate = sqlstate


class Disconnected(ServerError):
    def __init__(self) -> None:
        super().__init__("08006", "the connection is closed")


class Mode(Enum):
    AUTOCOMMIT = auto()
    READ_COMMITTED = auto()
    #: REPEATABLE READ, for reads.
    SNAPSHOT = auto()


class Request(NamedTuple):
    sql: str
    parameters: Any = ()
    many: bool = False
    mode: Mode = Mode.AUTOCOMMIT


#: Takes the outcome, and the changes that the request has committed.
Answer = Callable[[Result | Exception, Sequence[Change]], None]


class Server:
    def __init__(self, world: World, images: Mapping[str, bytes]) -> None:
        self.world = world
        self.ahead_ms = 0
        #: Each is told of every commit that changed a row: in which store, by whom, and what.
        self.on_commit: list[Callable[[str, Process, Sequence[Change]], None]] = []
        self.sessions: dict[Session, None] = {}
        self.down_until = 0.0
        self.stores: dict[str, Store] = {}
        self.restore(images)

    def now_ms(self) -> int:
        return START_MS + int(self.world.now * 1000) + self.ahead_ms

    def backup(self) -> dict[str, bytes]:
        """Every store as of one moment."""
        return {name: store.image() for name, store in self.stores.items()}

    def restore(self, images: Mapping[str, bytes]) -> None:
        self.close()
        self.stores = {name: Store(image, self.now_ms) for name, image in images.items()}

    def close(self) -> None:
        self.restart(0)
        for store in self.stores.values():
            store.close()

    def restart(self, seconds: float) -> None:
        self.down_until = self.world.now + seconds
        for session in [*self.sessions]:
            session.terminate()


class Session:
    """It runs one request at a time. One that waits for a lock goes on even if its client has gone."""

    def __init__(self, server: Server, name: str, process: Process, idle_seconds: float) -> None:
        self.closed = False
        self._server, self._world = server, server.world
        self._name, self._store = name, server.stores[name]
        self._process = process
        self._idle_seconds = idle_seconds
        self._transaction: Transaction | None = None
        self._snapshot: sqlite3.Connection | None = None
        self._failed = False
        self._waiting: Answer | None = None
        self._abandoned = False
        self._requests = 0
        server.sessions[self] = None

    def handle(self, request: Request, answer: Answer) -> None:
        self._requests += 1
        if self._world.now < self._server.down_until:
            self.terminate()
        if self.closed:
            answer(Disconnected(), ())
        elif request.sql in (COMMIT, ROLLBACK):
            self._failed = False
            answer(Result(), self._end(commit=request.sql == COMMIT))
        elif self._failed:
            answer(ServerError("25P02", "the transaction is aborted"), ())
        else:
            self._run(request, answer)

    def hang_up(self) -> None:
        """The client has closed its end."""
        self._abandoned = True
        if not self._waiting:
            self.terminate()

    def terminate(self) -> None:
        self.closed = True
        self._server.sessions.pop(self, None)
        self._end(commit=False)
        if answer := self._waiting:
            self._waiting = None
            answer(Disconnected(), ())

    def _run(self, request: Request, answer: Answer) -> None:
        transaction = self._transaction = self._transaction or Transaction()
        try:
            if request.mode is Mode.SNAPSHOT:
                self._snapshot = self._snapshot or open_image(self._store.image())
                result = result_of(self._snapshot.execute(request.sql, request.parameters))
            else:
                result = self._store.run(transaction, request.sql, request.parameters, request.many)
        except Blocked:
            assert transaction.waits_for
            self._waiting = answer
            transaction.waits_for.waiters.append(partial(self._world.after, 0, self._go_on, request, answer))
            self._world.after(DEADLOCK_SECONDS, self._look_for_deadlock, request, answer)
        except sqlite3.Error as error:
            self._conclude(request, answer, error)
        else:
            self._conclude(request, answer, result)

    def _go_on(self, request: Request, answer: Answer) -> None:
        if self._waiting is answer:
            self._run(request, answer)

    def _look_for_deadlock(self, request: Request, answer: Answer) -> None:
        if self._waiting is answer and (mine := self._transaction):
            other, seen = mine.waits_for, []
            while other and other is not mine and other not in seen:
                seen.append(other)
                other = other.waits_for
            if other is mine:
                self._conclude(request, answer, ServerError("40P01", "deadlock detected"))

    def _conclude(self, request: Request, answer: Answer, outcome: Result | Exception) -> None:
        self._waiting, failed, alone = None, isinstance(outcome, Exception), request.mode is Mode.AUTOCOMMIT
        committed = self._end(commit=not failed) if failed or alone else ()
        if not alone:
            self._failed = failed
            if self._idle_seconds:
                self._world.after(self._idle_seconds, self._end_if_idle, self._requests)
        answer(outcome, committed)
        if self._abandoned:
            self.terminate()

    def _end_if_idle(self, requests: int) -> None:
        if requests == self._requests:
            self.terminate()

    def _end(self, *, commit: bool) -> Sequence[Change]:
        transaction, self._transaction, self._snapshot = self._transaction, None, None
        if transaction is None:
            return ()
        self._store.end(transaction, commit=commit)
        if not (commit and transaction.changes):
            return ()
        for listener in self._server.on_commit:
            listener(self._name, self._process, transaction.changes)
        return transaction.changes
