from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, pack, ratio, strongest, unpack
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.signals.base import RISING, Signal, side_by_side

FIELDS = {"words": 2, "genres": 0.2, "directors": 1, "cast": 1}  # with their weight as evidence


@dataclass(frozen=True, kw_only=True)
class Content(Signal):
    """TF-IDF likeness to the viewer's films, field by field. It needs no one else's ratings."""

    label = "Story, genres and people"
    columns = {
        f"{field}{view}": RISING for field in FIELDS for view in ("", "_just_now", "_verdict")
    }

    words_per_film: int = 30

    def learn(self, data: Dataset) -> Arrays:
        films = data.catalogue
        return {
            **pack("words", strongest(films.words, self.words_per_film)),
            **pack("genres", films.genre_labels.tf_idf()),
            **pack("directors", films.director_labels.tf_idf()),
            **pack("cast", films.cast_labels.tf_idf()),
            "usual": data.usual_stars,
        }

    @cached_property
    def _fields(self) -> list[sparse.csr_array]:
        return [unpack(field, self.arrays) for field in FIELDS]

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        surprise = history.stars - self.arrays["usual"][history.films]
        judged = history.verdicts
        leniency = (judged @ surprise / (judged.sum(axis=1) + 3))[:, None]
        liking = np.stack([history.recency(60), history.recency(3)]) * history.liked
        liking = ratio(liking, 1 + liking.sum(axis=2, keepdims=True))
        views = np.vstack([*liking, judged * (surprise - leniency), judged])
        columns = []
        for field in self._fields:
            ever, now, verdict, weight = np.split(
                (field[films] @ (views @ field[history.films]).T).T, 4
            )
            columns += [ever, now, verdict / (weight + 1)]
        return side_by_side(history, films, *columns)

    def evidence(self, history: History, films: Ints) -> Floats:
        likeness = [(field[history.films] @ field[films].T).toarray() for field in self._fields]
        return np.average(likeness, axis=0, weights=list(FIELDS.values()))
