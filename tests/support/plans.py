"""Finding statements whose cost grows with a table, from SQLite's own plans."""

import re
from contextlib import asynccontextmanager

import sqlalchemy as sa


@asynccontextmanager
async def no_table_is_scanned(database):
    """Fails if a statement that the block runs reads all of a table."""
    seen = {}

    def note(connection, cursor, statement, parameters, context, many):
        if statement.split()[0] in ("SELECT", "UPDATE", "DELETE"):
            seen[statement] = parameters[0] if many else parameters

    sa.event.listen(database.engine.sync_engine, "before_cursor_execute", note)
    yield
    sa.event.remove(database.engine.sync_engine, "before_cursor_execute", note)
    assert seen, "the block ran no statement"
    scans = []
    async with database.read() as connection:
        for statement, parameters in seen.items():
            for *_, step in await connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", parameters):
                if (scanned := re.match(r"SCAN (\w+)", step)) and scanned[1] != "CONSTANT":
                    scans.append(f"{step}: {statement}")
    assert not scans, "\n".join(scans)
