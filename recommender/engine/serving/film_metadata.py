"""What serving needs to know of the catalogue, beside the signals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.engine.arrays import (
    Arrays,
    Floats,
    Ints,
    Mask,
    as_is,
    best,
    nest,
    ratio,
    unnest,
    unpacked,
)
from recommender.engine.data.films import Films
from recommender.engine.data.labels import Labels
from recommender.engine.data.scale import NO_VERDICT
from recommender.engine.dataset import Dataset
from recommender.engine.serving.likeness import Likeness

WELL_KNOWN_SHARE = 0.15  # of the rated films
KNOWN_SHARE = 0.3  # of a well-known film's ratings, at which a film is half known
MERIT_POWER = 0.25
ACCLAIMED_STARS = 3.75
REFERENCE_FILMS, REFERENCE_STRIDE = 24, 10  # every tenth of the 240 most rated


@dataclass(frozen=True)
class FilmMetadata:
    arrays: Arrays

    ids = unpacked("ids", as_is)
    counts = unpacked("counts", as_is)
    damped_means = unpacked("damped_means", as_is)
    first_parts = unpacked("first_parts", as_is)
    genres = unpacked("genres", Labels.unpack)
    # Only people who have more than one film.
    directors = unpacked("directors", Labels.unpack)
    cast = unpacked("cast", Labels.unpack)

    @classmethod
    def of(cls, data: Dataset) -> "FilmMetadata":
        return cls.from_totals(data.catalogue, data.counts, data.damped_means, data)

    @classmethod
    def from_totals(
        cls,
        films: Films,
        counts: Floats,
        damped_means: Floats,
        data: Dataset | None = None,
        *,
        stories: bool = True,
    ) -> "FilmMetadata":
        """Likeness draws on `data` if it is given, and on `stories`, which are slow to read."""
        arrays: dict[str, Floats | Ints] = {"ids": films.ids, "first_parts": films.first_parts}
        arrays |= {"counts": counts, "damped_means": damped_means}
        arrays |= films.genre_labels.pack("genres")
        arrays |= films.director_labels.pack("directors")
        arrays |= films.cast_labels.pack("cast")
        arrays |= nest("likeness", Likeness.of(films, counts, data, stories).arrays)
        return cls(arrays)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(unnest("likeness", self.arrays))

    @cached_property
    def standing(self) -> Floats:
        """From about 1 to 2, as a film is known and well rated. Great fame adds little."""
        typical = self.counts[self.well_known].min() if self.well_known.any() else 1
        known = self.counts / (self.counts + KNOWN_SHARE * typical)
        return (1 + known) * (self.damped_means / NO_VERDICT) ** MERIT_POWER

    @cached_property
    def genre_shares(self) -> Floats:
        """Each genre's share of the ratings."""
        return ratio(self.counts @ self.genres.matrix, self.counts.sum())

    @cached_property
    def well_known(self) -> Mask:
        rated = self.counts[self.counts > 0]
        return self.counts >= (np.quantile(rated, 1 - WELL_KNOWN_SHARE) if len(rated) else 1)

    @cached_property
    def reference(self) -> Ints:
        """A spread of the most rated films, against which all others are scored."""
        famous = best(self.counts, REFERENCE_FILMS * REFERENCE_STRIDE)
        return famous[:: max(1, len(famous) // REFERENCE_FILMS)]

    @cached_property
    def acclaimed(self) -> Mask:
        return self.damped_means >= ACCLAIMED_STARS

    def rows(self, ids: object) -> Ints:
        """Each id's row, or -1 for a film that is newer than the model."""
        wanted = np.asarray(ids, np.int64).ravel()
        if not len(self):
            return np.full(len(wanted), -1)
        rows = self._by_low_bits.take(wanted & (len(self._by_low_bits) - 1))
        if len(missed := np.flatnonzero(self.ids.take(rows) != wanted)):
            found = np.minimum(np.searchsorted(self.ids, wanted[missed]), len(self) - 1)
            rows[missed] = np.where(self.ids[found] == wanted[missed], found, -1)
        return rows

    @cached_property
    def _by_low_bits(self) -> Ints:
        """A hash table of rows. A site's ids run in sequence, so few ever need the search."""
        table = np.zeros(2 ** len(self).bit_length(), np.int64)
        table[self.ids & (len(table) - 1)] = np.arange(len(self))
        return table

    def mask(self, ids: object) -> Mask:
        marked = np.zeros(len(self) + 1, bool)
        marked[self.rows(ids)] = True
        return marked[:-1]
