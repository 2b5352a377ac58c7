"""Compiles the loops that serving needs.

Each is compiled for stated types when its module is imported, and for no others later. A model is
warmed up before it goes live, so compiling can never land on a viewer's request.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba import types


def reads(kind: Any, dimensions: int = 1) -> Any:
    """A C-ordered array that may be read-only, as a memory-mapped model's are."""
    return types.Array(kind, dimensions, "C", readonly=True)


def compiled(*arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    return numba.njit(arguments, cache=True, nogil=True, fastmath=True, error_model="numpy")
