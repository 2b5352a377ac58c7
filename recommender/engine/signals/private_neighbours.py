from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from recommender.engine.arrays import Arrays, Floats, Ints, best, pack, unpack, unpacked
from recommender.engine.data.scale import NO_VERDICT
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.signals.families.neighbourhood import Neighbourhood

SHARES = {"counts": 0.1, "sums": 0.55, "agreement": 0.35}  # of the privacy budget
FILM_SPREAD = 0.4  # in stars: how much films are assumed to differ
RATINGS_PER_WEIGHT = 10  # A person with 100 ratings gives each a weight of about a tenth.


@dataclass(frozen=True, kw_only=True)
class PrivateNeighbours(Neighbourhood):
    """Differentially private item kNN: stars = baseline + Σ sim × residual / (Σ sim + doubt).

    After McSherry and Mironov (2009). The arrays are (ε, δ)-private for each person: only
    `_release` sees ratings, and the rest works from its noisy sums and the catalogue's genres.
    """

    label = "Films rated alike, with privacy noise"

    epsilon: Annotated[float, Field(ge=0.001, le=1000)] = 4.0
    delta: Annotated[float, Field(gt=0, lt=1)] = 1e-6
    head: PositiveInt = 300  # the most watched films, which have neighbours by ratings
    axes: PositiveInt = 8  # eigenvectors kept
    taste_weight: NonNegativeFloat = 50.0
    genre_weight: NonNegativeFloat = 0.25
    doubt: PositiveFloat = 2.0  # shrinkage

    _genres = unpacked("genres", unpack)

    def learn(self, data: Dataset) -> Arrays:
        counts, film_means, head, pairs, sigma = self._release(data)
        values, axes = np.linalg.eigh(pairs + pairs.T)
        # Noise alone gives eigenvalues up to this edge, so only what rises above it is kept.
        edge = 2 * sigma * np.sqrt(len(head))
        values = np.sqrt((values.clip(min=0) ** 2 - edge**2).clip(min=0))[-self.axes :]
        tastes = np.zeros((data.shape[1], len(values)), np.float32)
        tastes[head] = axes[:, -self.axes :] * np.sqrt(values / (counts[head, None] + sigma))
        return {
            **pack("genres", data.catalogue.genre_labels.tf_idf()),
            "counts": np.round(counts * RATINGS_PER_WEIGHT),
            "film_means": film_means,
            "tastes": tastes,
        }

    def _release(self, data: Dataset) -> tuple[Floats, Floats, Ints, Floats, float]:
        from recommender.engine.numerics import privacy

        whole = privacy.calibrate(self.epsilon, self.delta)
        sigmas = {name: whole / share**0.5 for name, share in SHARES.items()}
        counts, sums = privacy.film_totals(data)
        counts = privacy.with_noise(counts, sigmas["counts"]).clip(min=0)
        sums = privacy.with_noise(sums, sigmas["sums"])
        film_means = _film_means(counts, sums, sigmas["sums"])
        head = best(counts, self.head)
        exact = privacy.agreement(data, film_means, head)
        pairs = np.triu(privacy.with_noise(exact, sigmas["agreement"]), 1)
        return counts, film_means, head, pairs, sigmas["agreement"]

    def similarity_sums(self, weights: Floats, watched: Ints, films: Ints) -> Floats:
        return weights @ self._similarity(watched, films)

    def evidence(self, history: History, films: Ints) -> Floats:
        return self._similarity(history.films, films)

    def _similarity(self, watched: Ints, films: Ints) -> Floats:
        tastes = self.arrays["tastes"]
        genres = self._genres[watched].toarray() @ self._genres[films].T
        rated_alike = tastes[watched] @ tastes[films].T
        return (self.taste_weight * rated_alike + self.genre_weight * genres).clip(min=0)


def _film_means(counts: Floats, sums: Floats, sigma: float) -> Floats:
    """Each film's mean, shrunk to that of films as popular, the more so the noisier it is."""
    popularity = np.column_stack([np.ones_like(counts), np.log1p(counts)])
    slopes = np.linalg.lstsq(popularity * counts[:, None], sums)[0]
    expected = popularity @ slopes
    noise = (sigma**2 + counts / RATINGS_PER_WEIGHT) / FILM_SPREAD**2
    own = counts * (sums - counts * expected) / (counts**2 + noise)
    return (NO_VERDICT + expected + own).astype(np.float32)
