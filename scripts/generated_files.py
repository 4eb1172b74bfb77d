"""Writing generated files, or with `--check` failing if they are not current."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LINE_LENGTH = 120


def write_or_check(files: Mapping[Path, str], command: str = "make chart-files") -> None:
    stale = [path for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text]
    if stale and "--check" in sys.argv:
        names = ", ".join(str(path.relative_to(ROOT)) for path in stale)
        sys.exit(f"Out of date: {names}. Run `{command}`.")
    for path in stale:
        path.write_text(files[path], "utf-8")


def readable_json(value: object, indent: str = "", used: int = 0) -> str:
    """JSON in which whatever fits on a line stays on one."""
    flat = json.dumps(value)
    inner = indent + "  "
    if used + len(flat) < LINE_LENGTH:
        return flat
    if isinstance(value, dict) and value:
        heads = {f"{inner}{json.dumps(key)}: ": each for key, each in value.items()}
        lines = [head + readable_json(each, inner, len(head)) for head, each in heads.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value:
        lines = [inner + readable_json(each, inner, len(inner)) for each in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    return flat
