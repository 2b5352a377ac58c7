"""From the whole catalogue to a list: shortlist, score, filter and vary."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, best
from recommender.engine.serving.candidates import Scouting
from recommender.engine.serving.fame_dial import fame_lean, favourites
from recommender.engine.serving.film_metadata import FilmMetadata

STARS_AT_ONCE = 2000


@dataclass(frozen=True)
class Selection:
    metadata: FilmMetadata
    scouting: Scouting
    score: Callable[[Ints], Floats]
    stars: Callable[[Ints], Floats]
    favoured: Mask  # by `score`, in a way that the scouts know nothing of

    def candidates(self, allowed: Mask, count: int = 0, *favoured: Mask) -> Ints:
        pools = (allowed & films for films in (self.favoured, *favoured))
        return self.scouting.candidates(allowed, *pools, at_least=count)

    def ranked(self, allowed: Mask, count: int, obscurity: float, min_stars: float | None) -> Ints:
        """At least `count` films, best first, unless the allowed ones run out."""
        lean = fame_lean(self.metadata, obscurity)
        films = self.candidates(allowed, count, *([favourites(lean, allowed)] if obscurity else []))
        if min_stars:
            films = self._good_enough(films, allowed, min_stars, count)
        return films[best(self.score(films) + lean[films], len(films))] if len(films) else films

    def _good_enough(self, candidates: Ints, allowed: Mask, min_stars: float, count: int) -> Ints:
        """Films whose card would show at least these stars, looking further if there are few."""
        rest = np.setdiff1d(np.flatnonzero(allowed), candidates)
        rest = rest[best(self.metadata.damped_means[rest], len(rest))]
        kept = np.empty(0, np.int64)
        for films in [candidates, *np.array_split(rest, len(rest) // STARS_AT_ONCE + 1)]:
            kept = np.append(kept, films[self.stars(films).round(1) >= min_stars])
            if len(kept) >= count:
                break
        return kept
