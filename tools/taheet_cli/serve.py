from typing import Annotated, Any

import typer

from taheet_cli.command import fail, new_app
from taheet_cli.loading import load
from taheet_launcher.open_files import raise_open_file_limit
from taheet_launcher.services import SERVICES, package_of
from taheet_platform import harness

app = new_app()

ServiceName = Annotated[str, typer.Argument(metavar="SERVICE", help=f"One of {', '.join(SERVICES)}.")]


def definition_of(service: str) -> harness.Definition[Any]:
    if service not in SERVICES:
        fail(f"there is no service {service!r}; choose one of {', '.join(SERVICES)}", 2)
    definition: harness.Definition[Any] = load(f"{package_of(service)}.service").DEFINITION
    return definition


@app.command()
def serve(service: ServiceName) -> None:
    """Run one service, set up by TAHEET_* variables, until SIGTERM or Ctrl-C."""
    raise_open_file_limit()
    raise typer.Exit(harness.run(definition_of(service)))
