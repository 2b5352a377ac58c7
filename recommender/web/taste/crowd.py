"""Where a member's stars part from the community's average for the same films."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats
from recommender.web.taste.watched import WatchedFilms

FEWEST_FILMS = 5
GENRES_SHOWN = 8
FILMS_SHOWN = 4
DISAGREEMENT = 1.0  # stars, as are the next two
ALIKE = 0.1
NARROWEST_CHART = 0.5  # so that small gaps look small


@dataclass(frozen=True)
class GenreGap:
    genre: str
    gap: float
    length: float  # percent of the chart's width, from its middle

    @property
    def start(self) -> float:
        return 50 if self.gap > 0 else 50 - self.length


@dataclass(frozen=True)
class Disagreement:
    film_id: int
    stars: float
    crowd: float


@dataclass(frozen=True)
class Differences:
    gap: float
    genre_gaps: list[GenreGap]
    higher: list[Disagreement]
    lower: list[Disagreement]

    @property
    def summary(self) -> str:
        if abs(self.gap) < ALIKE:
            return "On the whole you rate just as the crowd does."
        side = "kinder" if self.gap > 0 else "harsher"
        return f"You are {abs(self.gap):.1f} stars {side} than the crowd on the same films."


def differences(watched: WatchedFilms) -> Differences | None:
    """A thumb is not stars, so films with only a thumb are left out."""
    gaps = watched.stars - watched.crowd
    if np.isfinite(gaps).sum() < FEWEST_FILMS:
        return None
    return Differences(
        gap=float(np.nanmean(gaps)),
        genre_gaps=_genre_gaps(watched, gaps),
        higher=_disagreements(watched, gaps),
        lower=_disagreements(watched, -gaps),
    )


def _genre_gaps(watched: WatchedFilms, gaps: Floats) -> list[GenreGap]:
    by_genre = {genre: gaps[has & np.isfinite(gaps)] for genre, has in watched.genres.items()}
    means = {
        genre: float(own.mean()) for genre, own in by_genre.items() if len(own) >= FEWEST_FILMS
    }
    differing = [genre for genre, gap in means.items() if abs(gap) >= ALIKE]
    widest = sorted(differing, key=lambda genre: -abs(means[genre]))[:GENRES_SHOWN]
    scale = 50 / max([NARROWEST_CHART, *map(abs, means.values())])
    genre_gaps = [GenreGap(genre, means[genre], abs(means[genre]) * scale) for genre in widest]
    return sorted(genre_gaps, key=lambda each: -each.gap)


def _disagreements(watched: WatchedFilms, gaps: Floats) -> list[Disagreement]:
    rows = np.flatnonzero(gaps >= DISAGREEMENT)
    return [
        Disagreement(
            int(watched.film_ids[row]), float(watched.stars[row]), float(watched.crowd[row])
        )
        for row in rows[np.argsort(-gaps[rows], kind="stable")[:FILMS_SHOWN]]
    ]
