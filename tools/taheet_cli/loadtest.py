"""`taheet loadtest`."""

from taheet_cli.command import new_app
from taheet_cli.loadtest_matchmaking import matchmaking
from taheet_cli.loadtest_tables import tables
from taheet_cli.loadtest_tournament import tournament

app = new_app("Put a running system under load.")
app.command()(tables)
app.command()(matchmaking)
app.command()(tournament)
