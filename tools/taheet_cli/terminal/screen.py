"""What the player sees and types.

Everything is a line that scrolls by. A capable terminal also pins a board and the prompt below them.
Values are never read as markup, and others' text passes through `printable`.
"""

import asyncio
import io
import os
import signal
import string
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.text import Text

from taheet_cli.remote import printable
from taheet_cli.terminal.keyboard import Keyboard, Quit
from taheet_cli.terminal.refusal_words import REFUSALS
from taheet_cli.terminal.words import WORDS
from taheet_client import Refused
from taheet_text import spelling

YES = ("y", "yes", "accept", "ن", "نعم")
NO = ("n", "no", "decline", "ل", "لا")
QUIT = ("q", "quit", "exit", "خروج")

_SUITS = {"S": ("♠", "bold"), "H": ("♥", "bold red"), "D": ("♦", "bold yellow"), "C": ("♣", "bold green")}
# In right-to-left text these marks keep "A♠" and "-50" in their own order.
_LEFT_TO_RIGHT = "\u200e"


def language_of_locale() -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "ar" if locale.startswith("ar") else "en"


def tidy(line: str) -> str:
    """A typed choice in lower case, with the digits of any script as 0 to 9 and no unseen marks."""
    return spelling.ascii_digits(spelling.tidy(line)).lower()


def number_in(line: str, low: int, high: int) -> int | None:
    return int(line) if line.isdecimal() and low <= int(line) <= high else None


class Screen:
    def __init__(self, language: str, *, plain: bool) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        self.console = Console(markup=False, emoji=False, highlight=False)
        self.unicode = self.console.encoding.startswith("utf")
        self.language = language if self.unicode else "en"
        self.keyboard = Keyboard(self.redraw)
        self.board: Callable[[], RenderableType] | None = None
        self.prompt = Text()
        self.pinned = self.keyboard.person and self.console.is_interactive and not plain
        self._secret = False
        self._live = Live(
            console=self.console, auto_refresh=False, transient=True, vertical_overflow="visible"
        )
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        if task := asyncio.current_task():
            # Leave the terminal as it was found, also when told to stop.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        if self.pinned:
            self._stack.enter_context(self.keyboard.editing())
            self._stack.enter_context(self._live)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def text(self, key: str, style: str = "", /, **values: object) -> Text:
        return self._fill(WORDS[key], style, values)

    def _fill(self, templates: tuple[str, str], style: str, values: dict[str, object]) -> Text:
        text = Text(style=style)
        for literal, field, _, _ in string.Formatter().parse(templates[self.language == "ar"]):
            text.append(literal if self.unicode else literal.replace("·", "|").replace("→", "->"))
            if field:
                value = values[field]
                text.append(value if isinstance(value, Text) else printable(str(value)))
        return text

    def card(self, card: str, style: str = "") -> Text:
        symbol, colour = _SUITS[card[1]]
        face = card[0].replace("T", "10") + (symbol if self.unicode else card[1])
        return Text(self._in_own_order(face), style or colour)

    def cards(self, cards: Sequence[str]) -> Text:
        return Text(" ").join(self.card(card) for card in cards)

    def signed(self, amount: int) -> Text:
        style = "green" if amount > 0 else "red" if amount else ""
        return Text(self._in_own_order(f"{amount:+,}" if amount else "0"), style)

    def _in_own_order(self, text: str) -> str:
        return f"{_LEFT_TO_RIGHT}{text}{_LEFT_TO_RIGHT}" if self.language == "ar" else text

    def show(self, what: RenderableType = "") -> None:
        # Left to wrap by itself, a terminal keeps a line whole for copying and for searching.
        self.console.print(what, soft_wrap=isinstance(what, Text) and not self.pinned)

    def say(self, key: str, style: str = "", /, **values: object) -> None:
        self.show(self.text(key, style, **values))

    def heading(self, key: str, /, **values: object) -> None:
        self.show()
        self.say(key, "bold cyan", **values)

    def option(self, choice: object, label: Text) -> None:
        self.show(Text.assemble((f"{choice!s:>3}  ", "bold cyan"), label))

    def refused(self, refusal: Refused) -> None:
        if refusal.reason in REFUSALS:
            self.show(self._fill(REFUSALS[refusal.reason], "yellow", {}))
        else:
            self.say("refused", "yellow", cause=refusal)

    def redraw(self) -> None:
        if self.pinned:
            line = Text.assemble(self._answer(self.keyboard.typed), (" ", "reverse"))
            self._live.update(Group(self.board(), line) if self.board else line, refresh=True)

    def _answer(self, typed: str) -> Text:
        shown = "*" * len(typed) if self._secret else printable(typed)
        lead = Text.assemble(self.prompt, " ") if self.pinned and self.prompt else Text()
        return Text.assemble(lead, ("> ", "bold cyan"), shown)

    def offer(self, prompt: Text, board: Callable[[], RenderableType] | None = None) -> None:
        """Pin a board and a prompt or, where nothing can be pinned, print them."""
        self.prompt, self.board = prompt, board
        if self.pinned:
            self.redraw()
            return
        if board:
            self.show(board())
        if prompt:
            self.show(prompt)

    async def read(self, *, echo: bool = True) -> str:
        line = await self.keyboard.line()
        if (self.pinned and echo) or not self.keyboard.person:
            self.show(self._answer(line))
        return line

    async def ask(self, key: str, /, **values: object) -> str:
        self.offer(self.text(key, "bold", **values))
        try:
            return await self.read()
        finally:
            self.offer(Text())

    async def ask_secret(self, key: str) -> str:
        self._secret = True
        try:
            with self.keyboard.unechoed():
                return await self.ask(key)
        finally:
            self._secret = False

    async def choice(self, key: str, /, **values: object) -> str:
        line = tidy(await self.ask(key, **values))
        if line in QUIT:
            raise Quit
        return line

    async def confirm(self, key: str, default: bool, /, **values: object) -> bool:
        while True:
            question = self.text(key, **values)
            line = await self.choice("default_yes" if default else "default_no", question=question)
            if not line or line in YES + NO:
                return line in YES if line else default

    async def number(self, key: str, low: int, high: int, default: int) -> int:
        while True:
            line = await self.choice("number", what=self.text(key), low=low, high=high, default=default)
            if (number := number_in(line or str(default), low, high)) is not None:
                return number

    async def pick(self, key: str, options: Sequence[str], default: str) -> str:
        """One of some words, by its number or its name."""
        labels = [self.text(option).plain for option in options]
        listed = ", ".join(f"{number} {label}" for number, label in enumerate(labels, 1))
        while True:
            line = await self.choice("pick", what=self.text(key), options=listed, default=self.text(default))
            for number, (option, label) in enumerate(zip(options, labels, strict=True), 1):
                if (line or default) in (str(number), option, label):
                    return option
