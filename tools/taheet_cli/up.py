from pathlib import Path
from typing import Annotated

import typer

from taheet_cli.command import fail, new_app
from taheet_launcher.data_folder import DEFAULT_DATA
from taheet_launcher.errors import LaunchError
from taheet_launcher.up import Options, up

app = new_app()


@app.command()
def run(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The public port; 0 takes a free one.")] = 8080,
    data: Annotated[Path, typer.Option(metavar="DIR", help="Where data and logs are kept.")] = DEFAULT_DATA,
    table_workers: Annotated[int, typer.Option(min=1, max=32, help="Processes that run matches.")] = 2,
    matchmaking_replicas: Annotated[int, typer.Option(min=1, max=32, help="Matchmaking processes.")] = 1,
    database_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar="TAHEET_DATABASE_URL",
            help="A postgresql:// URL; each service gets its own schema. Without it, SQLite files in DIR.",
        ),
    ] = None,
    console_port: Annotated[
        int,
        typer.Option(
            min=0, max=65535, envvar="TAHEET_CONSOLE_PORT", help="The console's port; 0 takes a free one."
        ),
    ] = 0,
) -> None:
    """Start NATS and every service on this machine, and restart any that dies.

    Ctrl-C or SIGTERM stops them all. TAHEET_* variables are passed on to the services.
    """
    if database_url and not database_url.startswith(
        ("postgresql://", "postgres://", "postgresql+asyncpg://")
    ):
        fail("--database-url must start with postgresql://. Leave it out for SQLite files in --data.", 2)
    if port and console_port == port:
        fail("--console-port must not be the same as --port.", 2)
    try:
        up(
            Options(
                port,
                data.expanduser(),
                table_workers,
                matchmaking_replicas,
                database_url or None,
                console_port,
            )
        )
    except LaunchError as error:
        fail(str(error))
