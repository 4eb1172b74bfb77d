"""The types that kernels take."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Function = TypeVar("Function", bound=Callable[..., Any])

LANES = 32
