from dataclasses import dataclass

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, pack, strongest, unpack, unpacked
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.baseline import fit_baseline
from recommender.engine.signals.families.neighbourhood import Neighbourhood

BLOCK = 512  # films whose similarities are held at once


@dataclass(frozen=True, kw_only=True)
class FilmNeighbours(Neighbourhood):
    """Item kNN (Sarwar et al., 2001): stars = baseline + Σ sim × residual / (Σ sim + doubt).

    sim is the cosine of two films' residuals. Each film keeps its closest `neighbours`.
    """

    label = "Films rated alike"

    neighbours: PositiveInt = 200
    shrinkage: NonNegativeFloat = 20.0  # added to each squared length, against thinly rated films
    doubt: PositiveFloat = 0.2  # shrinkage
    most_raters: PositiveInt = 20_000

    _neighbours = unpacked("neighbours", unpack)

    def learn(self, data: Dataset) -> Arrays:
        film_means, residuals = fit_baseline(data)
        raters = np.random.default_rng(self.seed).permutation(data.shape[0])[: self.most_raters]
        matrix = data.matrix(residuals)[raters]
        matrix.data /= np.sqrt(matrix.power(2).sum(axis=0) + self.shrinkage)[matrix.indices]
        by_film = sparse.csr_array(matrix.T)
        blocks = []
        for first in range(0, data.shape[1], BLOCK):
            cosines = by_film[first : first + BLOCK] @ matrix
            itself = cosines.tocoo().row + first == cosines.indices
            cosines.data[itself | (cosines.data < 0)] = 0
            cosines.eliminate_zeros()
            blocks.append(strongest(cosines, self.neighbours))
        return {
            **pack("neighbours", sparse.csr_array(sparse.vstack(blocks).T)),
            "film_means": film_means,
        }

    def similarity_sums(self, weights: Floats, watched: Ints, films: Ints) -> Floats:
        return (weights @ self._neighbours[watched])[:, films]

    def evidence(self, history: History, films: Ints) -> Floats:
        return self._neighbours[history.films][:, films].toarray()
