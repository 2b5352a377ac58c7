from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, ratio
from recommender.engine.history import History, average
from recommender.engine.scale import DAY
from recommender.engine.signals.base import FREE, RISING, side_by_side
from recommender.engine.signals.factors import Factors

SPANS = {"second": 1.0, "minute": 45.0, "hour": 900.0, "day": DAY, "season": 60 * DAY}


@dataclass(frozen=True, kw_only=True)
class Mood(Factors):
    """The factorisation, and what its errors on the viewer's own ratings still have to tell.

    Errors on ratings given around the same time show the viewer's mood; errors on films with a
    similar audience show tastes too narrow for a factor.
    """

    columns = Factors.columns | {
        **{f"{span}_{part}": FREE for span in SPANS for part in ("error", "stars", "weight")},
        **dict.fromkeys(["lately", "audience", "close_audience", "habit"], RISING),
        **dict.fromkeys(["variety", "length", "fame", "dated"], FREE),
    }

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        both = super().score(history, np.concatenate([history.films, films]))
        own, asked = both[:, : len(history)], both[:, len(history) :]
        stars, judged = asked[..., 0], history.verdicts
        errors = judged * (history.stars - own[..., 0])
        when = np.full(len(films), np.nan) if when is None else when
        gaps = np.nan_to_num(np.abs(history.times[:, None] - when), nan=1e15).astype(np.float32)
        columns = []
        for span in SPANS.values():
            near = 1 / (1 + (gaps / span) ** 2)
            weight = judged @ near
            pull = judged * history.stars @ near - weight * stars
            columns += [errors @ near / (weight + 2), pull / (weight + 1), np.log1p(weight)]
        recent = history.recency(10) * history.judged
        columns.append(((recent * errors).sum(axis=1) / (recent.sum(axis=1) + 2))[:, None])
        likeness = (self._directions(history.films) @ self._directions(films).T).clip(min=0)
        columns += [errors @ near / (judged @ near + 1) for near in (likeness**2, likeness**8)]
        # People favour some marks over others, so the likeliest mark can differ from the mean.
        marks, slots = np.unique(history.stars, return_inverse=True)
        shares = judged @ np.eye(len(marks), dtype=np.float32)[slots]
        offsets = marks - stars[..., None]
        chances = shares[:, None] * np.exp(-(offsets**2) / (2 * self.arrays["noise"]))
        columns.append((chances * offsets).sum(axis=2) / (chances.sum(axis=2) + 1))
        mean, square = (average(judged, history.stars[:, None] ** power) for power in (1, 2))
        columns += [
            np.sqrt((square - mean**2).clip(min=0)),
            np.log1p(judged.sum(axis=1, keepdims=True)),
            self.arrays["fame"][films],
            np.isfinite(when),
        ]
        return np.concatenate([asked, side_by_side(history, films, *columns)], axis=2)

    def _directions(self, films: Ints) -> Floats:
        audiences = self.arrays["choices"][films]
        return ratio(audiences, np.linalg.norm(audiences, axis=1, keepdims=True))
