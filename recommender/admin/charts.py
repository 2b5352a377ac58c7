"""Charts as SVG, drawn on the server.

Positions are percentages and no chart has a fixed width, so text keeps its size on a phone.
Colours come from classes in lab.css, since the site's CSP forbids inline styles.
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.template.loader import render_to_string

LONG_NUMBER = 10_000
MOST_TICKS = 5
TALLEST = 0.8  # of a column chart, which leaves room for labels
FLOOR = 0.9

FEW = 30  # picks, below which a rate is mostly chance

MAP_COLOURS = 7
MOST_LABELS = 16
LONGEST_LABEL = 22
# As shares of the map on a phone, where labels are most crowded.
LETTER_WIDTH, LINE_HEIGHT = 0.02, 0.06

DEEPEST_HEAT = 0.7  # Text in either theme stays readable on a colour this opaque.

Points = Sequence[Sequence[float]]


def bars(
    rows: Mapping[str, Sequence[float | None]],
    series: Sequence[str],
    style: str = ",",
    *,
    own_scales: bool = False,
) -> str:
    """A table with a bar in each cell. `style` formats the values; None is a gap."""
    longest = [max(value or 0 for value in own) for own in zip(*rows.values(), strict=True)]
    if not own_scales:
        longest = [max(longest) for _ in longest]
    cells = {
        label: [
            None if value is None else (format(value, style), percent(value / (most or 1)))
            for value, most in zip(values, longest, strict=True)
        ]
        for label, values in rows.items()
    }
    long_numbers = max(longest) >= LONG_NUMBER
    return draw("bars", rows=cells.items(), series=series, long_numbers=long_numbers)


def columns(counts: Mapping[str, int], title: str) -> str:
    """Upright bars, each labelled with its share of the whole."""
    most, total, slot = max(counts.values()) or 1, sum(counts.values()) or 1, 1 / len(counts)
    shapes = [
        {
            "label": label,
            "count": count,
            "share": f"{count / total:.0%}",
            "left": percent((place + 0.12) * slot),
            "middle": percent((place + 0.5) * slot),
            "top": percent(FLOOR - TALLEST * count / most),
            "height": percent(TALLEST * count / most),
        }
        for place, (label, count) in enumerate(counts.items())
    ]
    width, floor = percent(0.76 * slot), percent(FLOOR)
    return draw("columns", title=title, columns=shapes, width=width, floor=floor)


class LikeCounts(NamedTuple):
    shown: int
    liked: int
    disliked: int


def rates(counts: Mapping[str, LikeCounts]) -> str:
    # A rate from few entries is drawn, but may not squash the others.
    steady = [own for own in counts.values() if own.shown >= FEW] or counts.values()
    longest = max((max(own.liked, own.disliked) / own.shown for own in steady), default=0) or 1
    rows = [
        {
            "label": label,
            "shown": own.shown,
            "few": own.shown < FEW,
            "cells": [
                (count, f"{count / own.shown:.1%}", percent(min(1, count / own.shown / longest)))
                for count in (own.liked, own.disliked)
            ],
        }
        for label, own in counts.items()
    ]
    return draw("rates", rows=rows, series=["Liked", "Disliked"])


def curves(lines: Mapping[str, Points], title: str) -> str:
    """Loss against step. An empty line is not drawn, but the later ones keep their colours."""
    steps, losses = zip(*(point for points in lines.values() for point in points), strict=True)
    across, up = Axis(0, max(steps)), Axis.around(losses, 0.06)
    shapes = [
        {
            "label": label,
            "points": " ".join(f"{across.share(x):.4f},{1 - up.share(y):.4f}" for x, y in points),
            "last": f"{points[-1][1]:.3f}" if points else "",
        }
        for label, points in lines.items()
    ]
    return draw(
        "curves",
        title=title,
        lines=shapes,
        steps=[(f"{x:,.0f}", percent(across.share(x))) for x in across.ticks() if x % 1 == 0],
        losses=[(f"{y:.4g}", percent(1 - up.share(y))) for y in up.ticks()],
    )


def film_map(films: Sequence[Mapping[str, Any]]) -> str:
    """Films come best known first, and are labelled in that order wherever there is room."""
    counts = Counter(genre for film in films for genre in film["genres"])
    genres = [genre for genre, _ in counts.most_common(MAP_COLOURS)]
    across, up = (Axis.around([film[axis] for film in films], 0.05) for axis in "xy")
    dots = []
    labels: list[dict[str, Any]] = []
    taken: list[tuple[float, float, float]] = []
    for film in films:
        x, y = across.share(film["x"]), 1 - up.share(film["y"])
        # The rarer of a film's genres says more about it.
        series = max((n for n, genre in enumerate(genres, 1) if genre in film["genres"]), default=0)
        dot = {**film, "x": percent(x), "y": percent(y), "series": series}
        dots.append(dot)
        width = LETTER_WIDTH * (len(film["title"]) + 2)
        left, right = (x - width, x) if x > 0.5 else (x, x + width)
        crowded = any(
            abs(y - line) < LINE_HEIGHT and left < b and a < right for a, b, line in taken
        )
        if not crowded and len(film["title"]) <= LONGEST_LABEL and len(labels) < MOST_LABELS:
            taken.append((left, right, y))
            labels.append({**dot, "leftwards": x > 0.5})
    others = any(not dot["series"] for dot in dots)
    return draw("film_map", dots=dots[::-1], labels=labels, genres=genres, others=others)


def heatmap(labels: Sequence[str], correlations: Sequence[Sequence[float]]) -> str:
    rows = [
        (label, [_heat_cell(other, value) for other, value in zip(labels, own, strict=True)])
        for label, own in zip(labels, correlations, strict=True)
    ]
    return draw("heatmap", rows=rows)


def _heat_cell(other: str, value: float) -> dict[str, object]:
    return {
        "other": other,
        "value": f"{value:.2f}",
        "hundredths": round(100 * value),
        "series": 1 if value >= 0 else 2,
        "opacity": f"{DEEPEST_HEAT * abs(value):.2f}",
    }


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

    def ticks(self) -> list[float]:
        """Round numbers that lie on the axis."""
        least = (self.high - self.low) / MOST_TICKS
        unit = 10 ** math.floor(math.log10(least))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= least)
        return [n * step for n in range(math.ceil(self.low / step), int(self.high // step) + 1)]
