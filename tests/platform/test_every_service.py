"""What must hold for each service alike."""

import asyncio
import importlib
import pkgutil

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from taheet_platform import event_tables, migrations
from taheet_platform.database import FALLBACK_SCHEMAS, Database, UnusableDatabase
from taheet_platform.refusals import Common, Reason
from taheet_proto.api.v1 import api_pb2

STORING = ["accounts", "matchmaking", "table", "economy", "ranking", "social"]


def definition(service):
    return importlib.import_module(f"taheet_{service}.service").DEFINITION


def published_reasons(*modules):
    enums = (module.DESCRIPTOR.enum_types_by_name.get("Reason") for module in modules)
    return {value.name.removeprefix("REASON_") for enum in enums if enum for value in enum.values}


def test_the_common_refusals_are_those_of_the_api():
    assert {*Common.__members__, "UNSPECIFIED"} == published_reasons(api_pb2)


@pytest.mark.parametrize("service", STORING)
def test_every_refusal_is_in_the_services_api_under_its_own_name(service):
    definition(service)
    package = importlib.import_module(f"taheet_proto.{service}.v1")
    modules = [
        importlib.import_module(f"{package.__name__}.{m.name}")
        for m in pkgutil.iter_modules(package.__path__)
    ]
    published = published_reasons(*(module for module in modules if module.__name__.endswith("_pb2")))
    (reasons,) = [
        kind for kind in Reason.__subclasses__() if kind.__module__.startswith(f"taheet_{service}.")
    ]
    assert set(reasons.__members__) <= published
    # Two members with the same status and text would be one, and go out under the first name.
    assert len(list(reasons)) == len(reasons.__members__)


async def test_migrations_build_the_schema_that_the_code_expects_even_when_they_race(database_url):
    for service in STORING:
        url = database_url.replace("test.db", f"{service}.db")
        replicas = [Database(url, service) for _ in range(2)]
        folder = definition(service).migrations
        await asyncio.gather(
            *(migrations.prepare(each, folder, apply=True, wait_seconds=60) for each in replicas)
        )
        modules = pkgutil.walk_packages([str(folder.parent)], f"taheet_{service}.")
        (schema,) = [importlib.import_module(each.name) for each in modules if each.name.endswith(".schema")]
        (metadata,) = {table.metadata for table in vars(schema).values() if isinstance(table, sa.Table)} - {
            event_tables.METADATA
        }

        def is_own(name, kind, _, service=service):
            prefix = f"{service}_" if service in FALLBACK_SCHEMAS else ""
            platforms = {*event_tables.METADATA.tables, "alembic_version"}
            return kind != "table" or (name.startswith(prefix) and name.removeprefix(prefix) not in platforms)

        def differences(connection, metadata=metadata, is_own=is_own):
            options = {"include_name": is_own}
            return compare_metadata(MigrationContext.configure(connection, opts=options), metadata)

        async with replicas[0].read() as connection:
            assert await connection.run_sync(differences) == []
        for each in replicas:
            await each.close()


async def test_a_database_newer_than_the_code_is_refused(database_url):
    database, folder = Database(database_url, "table"), definition("table").migrations
    with pytest.raises(UnusableDatabase, match="run `taheet migrate table`"):
        await migrations.prepare(database, folder, apply=False, wait_seconds=0)
    await migrations.migrate(database, folder)
    async with database.write() as connection:
        await connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(UnusableDatabase, match="revision 9999, newer than this code"):
        await migrations.prepare(database, folder, apply=True, wait_seconds=600)
    await database.close()
