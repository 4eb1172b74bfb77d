"""A process's connection to the database server, as a DB-API driver. Statements meet their faults here."""

import asyncio
import zlib
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

from sqlalchemy.util import await_only

from taheet_simulator.core.faults import Fault, Faults
from taheet_simulator.core.process import Process
from taheet_simulator.core.trace import Mark, ids_in, shortened
from taheet_simulator.core.world import Wire
from taheet_simulator.edges.sql.server import (
    COMMIT,
    DATABASE,
    ROLLBACK,
    Disconnected,
    Mode,
    Request,
    Server,
    Session,
)
from taheet_simulator.edges.sql.store import Change, Result

_ON_STATEMENTS = (Fault.STATEMENT_LOST, Fault.STATEMENT_LATE, Fault.WIRE_CUT)
#: How often a broken connection is reset. Otherwise it says nothing more, and a time-out must find it.
_CHANCE_OF_RESET = 0.8


class Connection:
    def __init__(
        self,
        server: Server,
        faults: Faults,
        process: Process,
        store: str,
        idle_seconds: float,
        statement_seconds: float,
    ) -> None:
        self.mode = Mode.AUTOCOMMIT
        self._world, self._faults, self._process, self._store = server.world, faults, process, store
        self._statement_seconds = statement_seconds
        self._session = Session(server, store, process, idle_seconds)
        self._outward = Wire(server.world, process.name, DATABASE)
        self._inward = Wire(server.world, DATABASE, process.name)
        self._in_transaction = False
        self._silent = False
        process.attached[self] = None

    def cursor(self) -> "Cursor":
        return Cursor(self)

    def commit(self) -> None:
        self._end(COMMIT)

    def rollback(self) -> None:
        self._end(ROLLBACK)

    def close(self) -> None:
        if self._process.alive:
            self._process.attached.pop(self, None)
            self.sever()

    def sever(self) -> None:
        if not self._silent:
            self._outward.carry(self._session.hang_up)

    def _end(self, how: str) -> None:
        begun, self._in_transaction, self.mode = self._in_transaction, False, Mode.AUTOCOMMIT
        if begun:
            self.ask(how)

    def ask(self, sql: str, parameters: Any = (), many: bool = False) -> Result:
        self._in_transaction = self.mode is not Mode.AUTOCOMMIT
        answered: asyncio.Future[Result] = self._process.create_future()
        if self._process.alive and not self._silent:
            self._send(Request(sql, parameters, many, self.mode), answered)
        deadline = self._process.call_later(self._statement_seconds, _settle, answered, TimeoutError())
        try:
            return await_only(answered)
        finally:
            deadline.cancel()

    def _send(self, request: Request, answered: asyncio.Future[Result]) -> None:
        who, late = self._process.name, 0.0
        what, checksum = _summary(request.sql)
        self._world.note(
            Mark.DETAIL, who, f"{what} {zlib.crc32(repr(request.parameters).encode(), checksum):08x}"
        )
        if not self._session.closed:
            reads = request.mode is Mode.AUTOCOMMIT and what.startswith("SELECT")
            kind = "read" if reads else "lock" if what.startswith("SELECT") else what
            fault = self._faults.draw(f"{self._store} {kind}", _ON_STATEMENTS, self._process)
            if fault is Fault.STATEMENT_LOST and self._faults.strike(fault, who, what):
                self._break(answered)
                return
            if fault is Fault.STATEMENT_LATE:
                late = self._faults.delay(fault, who, what)
            elif fault is Fault.WIRE_CUT:
                self._faults.cut(who, DATABASE, what)
        self._outward.carry(self._session.handle, request, partial(self._answer, answered), late=late)

    def _answer(
        self, answered: asyncio.Future[Result], outcome: Result | Exception, committed: Sequence[Change]
    ) -> None:
        who = self._process.name
        if committed:
            tables = Counter(change.table for change in committed)
            what = ", ".join(f"{count} {table}" for table, count in tables.items())
            self._world.note(Mark.STEP, who, f"commits {what} {_about(committed)}")
            if self._process.alive and not answered.done():
                place = f"commit {self._store} {committed[0].table}"
                fault = self._faults.draw(place, (Fault.COMMIT_UNANSWERED,), self._process)
                if fault and self._faults.strike(fault, who, what):
                    self._break(answered)
                    return
        self._inward.carry(self._process.post, _settle, answered, outcome)

    def _break(self, answered: asyncio.Future[Result]) -> None:
        if self._world.random.random() < _CHANCE_OF_RESET:
            self._inward.carry(self._process.post, _settle, answered, Disconnected())
        # The server is not always told, and then only its idle time-out frees the locks.
        self._silent = self._world.random.random() > _CHANCE_OF_RESET


@lru_cache(2000)
def _summary(sql: str) -> tuple[str, int]:
    return " ".join(sql[:60].split()[:3]), zlib.crc32(sql.encode())


def _about(changes: Sequence[Change]) -> str:
    lines = (change.new for change in changes if change.table == "journal" and change.new)
    played = "".join(f" {shortened(row['room_id'])}#{row['number']} '{row['line']}'" for row in lines)
    rows = (change.new or change.old or {} for change in changes if change.table != "journal")
    texts = " ".join(value for row in rows for value in row.values() if isinstance(value, str))
    return f"[{ids_in(texts)}]{played}"


def _settle(answered: asyncio.Future[Result], outcome: Result | Exception) -> None:
    if answered.done():
        return
    if isinstance(outcome, Exception):
        answered.set_exception(outcome)
    else:
        answered.set_result(outcome)


class Cursor:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._take(Result())

    def _take(self, result: Result) -> None:
        self.description, self._rows, self.rowcount, self.lastrowid = result

    def execute(self, sql: str, parameters: Any = ()) -> None:
        self._take(self._connection.ask(sql, _plain(parameters)))

    def executemany(self, sql: str, rows: Any) -> None:
        self._take(self._connection.ask(sql, [_plain(row) for row in rows], many=True))

    def fetchmany(self, size: int | None = 1) -> Sequence[Any]:
        rows, self._rows = self._rows[:size], self._rows[size:] if size else ()
        return rows

    def fetchall(self) -> Sequence[Any]:
        return self.fetchmany(None)

    def fetchone(self) -> Any:
        return next(iter(self.fetchmany()), None)

    def close(self) -> None:
        self._rows = ()

    async def _async_soft_close(self) -> None:
        """SQLAlchemy asks this of an async driver."""


def _plain(parameters: Sequence[object]) -> list[object]:
    """A memoryview would show its address in the trace."""
    return [bytes(each) if isinstance(each, memoryview) else each for each in parameters]
