from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, best

DEPTH = 1000  # of each scout's list; the first scout alone looks further, when it must


@dataclass(frozen=True)
class Sweep:
    """One scout's quick look at the whole catalogue."""

    scores: Floats  # versions of the history × films, or one row that holds for them all
    leaders: list[Ints]  # of each of those rows

    @classmethod
    def of(cls, scores: Floats) -> "Sweep":
        return cls(scores, [_leaders(row) for row in scores])

    def choose(self, allowed: Mask, version: int, count: int) -> Ints:
        """The best of its leaders that are allowed."""
        leaders = self.leaders[version % len(self.leaders)]
        return leaders[allowed[leaders]][:count]

    def search(self, allowed: Mask, version: int, count: int) -> Ints:
        """The best allowed films, however far down they lie."""
        films = np.flatnonzero(allowed)
        return films[best(self.scores[version % len(self.scores), films], count)]


@dataclass(frozen=True)
class Scouting:
    """Every scout's sweep, from which shortlists are drawn."""

    sweeps: list[Sweep]
    quotas: list[int]

    def candidates(self, *pools: Mask, version: int = 0, at_least: int = 0) -> Ints:
        """Each scout's quota from each pool of films, in order of row."""
        chosen = np.zeros(len(pools[0]), bool)
        first, wanted = self.sweeps[0], max(self.quotas[0], at_least)
        for pool in filter(np.any, pools):
            found = first.choose(pool, version, wanted)
            chosen[found if len(found) == wanted else first.search(pool, version, wanted)] = True
            for sweep, quota in zip(self.sweeps[1:], self.quotas[1:], strict=True):
                chosen[sweep.choose(pool, version, quota)] = True
        return np.flatnonzero(chosen)

    def pared(self) -> "Scouting":
        """Without the scores that no shortlist reads, so that it is small enough to keep."""
        rest = (Sweep(np.empty((0, 0)), sweep.leaders) for sweep in self.sweeps[1:])
        return Scouting([self.sweeps[0], *rest], self.quotas)


def _leaders(scores: Floats) -> Ints:
    """A score of exactly zero means that the scout knows nothing of the film."""
    known = np.flatnonzero(scores != 0)
    return known[best(scores[known], DEPTH)] if len(known) < len(scores) else best(scores, DEPTH)
