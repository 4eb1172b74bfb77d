"""Copies the public API's files to a folder, with their imports and each language's package options."""

import argparse
import re
import sys
from pathlib import Path

from generated_files import ROOT
from google.protobuf.descriptor import FileDescriptor
from google.rpc import status_pb2

from taheet_gateway.policy.public_api import files_for
from taheet_gateway.policy.routes import every_method, public_routes

GOOGLE_APIS = Path(status_pb2.__file__).parents[2]
MARK = "# The TAHEET API, written by `make api`.\n"


def source_of(file: FileDescriptor, java_package: str, go_module: str) -> str:
    if not file.package.startswith("taheet."):
        return (GOOGLE_APIS / file.name).read_text("utf-8")
    _, area, version = file.package.split(".")
    options = {
        "csharp_namespace": f'"Taheet.{area.title()}.{version.title()}"',
        "go_package": f'"{go_module}/taheet/{area}/{version};{area}{version}"',
        "java_multiple_files": "true",
        "java_outer_classname": f'"{Path(file.name).stem.title().replace("_", "")}Proto"',
        "java_package": f'"{java_package}.{area}.{version}"',
        "swift_prefix": f'"Taheet{area.title()}"',
    }
    lines = "".join(f"option {name} = {value};\n" for name, value in options.items())
    text = (ROOT / "proto" / file.name).read_text("utf-8")
    end = max(line.end() for line in re.finditer(r"^(package|import) .*\n", text, re.MULTILINE))
    return f"{text[:end]}\n{lines}{text[end:]}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="make api ARGS=", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("dist/api"), help="default: dist/api")
    parser.add_argument("--java-package", default="com.taheet", help="default: com.taheet")
    parser.add_argument("--go-module", default="example.com/taheet/gen", help="where your Go code will live")
    parser.add_argument("--operators", action="store_true", help="add the calls of the console's port")
    options = parser.parse_args()
    for name in (options.java_package, options.go_module):
        if not re.fullmatch(r"[A-Za-z0-9_./~-]+", name):
            parser.error(f"{name!r} is not the name of a package")
    folder: Path = options.folder
    module = folder / "buf.yaml"
    ours = module.is_file() and module.read_text("utf-8").startswith(MARK)
    if not ours and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        sys.exit(f"{folder} holds something else. Name a new or empty folder.")
    for old in folder.glob("taheet/*/*/*.proto"):
        old.unlink()
    routes = [route for route in public_routes(every_method()) if options.operators or not route.on_console]
    # Every protobuf compiler brings its own google/protobuf.
    files = [file for file in files_for(routes) if file.package != "google.protobuf"]
    for file in files:
        (folder / file.name).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.name).write_text(source_of(file, options.java_package, options.go_module), "utf-8")
    module.write_text(f"{MARK}version: v2\n", "utf-8")
    print(f"{len(routes)} RPCs in {len(files)} files are in {folder}")


if __name__ == "__main__":
    main()
