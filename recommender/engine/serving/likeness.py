"""How alike two films are, whoever is asking: the one measure behind similar films and reasons."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from recommender.engine.arrays import (
    TINY,
    Arrays,
    Floats,
    Ints,
    as_is,
    best,
    pack,
    ratio,
    strongest,
    unpack,
    unpacked,
)
from recommender.engine.data.films import Films, leading_components
from recommender.engine.data.scale import DUD
from recommender.engine.dataset import Dataset

# The weights of the cosines that are summed.
AUDIENCE, STORY, GENRES, DIRECTORS, CAST, SERIES, ERA = 0.4, 2.0, 0.3, 0.25, 0.4, 0.3, 0.15
ERA_YEARS = 20  # apart, at which 1/e of that weight is left
# The share of audience and era that counts with no traits in common, and how fast it rises.
UNSUPPORTED, SUPPORT = 0.5, 3
WORDS_PER_FILM = 40
# Shrinkage, so that a match on next to nothing is not a perfect one.
DOUBT_IN_RATINGS, DOUBT_IN_WORDS, DOUBT_IN_GENRES = 10, 5, 3  # the last in squared IDF

RANK, MOST_FILMS, MOST_RATINGS = 32, 20_000, 4_000_000  # of the audience vectors
LUKEWARM = 0.25  # what a rating between a dud and a like counts for
DAMPING = 0.25  # the power of its total by which each rater and each film is divided
SEASONED = 200  # ratings, at which a rater counts half
PERIODS = 24  # into which the ratings fall, in equal numbers

# What counts as alike depends on what a catalogue knows of its films, so the bars are percentiles
# of pairs of the films that people watch. The limits hold where those are all of one kind.
YARDSTICK_FILMS = 400
PERCENTILES = 90, 97  # for `alike` and `close`
LOWEST_BAR, HIGHEST_BAR = 0.17, 0.7


@dataclass(frozen=True)
class Likeness:
    """A weighted sum of cosines: of who liked the films, and of their story, genres and people."""

    arrays: Arrays

    _traits = unpacked("traits", unpack)  # films × words, genres, people and series
    _carriers = unpacked("carriers", unpack)  # the same, transposed
    _audiences = unpacked("audiences", as_is)  # of the most rated films, and zeros for the rest
    _slots = unpacked("slots", as_is)  # each film's row in those
    _years = unpacked("years", as_is)

    @classmethod
    def of(cls, films: Films, counts: Floats, data: Dataset | None, stories: bool) -> "Likeness":
        """Without `data`, audiences play no part."""
        traits = _traits(films, stories)
        rated = best(counts, 0 if data is None else min(MOST_FILMS, int((counts > 0).sum())))
        audiences = np.empty((0, 0)) if data is None else _audiences(data, rated)
        slots = np.full(len(films), len(rated), np.int32)
        slots[rated] = np.arange(len(rated))
        arrays = {**pack("traits", traits), **pack("carriers", sparse.csr_array(traits.T))}
        arrays["audiences"] = np.pad(audiences, [(0, 1), (0, 0)]).astype(np.float32)
        arrays |= {"slots": slots, "years": films.filled_years}
        sample = _drawn_by_ratings(counts)
        pairs = cls(arrays).between(sample, sample)[sample[:, None] != sample]
        bars = np.percentile(pairs if len(pairs) else 0, PERCENTILES)
        return cls(arrays | {"bars": bars.clip(LOWEST_BAR, HIGHEST_BAR).astype(np.float32)})

    @property
    def alike(self) -> float:
        """From here up, two films may be called alike."""
        return float(self.arrays["bars"][0])

    @property
    def close(self) -> float:
        """A higher bar, for the best match among many, which would pass the lower by chance."""
        return float(self.arrays["bars"][1])

    def between(self, films: Ints, others: Ints) -> Floats:
        """Films × others."""
        own, theirs = (self._audiences[self._slots[each]] for each in (films, others))
        traits = (self._traits[films] @ self._traits[others].T).toarray()
        return _blend(traits, own @ theirs.T + _era(self._years[films, None] - self._years[others]))

    def to_all(self, films: Ints) -> Floats:
        """Each film's mean likeness to these."""
        return np.mean([self._to_all(film) for film in films.tolist()], axis=0)

    def _to_all(self, film: int) -> Floats:
        own = self._traits[[film]]
        audiences = (self._audiences @ self._audiences[self._slots[film]]).take(self._slots)
        eras = _era(self._years - self._years[film])
        return _blend(own.data @ self._carriers[own.indices], audiences + eras)


def _blend(traits: Floats, circumstances: Floats) -> Floats:
    """Audience and era count for less between films that have nothing else in common."""
    return traits + circumstances * np.minimum(1, UNSUPPORTED + traits * SUPPORT)


def _drawn_by_ratings(counts: Floats) -> Ints:
    """Evenly spaced films, each as likely as a rating is to be of it."""
    ends = np.cumsum(counts + TINY, dtype=np.float64)
    marks = np.linspace(0, ends.max(initial=0), 2 * YARDSTICK_FILMS + 1)[1::2]
    return np.searchsorted(ends, marks[: YARDSTICK_FILMS if len(ends) else 0])


def _era(years_apart: Floats) -> Floats:
    return ERA * np.exp(np.abs(years_apart) / -ERA_YEARS)


def _traits(films: Films, stories: bool) -> sparse.csr_array:
    """Rows whose products are the weighted sums of the fields' cosines."""
    genres = films.genre_labels.matrix
    genres = sparse.csr_array(genres * np.log(len(films) / genres.sum(axis=0)))
    fields = [
        _scaled(genres, GENRES / (genres.power(2).sum(axis=1) + DOUBT_IN_GENRES)),
        np.sqrt(DIRECTORS) * films.director_labels.tf_idf(),
        np.sqrt(CAST) * films.cast_labels.tf_idf(),
        np.sqrt(SERIES) * films.series_labels.matrix,
    ]
    if stories:
        lengths = np.diff(films.story_words.indptr)
        words = strongest(films.story_words, WORDS_PER_FILM)
        fields.append(_scaled(words, STORY * lengths / (lengths + DOUBT_IN_WORDS)))
    return sparse.csr_array(sparse.hstack(fields))


def _scaled(rows: sparse.csr_array, weights: Floats) -> sparse.csr_array:
    return sparse.csr_array(rows * np.sqrt(weights)[:, None])


def _audiences(data: Dataset, films: Ints) -> Floats:
    """For these films, vectors from a truncated SVD of who liked what."""
    data = data.sampled(MOST_RATINGS)
    interest = np.where(data.liked, 1, LUKEWARM * (data.stars > DUD)) * _telling(data)
    likes = data.matrix(interest / data.per_viewer()[data.viewers] ** DAMPING)[:, films].T
    likes = _scaled(likes, ratio(np.ones(1), likes.power(2).sum(axis=1) ** DAMPING))
    vectors = leading_components(likes, RANK)
    # Half-way to whitening, or the first component, which is fame, would drown the others.
    vectors = ratio(vectors, np.sqrt(np.linalg.norm(vectors, axis=0)))
    vectors = ratio(vectors, np.linalg.norm(vectors, axis=1, keepdims=True))
    counts = data.counts[films, None]
    return vectors * np.sqrt(AUDIENCE * counts / (counts + DOUBT_IN_RATINGS))


def _telling(data: Dataset) -> Floats:
    """How much each rating tells of taste.

    Newcomers rate what is put before them, and the films that everyone was rating at one time
    share only that time.
    """
    periods = (data.age * PERIODS).astype(np.int64)
    raters = np.bincount(np.unique(data.viewers * np.int64(PERIODS) + periods) % PERIODS)
    cells, lengths = data.films * np.int64(PERIODS) + periods, data.per_viewer()[data.viewers]
    return (1 - np.bincount(cells)[cells] / raters[periods]) ** 3 * lengths / (lengths + SEASONED)
