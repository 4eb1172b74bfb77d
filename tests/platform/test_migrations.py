"""Which code may open which database."""

import pytest
import sqlalchemy as sa

from taheet_platform import migrations
from taheet_platform.database import Database, UnusableDatabase


def release(tmp_path, *breaks):
    """A folder with one revision for each flag, each of which adds a table."""
    folder = tmp_path / f"release-{len(breaks)}"
    folder.mkdir()
    for number, breaking in enumerate(breaks, 1):
        (folder / f"{number:04}_step.py").write_text(
            "from alembic import op\n"
            f"revision, down_revision = '{number:04}', {f'{number - 1:04}' if number > 1 else None!r}\n"
            f"breaks_older_code = {breaking}\n"
            f"def upgrade(): op.execute('CREATE TABLE step_{number} (n integer)')\n"
        )
    return folder


@pytest.fixture
async def database(database_url):
    database = Database(database_url, "table")
    yield database
    await database.close()


async def start(database, folder):
    await migrations.prepare(database, folder, apply=True, wait_seconds=0)


async def test_older_code_opens_a_newer_database_until_a_revision_shuts_it_out(database, tmp_path):
    first, second, third, fourth = (release(tmp_path, *(False, False, True, False)[:n]) for n in range(1, 5))
    for folder in (first, second, first, second, fourth, third):
        await start(database, folder)
    for folder in (first, second):
        with pytest.raises(UnusableDatabase, match="revision 0003, newer than this code"):
            await start(database, folder)


async def test_a_database_of_the_first_release_is_migrated_and_still_reads_as_that_release(
    database, tmp_path
):
    await start(database, release(tmp_path, False))
    async with database.write() as connection:
        await connection.execute(sa.text("DROP TABLE schema_revision"))
    second = release(tmp_path, False, False)
    assert not await migrations.is_current(database, second)
    await start(database, second)
    async with database.read() as connection:
        assert await connection.scalar(sa.text("SELECT count(*) FROM step_2")) == 0
        assert await connection.scalar(sa.text("SELECT version_num FROM alembic_version")) == "0001"
