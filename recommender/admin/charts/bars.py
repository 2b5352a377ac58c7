from collections.abc import Mapping, Sequence

from recommender.admin.charts.drawing import draw, percent

LONG_NUMBER = 10_000
TALLEST = 0.8  # of a column chart, which leaves room for labels
FLOOR = 0.9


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
