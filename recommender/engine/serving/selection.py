"""From the whole catalogue to a list: candidates, scores, the viewer's own boosts, and filters."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, best, ratio
from recommender.engine.serving.candidates import Retrieval
from recommender.engine.serving.film_metadata import FilmMetadata

STARS_AT_ONCE = 2000  # films, in a search for those with enough
FIRST_BATCH, FURTHER_BATCH = 24, 250  # films whose stars are predicted together, for picks
# The boost of a chosen genre, in log-odds: with no history, and with an endless one.
FIRST_BOOST, LASTING_BOOST = 3.5, 0.7
FADING_FILMS = 6  # the length of history at which half of the difference is left
PURITY_SHARE = 0.25  # of that boost, which goes by how much of the film the chosen genres are
# The dial between famous films and hidden gems, in log-odds when it is turned fully.
POPULARITY_WEIGHT = 4.5  # for each factor of e in a film's audience
MERIT_WEIGHT = 2.0  # for each star, since a gem must be good as well as little known
GEM_AUDIENCE = 0.05  # A gem's audience, beside the largest. Below it, obscurer is no better.
DIAL_POOL = 1000  # the films that the dial favours most, which yield candidates of their own


@dataclass(frozen=True)
class Selection:
    metadata: FilmMetadata
    retrieval: Retrieval
    score: Callable[[Ints], Floats]
    stars: Callable[[Ints], Floats]
    favoured: Mask  # by `score`, in a way that the retrievers know nothing of

    def candidates(self, allowed: Mask, count: int = 0, *favoured: Mask) -> Ints:
        pools = (allowed & films for films in (self.favoured, *favoured))
        return self.retrieval.candidates(allowed, *pools, at_least=count)

    def ranked(self, allowed: Mask, count: int, obscurity: float, min_stars: float | None) -> Ints:
        """At least `count` films, best first, unless the allowed ones run out."""
        boost, favoured = np.zeros(len(allowed), np.float32), []
        if obscurity:
            boost = _dial_boost(self.metadata, obscurity)
            favoured.append(boost >= np.sort(boost[allowed])[-DIAL_POOL:].min(initial=np.inf))
        films = self.candidates(allowed, count, *favoured)
        if min_stars:
            films = self._good_enough(films, allowed, min_stars, count)
        return films[best(self.score(films) + boost[films], len(films))] if len(films) else films

    def sound(
        self, allowed: Mask, count: int, obscurity: float, least_stars: float
    ) -> Iterator[int]:
        """The films whose card shows at least these stars, best first, found as they are asked for.

        After the candidates come the best rated of the rest, until a batch has none that will do.
        """
        ranked = self.ranked(allowed, count, obscurity, None)
        start, size = 0, max(count, FIRST_BATCH)
        while len(films := ranked[start : start + size]):
            yield from films[self.stars(films).round(1) >= least_stars].tolist()
            start, size = start + size, 2 * size
        rest = allowed.copy()
        rest[ranked] = False
        while len(films := np.flatnonzero(rest)):
            films = films[best(self.metadata.damped_means[films], FURTHER_BATCH)]
            rest[films] = False
            if not len(films := films[self.stars(films).round(1) >= least_stars]):
                return
            boost = _dial_boost(self.metadata, obscurity)[films]
            yield from films[best(self.score(films) + boost, len(films))].tolist()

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


def genre_boost(metadata: FilmMetadata, genres: tuple[str, ...], history_length: int) -> Floats:
    """For each film. Ratings cannot teach what choosing a genre means, so it is a stated rule."""
    strength = LASTING_BOOST + (FIRST_BOOST - LASTING_BOOST) / (1 + history_length / FADING_FILMS)
    matches = metadata.genres.counts(metadata.genres.find(genres))
    purity = ratio(matches, metadata.genres.totals)
    return strength * ((1 - PURITY_SHARE) * matches.clip(max=1) + PURITY_SHARE * purity)


def _dial_boost(metadata: FilmMetadata, obscurity: float) -> Floats:
    popularity = np.log(np.maximum(metadata.counts / metadata.counts.max(initial=1), GEM_AUDIENCE))
    merit = MERIT_WEIGHT * max(obscurity, 0) * metadata.damped_means
    return merit - POPULARITY_WEIGHT * obscurity * popularity
