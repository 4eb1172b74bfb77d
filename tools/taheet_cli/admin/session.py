"""What every `taheet admin` command does around its own work: it finds the server, signs in and prints."""

import inspect
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

import taheet_text as text
from taheet_cli.admin.output import Rows, Said, as_json
from taheet_cli.command import fail, new_app
from taheet_cli.remote import printable, with_client
from taheet_client import DEFAULT_URL, Client, Refused
from taheet_client.transport import Response, server_url
from taheet_launcher.credentials import read_credentials
from taheet_launcher.data_folder import DEFAULT_DATA
from taheet_launcher.errors import LaunchError
from taheet_launcher.state import read_state
from taheet_proto.accounts.v1.accounts_pb2 import Account
from taheet_proto.accounts.v1.moderation_pb2 import PlayerSummary, SearchPlayersRequest, SearchPlayersResponse

Work = TypeVar("Work", bound=Callable[..., Awaitable[Said | Rows]])

_LARGEST_PAGE = 100


class Session:
    def __init__(self, client: Client, credential: str) -> None:
        self.url, self.credential = client.url, credential
        self.operator, self.call = client.operator, client.operator.call

    async def pages(self, request: Any, response_type: type[Response], field: str, limit: int) -> Response:
        """A list's first `limit` items, or all of them, as one page."""
        whole: Any = None
        request.page_size = min(limit or _LARGEST_PAGE, _LARGEST_PAGE)
        async with aclosing(self.operator.pages(request, response_type)) as pages:
            async for page in pages:
                if whole is None:
                    whole = page
                else:
                    getattr(whole, field).extend(getattr(page, field))
                    whole.next_page_token = getattr(page, "next_page_token")  # noqa: B009
                if limit:
                    if (wanted := limit - len(getattr(whole, field))) <= 0:
                        break
                    request.page_size = min(wanted, _LARGEST_PAGE)
        answer: Response = whole
        return answer

    async def player(self, typed: str) -> PlayerSummary:
        """The one player who is meant. A display name never counts, because anyone can take it."""
        found: dict[str, PlayerSummary] = {}
        unknown = None
        try:
            one = await self.operator.find_player(typed)
            summary = PlayerSummary(account=one.account, banned=one.banned, deleted=one.deleted)
            found[one.account.player_id] = summary
        except Refused as refusal:
            if refusal.reason != "PLAYER_NOT_FOUND":
                raise
            unknown = refusal
        if text.key(typed) not in found:
            found |= {each.account.player_id: each for each in await self._by_code_or_address(typed)}
        if unknown and not found:
            raise unknown
        if len(found) > 1:
            fail(f"that is one player's username and another's code: give an id ({' or '.join(found)})")
        return found.popitem()[1]

    async def player_id(self, typed: str) -> str:
        """Empty for nobody in particular."""
        return typed and (await self.player(typed)).account.player_id

    async def _by_code_or_address(self, typed: str) -> list[PlayerSummary]:
        try:
            players = (await self.call(SearchPlayersRequest(query=typed), SearchPlayersResponse)).players
            if "@" in typed:
                return [each for each in players if each.email.lower() == text.email_address(typed).lower()]
            code = text.code(typed)
            return [each for each in players if code and text.code(each.account.player_code) == code]
        except text.BadText:
            return []
        except Refused as refusal:
            # The public port has no search.
            if refusal.reason not in ("UNKNOWN_METHOD", "INVALID_FIELD"):
                raise
            return []


def named(account: Account) -> str:
    return f"{printable(account.display_name)} ({account.player_id})".lstrip()


def group(parent: typer.Typer, name: str, summary: str) -> typer.Typer:
    parent.add_typer(app := new_app(summary), name=name)
    return app


def command(app: typer.Typer, name: str) -> Callable[[Work], Work]:
    """Makes a command of `async def work(session, ...)`, with the options that all have."""

    def add(work: Work) -> Work:
        def run(url: str, data: Path, json: bool, csv: bool = False, **own: object) -> None:
            if json and csv:
                fail("choose --json or --csv, not both", 2)
            if any(
                isinstance(each, str) and each.encode(errors="ignore").decode() != each
                for each in own.values()
            ):
                fail("an argument is not UTF-8", 2)
            result = _operate(url, data, lambda session: work(session, **own))
            print(
                as_json(result.answer)
                if json
                else result.csv()
                if csv and isinstance(result, Rows)
                else result.text()
            )
            if getattr(result.answer, "next_page_token", ""):
                print("There are more: raise --limit, or give 0 for all.", file=sys.stderr)
            if isinstance(result, Said) and result.failed:
                raise typer.Exit(1)

        signature = inspect.signature(work)
        shared = inspect.signature(_options).parameters
        options = [
            each for each in shared.values() if each.name != "csv" or signature.return_annotation is Rows
        ]
        parameters = [*list(signature.parameters.values())[1:], *options]
        # Typer reads a command's options from these.
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        app.command(name, help=work.__doc__)(run)
        return work

    return add


def _options(
    *,
    url: Annotated[
        str,
        typer.Option(
            envvar=["TAHEET_CONSOLE_URL", "TAHEET_URL"],
            help="The console's address; by default the data folder's.",
        ),
    ] = "",
    data: Annotated[Path, typer.Option(help="The data folder of a local system.")] = DEFAULT_DATA,
    json: Annotated[
        bool, typer.Option("--json", help="Print the server's answer as one line of JSON.")
    ] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print every field of the list as CSV.")] = False,
) -> None:
    """The options that `command` adds."""


def _operate(url: str, data: Path, work: Callable[[Session], Awaitable[Said | Rows]]) -> Said | Rows:
    url, credential = _server(url, data.expanduser())

    async def run(client: Client) -> Said | Rows:
        try:
            return await work(Session(client, credential))
        except Refused as refusal:
            if refusal.reason != "UNKNOWN_METHOD":
                raise
            fail(f"{url} does not take this call: give the console's address with --url (UNKNOWN_METHOD)")

    return with_client(url, run, operator_token=credential)


def _server(url: str, data: Path) -> tuple[str, str]:
    """Its address, and the credential to show there."""
    token = os.environ.get("TAHEET_OPERATOR_TOKEN", "").strip()
    try:
        state = read_state(data)
        own = [state.console_url or state.url, state.url] if state else []
        url = server_url(url or (own[0] if own else DEFAULT_URL))
        # A data folder's credential goes only to the system that runs on that folder.
        if (
            not token
            and url.replace("//localhost:", "//127.0.0.1:") in own
            and (kept := read_credentials(data))
        ):
            token = kept.operator
    except (LaunchError, ValueError) as error:
        fail(str(error), 2)
    if not token:
        cause = f"the system in {data} is not at {url}" if state else f"no system is running on {data}"
        fail(f"no operator credential: TAHEET_OPERATOR_TOKEN is not set, and {cause} (see --data)", 2)
    if not (token.isascii() and token.isprintable()):
        fail("TAHEET_OPERATOR_TOKEN holds a character that no credential has", 2)
    return url, token
