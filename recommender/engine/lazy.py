from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property
from typing import Any, TypeVar

Value = TypeVar("Value")


class lazy(cached_property[Value]):  # noqa: N801
    """A cached property for what belongs to one request.

    Before Python 3.12, the standard one holds one lock for all instances, so requests would queue.
    """

    def __init__(self, work: Callable[[Any], Value]) -> None:
        super().__init__(work)
        self.lock = nullcontext()
