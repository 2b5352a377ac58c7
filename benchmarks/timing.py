"""Clocks and gauges."""

import resource
import sys
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np

T = TypeVar("T")


def timed(work: Callable[..., T], *arguments: object) -> tuple[float, T]:
    """The seconds that it took, and its result."""
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def spread(seconds: list[float]) -> str:
    """The median and the 95th percentile, in milliseconds."""
    median, slow = 1000 * np.percentile(seconds, [50, 95])
    return f"{median:6.1f} /{slow:6.1f}"


def peak_gigabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
