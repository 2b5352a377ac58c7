from dataclasses import dataclass

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, pack, unpack, unpacked
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.baseline import fit_baseline
from recommender.engine.signals.families.neighbourhood import Neighbourhood


@dataclass(frozen=True, kw_only=True)
class Tfidf(Neighbourhood):
    """Content-based kNN: stars = baseline + Σ sim × residual / (Σ sim + doubt).

    sim is a sum of four fields' TF-IDF cosines, weighted as in SHERPA (Nalluri and Zhang, 2024).
    """

    label = "Films described alike (TF-IDF)"

    overview: NonNegativeFloat = 0.45
    genres: NonNegativeFloat = 0.25
    directors: NonNegativeFloat = 0.15
    cast: NonNegativeFloat = 0.15
    doubt: PositiveFloat = 1.0  # shrinkage

    _vectors = unpacked("vectors", unpack)

    def learn(self, data: Dataset) -> Arrays:
        films = data.catalogue
        fields = [
            (self.overview, films.words),
            (self.genres, films.genre_labels.tf_idf()),
            (self.directors, films.director_labels.tf_idf()),
            (self.cast, films.cast_labels.tf_idf()),
        ]
        vectors = sparse.hstack([np.sqrt(weight) * field for weight, field in fields], "csr")
        return {**pack("vectors", vectors), "film_means": fit_baseline(data)[0]}

    def similarity_sums(self, weights: Floats, watched: Ints, films: Ints) -> Floats:
        return (self._vectors[films] @ (weights @ self._vectors[watched]).T).T

    def evidence(self, history: History, films: Ints) -> Floats:
        return (self._vectors[history.films] @ self._vectors[films].T).toarray()
