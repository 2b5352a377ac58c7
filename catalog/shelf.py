"""The whole catalogue as numpy columns, cached in each process."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from django.db.models import TextField
from django.db.models.functions import Cast
from numpy.typing import ArrayLike, NDArray

from catalog.models import Edition, Film


@dataclass(frozen=True, eq=False)
class Shelf:
    """One row per film, in the order of `ids`. The arrays are shared, and so read-only."""

    version: int
    search_index: str  # the stored index's name, or ""
    ids: NDArray[np.int64]
    revisions: NDArray[np.int64]
    title_keys: NDArray[np.int64]  # equal for films of one title
    years: NDArray[np.float32]  # NaN where unknown, as are runtimes and means
    runtimes: NDArray[np.float32]
    rating_counts: NDArray[np.int64]
    rating_means: NDArray[np.float32]
    genres: list[str]
    has_genre: NDArray[np.bool_]  # films × genres

    def __len__(self) -> int:
        return len(self.ids)

    def rows(self, ids: ArrayLike) -> NDArray[np.int64]:
        """Give each id's row, or -1 for a film that is not in the catalogue."""
        wanted = np.asarray(ids, dtype=np.int64)
        if not len(self):
            return np.full(wanted.shape, -1)
        rows = np.searchsorted(self.ids, wanted).clip(max=len(self) - 1)
        return np.where(self.ids[rows] == wanted, rows, -1)

    def namesakes(self, ids: ArrayLike) -> set[int]:
        """Find those of these films that share their title with another of them."""
        rows = self.rows(ids)
        rows = rows[rows >= 0]
        _, which, counts = np.unique(self.title_keys[rows], return_inverse=True, return_counts=True)
        return set(self.ids[rows[counts[which] > 1]].tolist())

    def in_genres(self, names: Iterable[str]) -> NDArray[np.bool_]:
        """Mark the films that have any of these genres."""
        columns = [self.genres.index(name) for name in names if name in self.genres]
        return np.asarray(self.has_genre[:, columns].any(axis=1))


def current_shelf() -> Shelf:
    """Give the catalogue as it stands. Costs one query while nothing has changed."""
    edition = Edition.current()
    return _load(edition.revision, edition.search_index.name or "")


@lru_cache(maxsize=1)
def _load(version: int, search_index: str) -> Shelf:
    # Genres are fetched as text, so that each combination is parsed once and not once a film.
    fields = ("pk", "revision", "title", "year", "runtime", "rating_count", "rating_mean")
    films = Film.objects.order_by("pk").values_list(*fields, Cast("genres", TextField()))
    table = np.array(list(films), dtype=object).reshape(-1, len(fields) + 1)
    ids, revisions, titles, years, runtimes, counts, means, genre_lists = table.T
    genres, has_genre = _genre_flags(genre_lists.tolist())
    shelf = Shelf(
        version=version,
        search_index=search_index,
        ids=ids.astype(np.int64),
        revisions=revisions.astype(np.int64),
        title_keys=np.fromiter(map(hash, titles), np.int64),
        years=years.astype(np.float32),
        runtimes=runtimes.astype(np.float32),
        rating_counts=counts.astype(np.int64),
        rating_means=means.astype(np.float32),
        genres=genres,
        has_genre=has_genre,
    )
    for column in vars(shelf).values():
        if isinstance(column, np.ndarray):
            column.setflags(write=False)
    return shelf


def _genre_flags(lists_as_json: list[str]) -> tuple[list[str], NDArray[np.bool_]]:
    place = {text: row for row, text in enumerate(set(lists_as_json))}
    combinations = [set(json.loads(text)) for text in place]
    genres = sorted(set().union(*combinations))
    flags = np.array([[name in each for name in genres] for each in combinations], dtype=bool)
    flags = flags.reshape(len(combinations), len(genres))
    return genres, np.asfortranarray(flags[[place[text] for text in lists_as_json]])
