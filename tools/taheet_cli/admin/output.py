"""A command's result as words, a table, CSV or JSON. In each, what people wrote stays text."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, TypeAlias

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from rich.cells import cell_len

from taheet_cli.remote import printable

Cell: TypeAlias = str | int | float

_MOMENT = re.compile(r"(at|until|since|end|day)_ms$")
# In some languages a spreadsheet also starts a cell after a semicolon.
_FORMULA = re.compile(r"(^|;)(?=[\s\"\u200c\u200d]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


@dataclass(frozen=True)
class Said:
    answer: Message
    #: Without them, the answer is shown field by field.
    words: str = ""
    failed: bool = False

    def text(self) -> str:
        return "\n".join(map(printable, self.words.split("\n") if self.words else _details(self.answer)))


@dataclass(frozen=True)
class Rows:
    answer: Message
    #: The answer's repeated field.
    field: str
    #: The table's, with spaces: `player.account.username`, or `HEADING=path`. CSV has every field.
    columns: str
    heading: str = ""
    if_empty: str = "None."

    def text(self) -> str:
        columns = [each.rpartition("=")[::2] for each in self.columns.split()]
        rows = [[self.cell(item, path) or "-" for _, path in columns] for item in self.items]
        if rows:
            rows.insert(0, [_label(title or path.rpartition(".")[2]).upper() for title, path in columns])
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
            for row in rows
        ]
        return "\n".join(filter(None, [printable(self.heading), *map(str.rstrip, lines or [self.if_empty])]))

    def cell(self, item: Any, path: str) -> str:
        return shown(item, path)

    def csv(self) -> str:
        descriptor: Any = self.answer.DESCRIPTOR
        paths, out = list(_paths(descriptor.fields_by_name[self.field].message_type)), io.StringIO()
        writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerow(path.removesuffix("_ms") if _MOMENT.search(path) else path for path in paths)
        for item in self.items:
            cells = (_cell(item, path) for path in paths)
            writer.writerow(_FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in cells)
        return out.getvalue().removesuffix("\n")

    @property
    def items(self) -> Sequence[Any]:
        items: Sequence[Any] = getattr(self.answer, self.field)
        return items


def as_json(answer: Message) -> str:
    """Protobuf's JSON form, on one line and in ASCII."""
    fields = json_format.MessageToDict(
        answer, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )
    return json.dumps(fields)


def moment(unix_ms: int) -> str:
    return f"{datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=unix_ms):%Y-%m-%d %H:%M:%SZ}"


def shown(message: Message, path: str) -> str:
    return str(_cell(message, path))


def _cell(message: Message, path: str) -> Cell:
    values = list(_values(message, path))
    return values[0] if len(values) == 1 else ", ".join(str(each) or "-" for each in values)


def _values(message: Any, path: str) -> Iterator[Cell]:
    name, _, rest = path.partition(".")
    field, value = message.DESCRIPTOR.fields_by_name[name], getattr(message, name)
    if field.has_presence and not message.HasField(name):
        return
    for each in value if field.is_repeated else [value]:
        yield from _values(each, rest) if rest else [_scalar(field, each)]


def _scalar(field: Any, value: Any) -> Cell:
    if field.enum_type:
        names = {each.number: each.name for each in field.enum_type.values}
        prefix = names[0].removesuffix("UNSPECIFIED")
        return names.get(value, str(value)).removeprefix(prefix).lower().replace("_", "-") if value else ""
    if field.type == FieldDescriptor.TYPE_BOOL:
        return "yes" if value else "no"
    if _MOMENT.search(field.name):
        return moment(value) if value else ""
    if isinstance(value, bytes):
        return value.hex()
    return printable(value) if isinstance(value, str) else round(value, 2)


def _paths(descriptor: Descriptor) -> Iterator[str]:
    for field in descriptor.fields:
        if field.message_type:
            yield from (f"{field.name}.{path}" for path in _paths(field.message_type))
        else:
            yield field.name


def _label(name: str) -> str:
    return (name.removesuffix("_ms") if _MOMENT.search(name) else name).replace("_", " ")


def _details(message: Any) -> Iterator[str]:
    """The fields that are set, as an outline."""
    for field, value in message.ListFields():
        if not field.message_type:
            yield f"{_label(field.name)}: {_cell(message, field.name)}"
            continue
        yield f"{_label(field.name)}:"
        for part in value if field.is_repeated else [value]:
            for number, line in enumerate(_details(part)):
                yield f"{'-' if field.is_repeated and not number else ' '} {line}"
