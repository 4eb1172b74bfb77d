"""Writes the libraries that `precompiled` loads: `python -m taheet_bots.search.precompile`. It needs `ld`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import binding as llvm  # type: ignore[import-untyped]

from taheet_bots.search import endgame, rollouts, with_numba  # noqa: F401 (the first two hold the entry points)
from taheet_bots.search.deals import Hidden
from taheet_bots.search.network import load_weights, new_desk
from taheet_bots.search.precompiled import PROCESSORS, library_file, symbol


def _example_arguments() -> dict[str, tuple[Any, ...]]:
    ints, int_rows, float_rows = (
        np.zeros(2, np.int64),
        np.zeros((2, 2), np.int64),
        np.zeros((2, 2), np.float32),
    )
    hidden, desk = Hidden(ints, ints, float_rows), new_desk(load_weights())
    return {
        "weigh": (ints, hidden, ints, 0, desk, ints, int_rows, float_rows),
        "_solve": (0, 0, 0, 0, 0, ints, int_rows),
    }


def _object_code(name: str, arguments: tuple[Any, ...], processor: str) -> bytes:
    dispatcher: Any = with_numba.kernel(with_numba.ENTRY_POINTS[name])
    types = tuple(map(numba.typeof, arguments))
    dispatcher.compile(numba.int64(*types))
    module = llvm.parse_assembly(dispatcher.inspect_llvm(types))
    for function in module.functions:
        if function.name == dispatcher.overloads[types].fndesc.mangled_name:
            function.name = symbol(name, arguments)
        elif not function.is_declaration:
            function.linkage = "internal"
    target = llvm.Target.from_triple(llvm.get_process_triple())
    machine = target.create_target_machine(cpu=processor, opt=3, reloc="pic", codemodel="default")
    return bytes(machine.emit_object(module))


def _write_library(processor: str) -> None:
    examples = _example_arguments()
    with tempfile.TemporaryDirectory() as folder:
        objects = {name: Path(folder, f"{name}.o") for name in with_numba.ENTRY_POINTS}
        for name, path in objects.items():
            path.write_bytes(_object_code(name, examples[name], processor))
        subprocess.run(["ld", "-shared", "-o", library_file(processor), *objects.values()], check=True)


def main() -> None:
    if sys.argv[1:]:
        _write_library(sys.argv[1])
        return
    # Numba reads which processor to optimise for once, when it is imported.
    compilers = [
        subprocess.Popen(
            [sys.executable, "-m", __spec__.name, processor],
            env=os.environ | {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": ""},
        )
        for processor in PROCESSORS
    ]
    sys.exit(max(abs(compiler.wait()) for compiler in compilers))


if __name__ == "__main__":
    main()
