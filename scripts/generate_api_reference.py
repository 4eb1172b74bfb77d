"""Writes docs/api.md and docs/operator-api.md from the comments and options in `proto/`."""

import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from generated_files import ROOT, write_or_check
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto, FileDescriptorSet

from taheet_gateway.policy.public_api import files_for
from taheet_gateway.policy.routes import Route, every_method, public_routes
from taheet_proto.api.v1 import api_pb2

INTRODUCTION = """# {title}

Generated from [proto/](../proto/taheet) by `make api-reference`. {where}
In JSON a field's name is in lowerCamelCase, a 64-bit number is a string, and a default value is left out.
"""
PLAYERS = "[clients.md](clients.md) says how to call it."
OPERATORS = "These calls are on the [console's port](console.md). The rest is in [api.md](api.md)."
# The numbers by which a comment's path in a descriptor names the parts of a file, and the members of each.
PACKAGE, MESSAGES, ENUMS, SERVICES, MEMBERS = 2, 4, 5, 6, 2


class File:
    def __init__(
        self, described: FileDescriptorProto, routes: dict[str, Route], pages: dict[str, str]
    ) -> None:
        """`routes` is by path, and `pages` says by a type's full name where else it is described."""
        self._file = described
        self._routes = routes
        self._pages = pages
        self._comments = {tuple(at.path): at.leading_comments for at in described.source_code_info.location}

    def lines(self) -> Iterator[str]:
        file = self._file
        yield from (f"## {file.name}", "")
        if about := self._comment(PACKAGE):
            yield from (about, "")
        for number, service in enumerate(file.service):
            prefix = f"/{file.package}.{service.name}/"
            rows = [
                (
                    f"`{method.name}`",
                    self._link(method.input_type),
                    self._answer(method),
                    self._who(route),
                    note,
                )
                for method, note in self._members(service.method, SERVICES, number)
                if (route := self._routes.get(prefix + method.name))
            ]
            if rows:
                columns = ("Method", "Request", "Response", "Caller", "")
                yield from self._section(service.name, self._comment(SERVICES, number), columns, rows)
        for number, message in enumerate(file.message_type):
            fields = [
                (f"`{field.name}`", str(field.number), self._type(field, message), note)
                for field, note in self._members(message.field, MESSAGES, number)
            ]
            about = self._comment(MESSAGES, number)
            yield from self._section(message.name, about, ("Field", "No.", "Type", ""), fields)
        for number, enum in enumerate(file.enum_type):
            values = [
                (f"`{v.name}`", str(v.number), note) for v, note in self._members(enum.value, ENUMS, number)
            ]
            yield from self._section(enum.name, self._comment(ENUMS, number), ("Value", "No.", ""), values)

    def _comment(self, *path: int) -> str:
        return re.sub(r"\s+", " ", self._comments.get(path, "")).strip().replace("|", "\\|")

    def _members(self, members: Iterable[Any], *path: int) -> Iterator[tuple[Any, str]]:
        return ((member, self._comment(*path, MEMBERS, index)) for index, member in enumerate(members))

    def _section(
        self, name: str, about: str, columns: Sequence[str], rows: Sequence[Sequence[str]]
    ) -> Iterator[str]:
        yield from (f"### {self._file.package}.{name}", "", about, "")
        if rows:
            yield from (f"| {' | '.join(row)} |" for row in (columns, ["---"] * len(columns), *rows))
            yield ""

    def _link(self, type_name: str) -> str:
        anchor = type_name.replace(".", "").lower()
        return f"[{type_name.rpartition('.')[2]}]({self._pages.get(type_name, '')}#{anchor})"

    def _answer(self, method: Any) -> str:
        return ("stream of " if method.server_streaming else "") + self._link(method.output_type)

    def _type(self, field: FieldDescriptorProto, message: Any) -> str:
        for entry in message.nested_type:
            if entry.options.map_entry and field.type_name.endswith(f".{entry.name}"):
                return "map of " + " to ".join(self._type(each, entry) for each in entry.field)
        scalar = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
        name = self._link(field.type_name) if field.type_name else scalar
        if field.proto3_optional:
            return f"optional {name}"
        if field.HasField("oneof_index"):
            return f"{name}, one of `{message.oneof_decl[field.oneof_index].name}`"
        return f"list of {name}" if field.label == field.LABEL_REPEATED else name

    @staticmethod
    def _who(route: Route) -> str:
        policy = route.policy
        who = api_pb2.Role.Name(policy.role) if policy.role else api_pb2.Access.Name(policy.access)
        return who.partition("_")[2].title() + (f"; costs {policy.cost}" if policy.cost > 1 else "")


def described_files() -> dict[str, FileDescriptorProto]:
    """With their comments, which the generated code lacks."""
    build = [str(Path(sys.executable).with_name("buf")), "build", "--as-file-descriptor-set", "--output=-"]
    built = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    return {file.name: file for file in FileDescriptorSet.FromString(built).file}


def pages() -> dict[Path, str]:
    described, written, elsewhere = described_files(), {}, dict[str, str]()
    for page, title, where, on_console in (
        ("api.md", "API reference", PLAYERS, False),
        ("operator-api.md", "Operators' API reference", OPERATORS, True),
    ):
        routes = {each.path: each for each in public_routes(every_method()) if each.on_console == on_console}
        names = sorted(file.name for file in files_for(routes.values()) if file.name.startswith("taheet/"))
        files = [described.pop(name) for name in names if name in described]
        lines = [INTRODUCTION.format(title=title, where=where)]
        services = sorted({route.method.containing_service.full_name for route in routes.values()})
        lines += [f"- [{name}](#{name.replace('.', '').lower()})" for name in services] + [""]
        lines += [line for file in files for line in File(file, routes, elsewhere).lines()]
        written[ROOT / "docs" / page] = "\n".join(lines)
        for file in files:
            parts: list[Any] = [*file.message_type, *file.enum_type]
            elsewhere |= {f".{file.package}.{part.name}": page for part in parts}
    return written


if __name__ == "__main__":
    write_or_check(pages(), "make api-reference")
