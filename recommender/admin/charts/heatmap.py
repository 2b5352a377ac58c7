from collections.abc import Sequence

from recommender.admin.charts.drawing import draw

DEEPEST = 0.7  # Text in either theme stays readable on a colour this opaque.


def heatmap(labels: Sequence[str], correlations: Sequence[Sequence[float]]) -> str:
    rows = [
        (label, [_cell(other, value) for other, value in zip(labels, own, strict=True)])
        for label, own in zip(labels, correlations, strict=True)
    ]
    return draw("heatmap", rows=rows)


def _cell(other: str, value: float) -> dict[str, object]:
    return {
        "other": other,
        "value": f"{value:.2f}",
        "hundredths": round(100 * value),
        "series": 1 if value >= 0 else 2,
        "opacity": f"{DEEPEST * abs(value):.2f}",
    }
