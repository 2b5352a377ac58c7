"""What a viewer has watched: the only thing that a signal knows of them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, ratio
from recommender.engine.data.people import ANYONE, Person
from recommender.engine.data.scale import DUD, LIKE, LIKED, NO_VERDICT, SEASON
from recommender.engine.lazy import lazy

LUKEWARM = 0.5  # the interest shown by a film that was neither liked nor a dud
LASTING_WEIGHT, TASTE_HALF_LIFE = 0.25, 15  # of any film beside the latest; in films
FORGOTTEN = 20  # half-lives, past which a film weighs exactly nothing and can be skipped
Result = TypeVar("Result")


@dataclass(frozen=True)
class Viewer:
    """Someone asking for picks. The first three arrays run in step, oldest first."""

    film_ids: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    stars: Floats = field(default_factory=lambda: np.empty(0))  # NaN: seen, but not rated
    times: Floats = field(default_factory=lambda: np.empty(0))  # Unix seconds, NaN if unknown
    genres: tuple[str, ...] = ()
    # Never to be picked, though they say nothing of taste.
    hidden_ids: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    criteria: Floats | None = None  # films × criteria, in stars; NaN where not scored
    person: Person = ANYONE

    def history(self, rows: Ints) -> "History":
        """Given each film's row in a model, which is -1 for a film that the model lacks."""
        known = rows >= 0
        criteria = None if self.criteria is None else self.criteria[known].astype(np.float32)
        return History.of(rows[known], self.stars[known], self.times[known], criteria, self.person)


@dataclass(frozen=True)
class History:
    """One viewer's films, oldest first, in one or more versions that are scored together.

    Each row of `kept` is a version. Training asks about many moments of one history, and
    reasons ask what would happen without each of several films; both are one call.
    """

    films: Ints  # rows of the catalogue
    stars: Floats
    times: Floats
    rated: Mask  # False where the stars are imputed, for a film seen but not rated
    kept: Mask  # versions × films
    criteria: Floats | None = None  # films × criteria, NaN where not scored
    person: Person = ANYONE

    @classmethod
    def of(
        cls,
        films: Ints,
        stars: Floats,
        times: Floats,
        criteria: Floats | None = None,
        person: Person = ANYONE,
    ) -> "History":
        rated = ~np.isnan(stars)
        filled = np.where(rated, stars, NO_VERDICT).astype(np.float32)
        whole = np.ones((1, len(films)), bool)
        return cls(films, filled, times, rated, whole, criteria, person)

    @classmethod
    def empty(cls) -> "History":
        return cls.of(np.empty(0, np.int64), np.empty(0), np.empty(0))

    def __len__(self) -> int:
        return len(self.films)

    @property
    def versions(self) -> int:
        return len(self.kept)

    def up_to(self, lengths: Ints) -> "History":
        """One version for each of the given moments."""
        end = int(lengths.max())
        return self._part(slice(end), np.arange(end) < lengths[:, None])

    def last(self, count: int) -> "History":
        """Only the latest films of a history that has one version."""
        return self if len(self) <= count else self._part(np.s_[-count:], self.kept[:, -count:])

    def reordered(self, positions: Ints) -> "History":
        return self._part(positions, self.kept[:, positions])

    def _part(self, part: slice | Ints, kept: Mask) -> "History":
        per_film = self.films[part], self.stars[part], self.times[part], self.rated[part]
        criteria = None if self.criteria is None else self.criteria[part]
        return History(*per_film, kept, criteria, self.person)

    def remembered(self, owner: object, work: Callable[["History"], Result]) -> Result:
        """A page asks a signal about one history several times; what it made of it is kept."""
        # The owner is kept too, so that no other can come to have its id.
        if id(owner) not in self._memory:
            self._memory[id(owner)] = owner, work(self)
        return self._memory[id(owner)][1]

    @lazy
    def _memory(self) -> dict[int, tuple[object, Any]]:
        return {}

    @lazy
    def _recencies(self) -> dict[float, Floats]:
        return {}

    def as_likes(self) -> "History":
        """As it would be for someone who only ever taps "like"."""
        stars = np.where(self.liked, np.float32(LIKE), self.stars)
        return replace(self, stars=stars, kept=self.kept & self.liked)

    def without_each(self, positions: Ints) -> "History":
        return replace(self, kept=np.arange(len(self)) != positions[:, None])

    @lazy
    def liked(self) -> Mask:
        return self.stars >= LIKED

    @lazy
    def interest(self) -> Floats:
        """How far each film asks for more of its kind: a dud not at all."""
        return np.maximum(self.liked, (self.stars > DUD) * np.float32(LUKEWARM))

    @lazy
    def taste(self) -> Floats:
        """How far each film speaks for the viewer today: all of them, but the latest most."""
        return self.interest * (LASTING_WEIGHT * self.weights + self.recency(TASTE_HALF_LIFE))

    @lazy
    def weights(self) -> Floats:
        return self.kept.astype(np.float32)

    @lazy
    def rated_weights(self) -> Floats:
        """Like `weights`, but only for films whose stars are real."""
        return self.weights * self.rated

    @lazy
    def later_films(self) -> Floats:
        """How many of each version's films come after each film."""
        return self.weights.sum(axis=1, keepdims=True) - self.weights.cumsum(axis=1)

    @lazy
    def _ties(self) -> tuple[Floats, Floats]:
        """For the run of films that share each film's time, or lack of one.

        How many films follow its end and its start (2 × versions × films), and the film's share.
        """
        times = np.fmax(self.times, -np.inf)
        bounds = np.flatnonzero(np.concatenate([[True], times[1:] != times[:-1], [True]]))
        bounds = np.minimum(bounds, len(self))  # for an empty history
        starts, ends = (each.repeat(bounds[1:] - bounds[:-1]) for each in (bounds[:-1], bounds[1:]))
        from_here = np.zeros((self.versions, len(self) + 1), np.float32)
        from_here[:, :-1] = self.later_films + self.weights
        after, from_start = from_here.take(ends, axis=1), from_here.take(starts, axis=1)
        return np.array([after, from_start]), ratio(self.weights, from_start - after)

    def recency(self, half_life: float) -> Floats:
        """Weights that halve every `half_life` films into the past.

        Films of one time share their weight equally, so an import that is all dated one
        day counts as a whole and not as its last few rows.
        """
        if half_life not in self._recencies:
            depths, shares = self._ties
            # A run's weights are a geometric series, whose sum follows from its two ends.
            ends = np.exp2(np.maximum(depths * (-1 / half_life), -FORGOTTEN))
            self._recencies[half_life] = (ends[0] - ends[1]) * shares / (1 - 0.5 ** (1 / half_life))
            self._recencies[half_life].flags.writeable = False
        return self._recencies[half_life]

    def latest_runs(self, count: int) -> tuple[Ints, Ints, Ints]:
        """The distinct runs of each version's last `count` films.

        Gives their positions from the left, their lengths, and which run is each version's.
        """
        recent = self.kept & (self.later_films < count)
        numbers: dict[bytes, int] = {}
        runs = np.array([numbers.setdefault(own.tobytes(), len(numbers)) for own in recent])
        distinct = np.empty((len(numbers), len(self)), bool)
        distinct[runs] = recent
        lengths = distinct.sum(axis=1)
        real = np.arange(lengths.max()) < lengths[:, None]
        positions = np.zeros(real.shape, np.int64)
        positions[real] = np.nonzero(distinct)[1]
        return positions, lengths, runs


def in_season(latest: Floats, present: Floats | float) -> Mask:
    """Whether a viewer's latest entry is near the time when the community's ratings end."""
    return np.abs(latest - present) < SEASON


def average(weights: Floats, values: Floats, shrinkage: float = 0.0) -> Floats:
    """Each version's weighted mean of `values`, shrunk to zero by that many pseudo-films."""
    return ratio(weights @ values, weights.sum(axis=1, keepdims=True) + shrinkage)
