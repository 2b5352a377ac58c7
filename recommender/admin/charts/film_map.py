from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from recommender.admin.charts.drawing import Axis, draw, percent

COLOURS = 7
MOST_LABELS = 16
LONGEST_LABEL = 22
# As shares of the chart on a phone, where labels are most crowded.
LETTER_WIDTH, LINE_HEIGHT = 0.02, 0.06


def film_map(films: Sequence[Mapping[str, Any]]) -> str:
    """Films come best known first, and are labelled in that order wherever there is room."""
    counts = Counter(genre for film in films for genre in film["genres"])
    genres = [genre for genre, _ in counts.most_common(COLOURS)]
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
