"""`taheet up`: NATS and every service as children of this process."""

import contextlib
import os
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from taheet_launcher.child import Child
from taheet_launcher.credentials import Credentials, read_credentials, write_credentials
from taheet_launcher.data_folder import DEFAULT_DATA, claim, database_url, log_file
from taheet_launcher.nats import LocalNats
from taheet_launcher.ports import LOOPBACK, check_free, free_port
from taheet_launcher.postgres import check_reachable
from taheet_launcher.services import SERVICES, Place, ServiceProcess, command_to_type, shared_variables
from taheet_launcher.state import ChildState, State, remove_state, write_state
from taheet_launcher.supervisor import Supervisor
from taheet_launcher.wakeups import Wakeups

# The gateway opens last, so whoever sees it ready finds every part behind it ready too.
START_ORDER = [
    ("nats",),
    ("table", "history", "matchmaking", "accounts", "economy", "ranking", "social"),
    ("gateway",),
]
# Callers stop before those they call, so that the work in hand can finish.
STOP_ORDER = [
    ("gateway", "matchmaking"),
    ("table", "history", "social"),
    ("accounts", "economy", "ranking"),
    ("nats",),
]
DAILY_TOURNAMENT = "20:00 Asia/Riyadh"


@dataclass(frozen=True)
class Options:
    port: int  # 0 takes a free one
    data: Path
    table_workers: int
    matchmaking_replicas: int
    database_url: str | None
    console_port: int = 0  # 0 takes a free one


def up(options: Options) -> None:
    """Run until asked to stop. Raises LaunchError, with no process left behind, if a part cannot start."""
    with claim(options.data):
        if options.port:
            check_free(LOOPBACK, options.port)
        if options.console_port:
            check_free(LOOPBACK, options.console_port, "--console-port")
        if options.database_url:
            check_reachable(options.database_url)
        port, console_port = options.port or free_port(), options.console_port or free_port()
        launch = Launch(replace(options, data=options.data.resolve(), port=port, console_port=console_port))
        with Wakeups() as wakeups:
            launch.run(wakeups)


def say(line: str) -> None:
    # A terminal that has closed must not take the system down in mid-drain.
    with contextlib.suppress(OSError):
        print(line, flush=True)


class Launch:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._url = f"http://{LOOPBACK}:{options.port}"
        self._console_url = f"http://{LOOPBACK}:{options.console_port}"
        self._ready = False
        credentials = self._credentials()
        self._nats = LocalNats(options.data, credentials.nats)
        places = self._place_services()
        shared = shared_variables(list(places.values()), self._nats.url, credentials)
        self._mail_folder = os.environ.get("TAHEET_MAIL_FOLDER") or str(options.data / "mail")
        shared["TAHEET_MAIL_FOLDER"] = self._mail_folder
        shared["TAHEET_PUBLIC_URL"] = os.environ.get("TAHEET_PUBLIC_URL") or self._url
        shared["TAHEET_DAILY_TOURNAMENT"] = os.environ.get("TAHEET_DAILY_TOURNAMENT", DAILY_TOURNAMENT)
        shared["TAHEET_CONSOLE_HOST"], shared["TAHEET_CONSOLE_PORT"] = LOOPBACK, str(options.console_port)
        shared["TAHEET_CONSOLE_URL"] = os.environ.get("TAHEET_CONSOLE_URL") or self._console_url
        self._places: dict[Child, Place] = {self._nats: Place("nats", self._nats.port, self._nats.admin_port)}
        for name, place in places.items():
            database = {
                "TAHEET_DATABASE_URL": database_url(options.data, place.service, options.database_url)
            }
            child = ServiceProcess(name, place, log_file(options.data, name), shared | database)
            self._places[child] = place

    def run(self, wakeups: Wakeups) -> None:
        supervisor = Supervisor(self._options.data, wakeups, say, self._publish)
        try:
            for services in START_ORDER:
                supervisor.start(self._children(services))
            [gateway] = self._children(("gateway",))
            supervisor.wait_for(gateway, f"{self._url}/readyz")
            if not wakeups.stop:
                self._ready = True
                self._publish()
                self._greet()
                supervisor.keep_running()
            say("Stopping. Matches in progress resume at the next start.")
        finally:
            for services in STOP_ORDER:
                supervisor.stop(self._children(services))
            remove_state(self._options.data)

    def _credentials(self) -> Credentials:
        stored = read_credentials(self._options.data) or Credentials()
        credentials = replace(
            stored,
            service=os.environ.get("TAHEET_SERVICE_TOKEN") or stored.service,
            operator=os.environ.get("TAHEET_OPERATOR_TOKEN") or stored.operator,
        )
        write_credentials(self._options.data, credentials)
        return credentials

    def _place_services(self) -> dict[str, Place]:
        replicas = {"table": self._options.table_workers, "matchmaking": self._options.matchmaking_replicas}
        places: dict[str, Place] = {}
        for service in SERVICES:
            if service in replicas:
                places |= {f"{service}-{n + 1}": Place(service) for n in range(replicas[service])}
            else:
                places[service] = (
                    Place(service, self._options.port) if service == "gateway" else Place(service)
                )
        return places

    def _children(self, services: tuple[str, ...]) -> list[Child]:
        return [child for child, place in self._places.items() if place.service in services]

    def _publish(self) -> None:
        children = {
            child.name: ChildState(
                place.service, child.pid, place.port, place.admin_port, str(child.log), child.starts
            )
            for child, place in self._places.items()
        }
        state = State(
            os.getpid(),
            self._url,
            self._ready,
            self._options.database_url,
            self._nats.url,
            children,
            self._console_url,
        )
        try:
            write_state(self._options.data, state)
        except OSError as error:
            say(f"Warning: cannot write the state file in {self._options.data}: {error.strerror}")

    def _greet(self) -> None:
        if os.environ.get("TAHEET_RATE_LIMITS", "").lower() == "off":
            say("Warning: rate limits are off (TAHEET_RATE_LIMITS=off). Use this only for local load tests.")
        mail = "sent by SMTP" if os.environ.get("TAHEET_SMTP_URL") else self._mail_folder
        data = self._options.data
        data_option = "" if data == DEFAULT_DATA.resolve() else f" --data {shlex.quote(str(data))}"
        say(
            "TAHEET is ready.\n"
            f"  Play in a browser:   {self._url}\n"
            f"  Play in a terminal:  {command_to_type()} play --url {self._url}\n"
            f"  Operator's console:  {self._console_url}\n"
            f"  Sign in to it:       {command_to_type()} admin console{data_option}\n"
            f"  Data and logs:       {data}\n"
            f"  Mail to players:     {mail}\n"
            "Ctrl-C stops it."
        )
