"""The kernels without Numba: entry points call the shared library that `precompile` wrote beside this file.

The library's functions follow Numba's calling convention. They take where to put the result and an exception,
then every argument flattened into machine words.
"""

import ctypes
import functools
import platform
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn, cast

import numpy as np

from taheet_bots.search.arrays import Function

#: The processors compiled for, best first, each with the flags by which Linux says that it can run the code.
#: NumPy itself needs x86-64-v2.
PROCESSORS: dict[str, set[str]] = (
    {"x86-64-v3": {"avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "abm", "movbe", "xsave"}, "x86-64-v2": set()}
    if platform.machine() == "x86_64"
    else {"generic": set()}
)


def library_file(processor: str) -> Path:
    return Path(__file__).with_name(f"kernels-{processor}.so")


def processor_flags() -> set[str]:
    return set(Path("/proc/cpuinfo").read_text("utf-8").split())


def best_processor(flags: set[str]) -> str:
    return next(name for name, needs in PROCESSORS.items() if needs <= flags)


@functools.cache
def _library() -> ctypes.CDLL:
    if not all(library_file(processor).exists() for processor in PROCESSORS):
        raise ImportError(
            "the hard bot needs Numba, or the kernels that taheet_bots.search.precompile writes"
        )
    return ctypes.CDLL(str(library_file(best_processor(processor_flags()))))


def _flattened(arguments: tuple[Any, ...]) -> Iterator[Any]:
    for argument in arguments:
        if isinstance(argument, tuple):
            yield from _flattened(argument)
        else:
            yield argument


def symbol(name: str, arguments: tuple[Any, ...]) -> str:
    """It spells out the arguments' types, so that a call with others finds nothing and corrupts nothing."""
    kinds = (
        f"{each.dtype.char}{each.ndim}{'c' * each.flags.c_contiguous}"
        if isinstance(each, np.ndarray)
        else "n"
        for each in _flattened(arguments)
    )
    return "_".join(["taheet", name, *kinds])


def _words(arguments: tuple[Any, ...]) -> Iterator[int]:
    for each in _flattened(arguments):
        if isinstance(each, np.ndarray):
            # The first two are the array's owners, which code without reference counts never reads.
            yield from (0, 0, each.size, each.itemsize, each.ctypes.data, *each.shape, *each.strides)
        else:
            yield each


def entry_point(function: Function) -> Function:
    def call(*arguments: Any) -> int:
        result, exception = ctypes.c_int64(), ctypes.c_void_p()
        compiled = getattr(_library(), symbol(function.__name__, arguments))
        # ctypes lets go of the GIL for the call.
        if compiled(ctypes.byref(result), ctypes.byref(exception), *map(ctypes.c_int64, _words(arguments))):
            raise RuntimeError(f"the kernel {function.__name__} failed")
        return result.value

    return cast(Function, call)


def _needs_numba(*_arguments: Any) -> NoReturn:
    raise ImportError("only the search's entry points are precompiled: install Numba to use its other parts")


def kernel(_function: Function) -> Function:
    return cast(Function, _needs_numba)


uncached = kernel
count_bits = lowest_bit = highest_bit = add_rows = _needs_numba
