"""Ratings as training sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Floats, Ints, Mask, ratio
from recommender.engine.data.films import Films
from recommender.engine.data.people import ANYONE, Person
from recommender.engine.data.scale import LIKED, NO_VERDICT
from recommender.engine.history import History, Viewer

FILM_SHRINKAGE = 6  # pseudo-ratings at the overall mean that every film starts with
MEMBER_WEIGHT = 2  # beside a community rater's
ERA = 0.35  # the half-life of a taste, as a share of all ratings: about six years of MovieLens
SAMPLE_HALF_LIFE = 0.15  # of a rater's chance to be sampled, as a share of all ratings
LATEST_SHARE = 0.05  # of the ratings, which show what is being watched now


@dataclass(frozen=True)
class Dataset:
    """One entry per rating, grouped by viewer and oldest first within each. Made by `of`."""

    catalogue: Films
    viewers: Ints  # anonymous row numbers
    films: Ints  # rows of the catalogue
    stars: Floats
    times: Floats  # Unix seconds, NaN where unknown
    sequence: Ints  # each rating's place in time among all of them
    public: Mask  # per viewer: a community rater, whose ratings a bundle may hold
    criteria: Floats | None = None  # ratings × criteria, in stars; NaN where not scored
    people: Sequence[Person] = ()  # per viewer, or empty where the set describes no one

    @classmethod
    def of(
        cls,
        catalogue: Films,
        *,
        viewers: Ints,
        film_ids: Ints,
        stars: Floats,
        times: Floats,
        private: Mask | None = None,
        criteria: Floats | None = None,
        people: Mapping[int, Person] | None = None,
    ) -> "Dataset":
        """Arrange ratings given in any order; `private` marks those of members.

        `people` is keyed by the labels in `viewers`, and may leave some out.
        """
        labels, viewers = np.unique(viewers, return_inverse=True)
        public = np.ones(viewers.max(initial=-1) + 1, bool)
        if private is not None:
            public[viewers[private]] = False
        # Ties are shuffled, since files list them by film id, which is no order of viewing.
        shuffled = np.random.default_rng(0).permutation(len(viewers))
        in_time = shuffled[np.argsort(np.nan_to_num(times[shuffled], nan=-np.inf), kind="stable")]
        sequence = np.argsort(viewers[in_time], kind="stable")
        order = in_time[sequence]
        return cls(
            catalogue,
            viewers[order].astype(np.int32),
            np.searchsorted(catalogue.ids, film_ids[order]).astype(np.int32),
            stars[order].astype(np.float32),
            times[order].astype(np.float64),
            sequence.astype(np.int32),
            public,
            None if criteria is None else criteria[order].astype(np.float16),
            [people.get(label, ANYONE) for label in labels.tolist()] if people else (),
        )

    def __len__(self) -> int:
        return len(self.stars)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.public), len(self.catalogue)

    def where(self, kept: Mask) -> "Dataset":
        """Some of the ratings; viewers and films keep their rows."""
        per_rating = ["viewers", "films", "stars", "times", "sequence"]
        if self.criteria is not None:
            per_rating.append("criteria")
        return replace(self, **{name: getattr(self, name)[kept] for name in per_rating})

    def sampled(self, most_ratings: int | None) -> "Dataset":
        """Whole viewers, to about that many ratings: the members, and raters who are like them.

        A rater is the likelier to be drawn the later they rated, and the more of their films the
        members have rated too. Someone with very many would take the room of several others.
        """
        if most_ratings is None or len(self) <= most_ratings:
            return self
        lengths = np.diff(self.starts)
        lateness = self.sequence[self.starts[1:] - 1] / self.sequence.max()
        in_common = self.per_viewer((self.per_film(~self.public[self.viewers]) > 0)[self.films])
        overlap = ratio(in_common, lengths)
        weights = np.exp2(lateness / SAMPLE_HALF_LIFE) * (1 + ratio(overlap, overlap.mean())) ** 2
        weights /= np.sqrt(lengths + 1)
        luck = np.random.default_rng(len(self)).exponential(size=len(weights))
        order = np.argsort(np.where(self.public, luck / weights, 0), kind="stable")
        drawn = ~self.public
        drawn[order[np.cumsum(lengths[order]) <= most_ratings]] = True
        return self.where(drawn[self.viewers])

    def in_stretches(self, length: int) -> "Dataset":
        """The same ratings, as if a new viewer took over after every `length` of them."""
        firsts = self.places % length == 0
        stretches = np.cumsum(firsts, dtype=np.int32) - 1
        public = self.public[self.viewers[firsts]]
        return replace(self, viewers=stretches, public=public, people=())

    @cached_property
    def places(self) -> Ints:
        """How many of its viewer's ratings came before each."""
        return np.arange(len(self)) - self.starts[self.viewers]

    @cached_property
    def newest_year(self) -> float:
        """The year of the newest films that are being watched, ignoring the odd misdated one."""
        years = self.catalogue.filled_years[self.films[self.age < LATEST_SHARE]]
        return float(np.quantile(years, 0.99, method="lower")) if len(years) else 0.0

    @cached_property
    def starts(self) -> Ints:
        """Viewer v's ratings are those from `starts[v]` up to `starts[v + 1]`."""
        return np.searchsorted(self.viewers, np.arange(self.shape[0] + 1))

    @cached_property
    def liked(self) -> Mask:
        return self.stars >= LIKED

    @cached_property
    def mean(self) -> float:
        return float(self.stars.mean()) if len(self) else NO_VERDICT

    @cached_property
    def counts(self) -> Floats:
        return self.per_film()

    @cached_property
    def damped_means(self) -> Floats:
        """Each film's mean stars, shrunk to the overall mean where it has few ratings."""
        return self.mean + self.per_film(self.stars - self.mean) / (self.counts + FILM_SHRINKAGE)

    @cached_property
    def age(self) -> Floats:
        """The share of ratings newer than each. Unlike a date, it ignores gaps in the calendar."""
        newer = np.empty(len(self), np.float32)
        newer[np.argsort(-self.sequence)] = np.arange(len(self)) / max(len(self), 1)
        return newer

    def recency(self, half_life: float) -> Floats:
        """A weight for each rating, which halves with every `half_life` of `age`.

        Members are the viewers of today, so their ratings count several times over.
        """
        says = np.where(self.public, 1, MEMBER_WEIGHT).astype(np.float32)
        return np.exp2(-self.age / half_life) * says[self.viewers]

    @cached_property
    def last_times(self) -> Floats:
        """When each viewer last rated a film; NaN where that is unknown."""
        times = np.full(self.shape[0], np.nan)
        np.fmax.at(times, self.viewers, self.times)
        return times

    @cached_property
    def present(self) -> float:
        """When the ratings end, by viewers, so that one household cannot make an old set new."""
        known = self.last_times[~np.isnan(self.last_times)]
        return float(np.quantile(known, 1 - LATEST_SHARE)) if len(known) else 0.0

    @cached_property
    def popularity(self) -> Floats:
        """Each film's log ratings per 100,000, which means the same in a set of any size."""
        return np.log1p(self.counts / max(len(self), 1) * 1e5)

    def per_film(self, values: Floats | Mask | None = None) -> Floats:
        return np.bincount(self.films, values, self.shape[1]).astype(np.float32)

    def per_viewer(self, values: Floats | Mask | None = None) -> Floats:
        return np.bincount(self.viewers, values, self.shape[0]).astype(np.float32)

    def matrix(self, values: Floats | Mask | None = None) -> sparse.csr_array:
        """Viewers × films, holding one value per rating: a one, by default."""
        data = np.ones(len(self), np.float32) if values is None else values.astype(np.float32)
        return sparse.csr_array((data, self.films.copy(), self.starts.copy()), self.shape)

    def history(self, viewer: int, only: Ints | None = None) -> History:
        """All of the viewer's ratings, or `only` those at these positions in the data."""
        own = slice(self.starts[viewer], self.starts[viewer + 1]) if only is None else only
        criteria = None if self.criteria is None else self.criteria[own].astype(np.float32)
        person = self.people[viewer] if self.people else ANYONE
        return History.of(self.films[own], self.stars[own], self.times[own], criteria, person)

    def viewer(self, viewer: int, only: Ints | None = None) -> Viewer:
        """The same history, as that viewer would bring it to a model."""
        own = self.history(viewer, only)
        ids = self.catalogue.ids[own.films]
        return Viewer(ids, own.stars, own.times, criteria=own.criteria, person=own.person)
