"""Which lines of a target's parsers some inputs reach. Only lines inside functions count."""

import sys
from inspect import CO_OPTIMIZED
from pathlib import Path
from types import CodeType

from tests.fuzz.target import files_of


def reach(target, inputs):
    """The lines reached and the lines missed, each as (file, number)."""
    files, seen = files_of(target.parsers), set()

    def trace(frame, event, _):
        if frame.f_code.co_filename not in files:
            return None
        seen.add((frame.f_code.co_filename, frame.f_lineno))
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        for data in inputs:
            target.check(data)
    finally:
        sys.settrace(before)
    lines = {
        (file, line) for file in files for line in _lines(compile(Path(file).read_bytes(), file, "exec"))
    }
    return lines & seen, lines - seen


def _lines(code):
    if code.co_flags & CO_OPTIMIZED:
        yield from (line for *_, line in code.co_lines() if line and line > code.co_firstlineno)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _lines(inner)
