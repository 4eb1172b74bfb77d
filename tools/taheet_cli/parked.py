"""`taheet parked`."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from taheet_cli.command import fail, new_app
from taheet_launcher.credentials import read_credentials
from taheet_launcher.data_folder import DEFAULT_DATA
from taheet_launcher.ports import LOOPBACK
from taheet_launcher.state import read_state
from taheet_platform.harness import read_settings
from taheet_platform.peers import Peer
from taheet_platform.refusals import Refusal
from taheet_platform.service import CannotStart, Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.platform.v1 import parked_pb2 as pb
from taheet_proto.platform.v1.parked_pb2_grpc import ParkedEventServiceStub

app = new_app(
    "List, retry and discard the events that a service could not apply.\n\n"
    "In a service's pod it asks that service; elsewhere, every service of the `taheet up` on --data."
)

Result = TypeVar("Result")

FOLLOWERS = ("economy", "ranking", "matchmaking", "history", "social")
SHORTEST_DIGEST = 8
CALL_SECONDS = 120

Data = Annotated[
    Path | None, typer.Option(help="The data folder of `taheet up`.", show_default=str(DEFAULT_DATA))
]
Only = Annotated[str | None, typer.Option("--service", help=f"Only one of {', '.join(FOLLOWERS)}.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one line of JSON, with each event's content.")]
DIGESTS = "As `list` shows them."


@app.command("list")
def list_events(data: Data = None, service: Only = None, as_json: AsJson = False) -> None:
    """Show each parked event, and why it failed."""
    parked = _ask_each(data, service, _list)
    if as_json:
        events = [_as_json(name, event) for name, events in parked.items() for event in events]
        print(json.dumps({"parked": events}))
    else:
        _show("Parked", parked)


@app.command()
def retry(
    digests: Annotated[list[str] | None, typer.Argument(help=f"{DIGESTS} By default, all.")] = None,
    data: Data = None,
    service: Only = None,
) -> None:
    """Try to apply parked events now. The exit status is 1 if any stays parked."""
    request = pb.RetryParkedRequest(digests=_whole(digests or [], data, service))
    answers = _ask_each(
        data,
        service,
        lambda peer: peer.call(
            ParkedEventServiceStub(peer.channel).RetryParked, request, timeout=CALL_SECONDS
        ),
    )
    _show("Applied", {name: answer.applied for name, answer in answers.items()})
    if _show("Still parked", {name: answer.still_parked for name, answer in answers.items()}):
        raise typer.Exit(1)


@app.command()
def discard(
    digests: Annotated[list[str], typer.Argument(help=DIGESTS)], data: Data = None, service: Only = None
) -> None:
    """Give parked events up. The stakes of a discarded result stay held, and the audit reports them."""
    request = pb.DiscardParkedRequest(digests=_whole(digests, data, service))
    answers = _ask_each(
        data, service, lambda peer: peer.call(ParkedEventServiceStub(peer.channel).DiscardParked, request)
    )
    _show("Discarded", {name: answer.discarded for name, answer in answers.items()})


async def _list(peer: Peer) -> Sequence[pb.ParkedEvent]:
    listing = ParkedEventServiceStub(peer.channel).ListParked
    return (await peer.call(listing, pb.ListParkedRequest(), timeout=CALL_SECONDS)).events


def _whole(beginnings: Sequence[str], data: Path | None, service: str | None) -> list[str]:
    known = {event.digest for events in _ask_each(data, service, _list).values() for event in events}
    whole = []
    for typed in beginnings:
        found = [digest for digest in known if digest.startswith(typed.strip().lower())]
        if len(found) != 1 or len(typed.strip()) < SHORTEST_DIGEST:
            fail(f"{typed!r} is not the digest of one parked event: see `taheet parked list`", 2)
        whole += found
    return whole


def _ask_each(
    data: Path | None, only: str | None, ask: Callable[[Peer], Awaitable[Result]]
) -> dict[str, Result]:
    if only not in (None, *FOLLOWERS):
        fail(f"{only!r} follows no events; choose one of {', '.join(FOLLOWERS)}", 2)

    async def run() -> dict[str, Result]:
        settings, addresses = _places(data, only)
        answers = {}
        for name, address in addresses.items():
            peer = Service("parked", settings).dial(address)
            try:
                answers[name] = await ask(peer)
            except Refusal as refusal:
                fail(f"{name} at {address} gave no list of parked events ({refusal})", 2)
            finally:
                await peer.close()
        return answers

    try:
        return asyncio.run(run())
    except CannotStart as error:
        fail(str(error), 2)


def _places(data: Path | None, only: str | None) -> tuple[ServiceSettings, dict[str, str]]:
    if data is None and "TAHEET_SERVICE_TOKEN" in os.environ:
        settings = read_settings(ServiceSettings)
        host = "localhost" if settings.bind_host in (None, "0.0.0.0") else settings.host
        return settings, {"this service": f"{f'[{host}]' if ':' in host else host}:{settings.port}"}
    folder = data or DEFAULT_DATA
    state, credentials = read_state(folder), read_credentials(folder)
    if not (state and credentials):
        fail(f"no `taheet up` is running on {folder}: start it, or name its folder with --data", 2)
    children = [
        child for child in state.children.values() if child.service in ((only,) if only else FOLLOWERS)
    ]
    addresses = {child.service: f"{LOOPBACK}:{child.port}" for child in children}
    return ServiceSettings(service_token=credentials.service), addresses


def _as_json(service: str, event: pb.ParkedEvent) -> dict[str, object]:
    return {
        "service": service,
        "subject": event.subject,
        "digest": event.digest,
        "cause": event.cause,
        "parked_at_ms": event.parked_at_ms,
        "event": json.loads(event.json or "null"),
    }


def _show(title: str, events: dict[str, Sequence[pb.ParkedEvent]]) -> int:
    count = sum(map(len, events.values()))
    print(f"{title}: {count or 'none'}")
    for service, own in events.items():
        for event in own:
            at = datetime.fromtimestamp(event.parked_at_ms / 1000, UTC).strftime("%Y-%m-%d %H:%M UTC")
            print(f"  {event.digest[:12]}  {service}  {event.subject}  {at}  {event.cause}")
    return count
