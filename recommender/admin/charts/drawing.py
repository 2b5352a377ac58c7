import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string


def draw(chart: str, **context: Any) -> str:
    return render_to_string(f"admin/recommender/charts/{chart}.html", context)


def percent(share: float) -> str:
    """An SVG length. It is text, so that no locale can put a comma in it."""
    return f"{100 * share:.2f}%"


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def around(cls, values: Collection[float], margin: float = 0.0) -> "Axis":
        low, high = min(values), max(values)
        room = (high - low) * margin if high > low else 1
        return cls(low - room, high + room)

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def ticks(self, most: int = 5) -> list[float]:
        """Round numbers that lie on the axis."""
        least = (self.high - self.low) / most
        unit = 10 ** math.floor(math.log10(least))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= least)
        return [n * step for n in range(math.ceil(self.low / step), int(self.high // step) + 1)]
