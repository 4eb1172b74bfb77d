"""`taheet admin`: what an operator does to a running system."""

from taheet_cli.admin import charts, moderation, players, rooms, settings, social, staff, tournaments
from taheet_cli.command import new_app

app = new_app(
    "Operate a running system through its console's port. The credential is TAHEET_OPERATOR_TOKEN or, for a "
    "local system, the one in its data folder. Times are in UTC."
)
for part in (players, social, moderation, rooms, tournaments, settings, charts, staff):
    app.add_typer(part.app)
