"""Candidate generation: a few columns, the retrievers, each pick their best from the catalogue."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, best

DEPTH = 1000  # of each retriever's list; the first alone looks further, when it must


@dataclass(frozen=True)
class Retrieval:
    """What every retriever found for each version of a history, or once for them all."""

    tops: list[list[Ints]]  # by retriever, then by version
    quotas: list[int]
    first_scores: Floats  # the first retriever's: versions × films

    def candidates(self, *pools: Mask, version: int = 0, at_least: int = 0) -> Ints:
        """Each retriever's quota from each pool of films, in order of row."""
        chosen = np.zeros(len(pools[0]), bool)
        tops = [own[version % len(own)] for own in self.tops]
        quotas = [max(self.quotas[0], at_least), *self.quotas[1:]]
        for pool in filter(np.any, pools):
            found = [top[pool[top]][:quota] for top, quota in zip(tops, quotas, strict=True)]
            if len(found[0]) < quotas[0]:
                films = np.flatnonzero(pool)
                scores = self.first_scores[version % len(self.first_scores), films]
                found[0] = films[best(scores, quotas[0])]
            chosen[np.concatenate(found)] = True
        return np.flatnonzero(chosen)


def top_films(scores: Floats) -> Ints:
    """A score of exactly zero means that the retriever knows nothing of the film."""
    known = np.flatnonzero(scores != 0)
    return known[best(scores[known], DEPTH)] if len(known) < len(scores) else best(scores, DEPTH)
