from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, pack, strongest, unpack
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.baseline import fit_baseline
from recommender.engine.signals.families.neighbourhood import Neighbourhood

BLOCK = 512  # films whose likenesses are held at once


@dataclass(frozen=True, kw_only=True)
class FilmNeighbours(Neighbourhood):
    """Item-based CF (Sarwar et al., 2001): films are alike if they surprised people alike.

    Likeness is the cosine of two films' surprises, with `shrinkage` added to each squared length
    so that films with few ratings count for less. Each film keeps its closest `neighbours`.
    """

    label = "Films rated alike"

    neighbours: int = 200
    shrinkage: float = 20.0
    doubt: float = 0.2
    most_raters: int = 20_000

    def learn(self, data: Dataset) -> Arrays:
        usual, surprises = fit_baseline(data)
        raters = np.random.default_rng(self.seed).permutation(data.shape[0])[: self.most_raters]
        matrix = data.matrix(surprises)[raters]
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
            **pack("speaks_for", sparse.csr_array(sparse.vstack(blocks).T)),
            "film_means": usual,
        }

    @cached_property
    def _speaks_for(self) -> sparse.csr_array:
        return unpack("speaks_for", self.arrays)

    def likeness_sums(self, weights: Floats, watched: Ints, films: Ints) -> Floats:
        return (weights @ self._speaks_for[watched])[:, films]

    def evidence(self, history: History, films: Ints) -> Floats:
        return self._speaks_for[history.films][:, films].toarray()
