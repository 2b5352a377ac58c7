from dataclasses import dataclass, field

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, best

DEPTH = 1000  # of each scout's list; the first scout alone looks further, when it must


@dataclass(frozen=True)
class Scouting:
    """A quick look at the whole catalogue, from which shortlists are drawn."""

    views: list[Floats]  # each: versions of the history × films
    quotas: list[int]
    _leaders: dict[int, list[Ints]] = field(default_factory=dict, init=False)

    def shortlist(self, allowed: Mask, version: int = 0, at_least: int = 0) -> Ints:
        if version not in self._leaders:
            self._leaders[version] = [_leaders(view[version]) for view in self.views]
        quotas = [max(self.quotas[0], at_least), *self.quotas[1:]]
        lists = zip(self._leaders[version], quotas, strict=True)
        chosen = [leaders[allowed[leaders]][:quota] for leaders, quota in lists]
        if len(chosen[0]) < quotas[0]:
            rest = np.flatnonzero(allowed)
            chosen[0] = rest[best(self.views[0][version, rest], quotas[0])]
        return np.unique(np.concatenate(chosen))


def _leaders(scores: Floats) -> Ints:
    """A score of exactly zero means that the scout knows nothing of the film."""
    known = np.flatnonzero(scores != 0)
    return known[best(scores[known], DEPTH)]
