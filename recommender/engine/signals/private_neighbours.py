from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, best, pack, unpack
from recommender.engine.data.scale import NO_VERDICT
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.private_sums import agreement, film_totals
from recommender.engine.signals.families.neighbourhood import Neighbourhood

SHARES = {"counts": 0.1, "sums": 0.55, "agreement": 0.35}  # of the privacy budget
FILM_SPREAD = 0.4  # in stars: how much films are assumed to differ
RATINGS_PER_WEIGHT = 10  # A person with 100 ratings gives each a weight of about a tenth.


@dataclass(frozen=True, kw_only=True)
class PrivateNeighbours(Neighbourhood):
    """Film averages and neighbours from noisy sums (after McSherry and Mironov, 2009).

    The arrays are (ε, δ)-differentially private for each person: only `_release` sees ratings,
    and the rest works from what it returns and from the catalogue's genres.
    """

    label = "Films rated alike, with privacy noise"

    epsilon: float = 4.0
    delta: float = 1e-6
    head: int = 300  # the most watched films, which have neighbours by ratings
    axes: int = 8
    taste_weight: float = 50.0
    genre_weight: float = 0.25
    doubt: float = 2.0

    def learn(self, data: Dataset) -> Arrays:
        counts, usual, head, pairs, sigma = self._release(data)
        strengths, axes = np.linalg.eigh(pairs + pairs.T)
        # Noise alone gives eigenvalues up to this edge, so only what rises above it is kept.
        edge = 2 * sigma * np.sqrt(len(head))
        strengths = np.sqrt((strengths.clip(min=0) ** 2 - edge**2).clip(min=0))[-self.axes :]
        tastes = np.zeros((data.shape[1], len(strengths)), np.float32)
        tastes[head] = axes[:, -self.axes :] * np.sqrt(strengths / (counts[head, None] + sigma))
        return {
            **pack("genres", data.catalogue.genre_labels.tf_idf()),
            "counts": np.round(counts * RATINGS_PER_WEIGHT),
            "film_means": usual,
            "tastes": tastes,
        }

    def _release(self, data: Dataset) -> tuple[Floats, Floats, Ints, Floats, float]:
        from recommender.engine.numerics.privacy import calibrate, with_noise

        whole = calibrate(self.epsilon, self.delta)
        sigmas = {name: whole / share**0.5 for name, share in SHARES.items()}
        counts, sums = film_totals(data)
        counts = with_noise(counts, sigmas["counts"]).clip(min=0)
        sums = with_noise(sums, sigmas["sums"])
        usual = _usual_stars(counts, sums, sigmas["sums"])
        head = best(counts, self.head)
        pairs = np.triu(with_noise(agreement(data, usual, head), sigmas["agreement"]), 1)
        return counts, usual, head, pairs, sigmas["agreement"]

    @cached_property
    def _genres(self) -> sparse.csr_array:
        return unpack("genres", self.arrays)

    def likeness_sums(self, weights: Floats, watched: Ints, films: Ints) -> Floats:
        return weights @ self._likeness(watched, films)

    def evidence(self, history: History, films: Ints) -> Floats:
        return self._likeness(history.films, films)

    def _likeness(self, watched: Ints, films: Ints) -> Floats:
        tastes = self.arrays["tastes"]
        genres = self._genres[watched].toarray() @ self._genres[films].T
        rated_alike = tastes[watched] @ tastes[films].T
        return (self.taste_weight * rated_alike + self.genre_weight * genres).clip(min=0)


def _usual_stars(counts: Floats, sums: Floats, sigma: float) -> Floats:
    """Each film's mean, drawn to that of films as widely watched, the more so the noisier it is."""
    fame = np.column_stack([np.ones_like(counts), np.log1p(counts)])
    slopes = np.linalg.lstsq(fame * counts[:, None], sums)[0]
    expected = fame @ slopes
    noise = (sigma**2 + counts / RATINGS_PER_WEIGHT) / FILM_SPREAD**2
    own = counts * (sums - counts * expected) / (counts**2 + noise)
    return (NO_VERDICT + expected + own).astype(np.float32)
