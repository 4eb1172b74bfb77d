"""Compiling with Numba at first use, and the few machine instructions that the kernels want."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils
from numba.extending import intrinsic

from taheet_bots.search.arrays import LANES, Floats, Function

# Numba's type hints leave out some of its options and helpers.
_njit: Any = numba.njit
_cgutils: Any = cgutils

# Kernels allocate nothing, so they can do without reference counts, which would cost more than their work.
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def _cache_folder() -> Path | None:
    """Where compiled code can be kept, if anywhere.

    Numba notices a change only in an entry point's own file, so the folder is named for all the kernels.
    """
    digest = hashlib.sha256(numba.__version__.encode())
    try:
        for source in sorted(Path(__file__).parent.glob("*.py")):
            digest.update(source.read_bytes())
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        folder = home / "taheet" / "search" / digest.hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        return None
    return folder


_CACHE = _cache_folder()
#: The source of each, by name, for `precompile`.
ENTRY_POINTS: dict[str, Callable[..., Any]] = {}


def kernel(function: Function) -> Function:
    """Compile a function that only other kernels call."""
    return cast(Function, _njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def uncached(function: Function) -> Function:
    """Compile a function for training or tests, which may allocate and may live outside this package."""
    return cast(Function, _njit(function))


def entry_point(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL, and is cached if that can be done."""
    plain = _njit(nogil=True, **_OPTIONS)(function)
    ENTRY_POINTS[function.__name__] = function
    if _CACHE is None:
        return cast(Function, plain)
    setattr(numba.config, "CACHE_DIR", str(_CACHE))  # noqa: B010 (Numba adds its settings at run time)
    try:
        compiled = _njit(nogil=True, cache=True, **_OPTIONS)(function)
    except RuntimeError:
        return cast(Function, plain)

    def call(*arguments: Any) -> Any:
        nonlocal compiled
        try:
            return compiled(*arguments)
        except Exception:
            # Kernels raise nothing, so the disk is full or the cache is damaged.
            if compiled is plain:
                raise
            compiled = plain
            return plain(*arguments)

    return cast(Function, call)


def _count_bits(_typing: Any, bits: Any) -> Any:
    return numba.int64(numba.int64), lambda _context, builder, _signature, args: builder.ctpop(args[0])


def _lowest_bit(_typing: Any, bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return numba.int64(numba.int64), emit


def _highest_bit(_typing: Any, bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.sub(ir.IntType(64)(63), builder.ctlz(args[0], ir.IntType(1)(0)))

    return numba.int64(numba.int64), emit


def _add_rows(_typing: Any, out: Any, base: Any, rows: Any, scales: Any, start: Any, stop: Any) -> Any:
    """`out = base + scales[start:stop] @ rows[start:stop]`, for contiguous float32 rows of LANES.

    Written with vectors because Numba keeps the sums of the plain loop in memory, at several times the cost.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        vector, index = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
        out, base, rows, scales = (
            context.make_array(kind)(context, builder, value).data
            for kind, value in zip(signature.args[:4], args, strict=False)
        )
        out, base, rows = (builder.bitcast(data, vector.as_pointer()) for data in (out, base, rows))
        total = _cgutils.alloca_once_value(builder, builder.load(base, align=4))
        with _cgutils.for_range(builder, args[5], start=args[4]) as loop:
            scale = builder.load(builder.gep(scales, [loop.index]))
            one = builder.insert_element(vector(None), scale, index(0))
            spread = builder.shuffle_vector(one, one, ir.VectorType(index, LANES)(None))
            row = builder.load(builder.gep(rows, [loop.index]), align=4)
            product = builder.fmul(spread, row, flags=["fast"])
            builder.store(builder.fadd(builder.load(total), product, flags=["fast"]), total)
        builder.store(builder.load(total), out, align=4)

    return numba.void(out, base, rows, scales, numba.int64, numba.int64), emit


count_bits = cast(Callable[[int], int], intrinsic(_count_bits))
lowest_bit = cast(Callable[[int], int], intrinsic(_lowest_bit))
highest_bit = cast(Callable[[int], int], intrinsic(_highest_bit))
add_rows = cast(Callable[[Floats, Floats, Floats, Floats, int, int], None], intrinsic(_add_rows))
