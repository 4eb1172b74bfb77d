"""What kernels are written with. Numba compiles them if it is installed; the image has them precompiled."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from taheet_bots.search.arrays import LANES, Floats, Function, Ints

if TYPE_CHECKING or find_spec("numba"):
    from taheet_bots.search import with_numba as _compiler
else:
    from taheet_bots.search import precompiled as _compiler

__all__ = [
    "LANES",
    "Floats",
    "Function",
    "Ints",
    "add_rows",
    "count_bits",
    "draw",
    "entry_point",
    "highest_bit",
    "kernel",
    "lowest_bit",
    "uncached",
]

kernel, entry_point, uncached = _compiler.kernel, _compiler.entry_point, _compiler.uncached
count_bits, lowest_bit, highest_bit = _compiler.count_bits, _compiler.lowest_bit, _compiler.highest_bit
add_rows = _compiler.add_rows


@kernel
def draw(dice: Ints, bound: int) -> int:
    """A number below `bound`, from the 64-bit linear congruential generator whose state is `dice[0]`."""
    dice[0] = dice[0] * 6364136223846793005 + 1442695040888963407
    return int((dice[0] >> 33 & 0x7FFFFFFF) * bound >> 31)
