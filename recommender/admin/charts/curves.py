from collections.abc import Mapping, Sequence

from recommender.admin.charts.drawing import Axis, draw, percent

Points = Sequence[Sequence[float]]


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
