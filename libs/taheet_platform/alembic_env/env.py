"""Alembic runs this file for every service; `taheet_platform.migrations` supplies the connection."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"],
    transactional_ddl=True,
    version_table=context.config.attributes["version_table"],
)
context.run_migrations()
