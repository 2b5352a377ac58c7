"""The whole catalogue as numpy columns, cached in each process."""

import json
import threading
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache, wraps
from typing import TypeVar

import numpy as np
from django.db.models import TextField
from django.db.models.functions import Cast
from numpy.typing import ArrayLike, NDArray

from catalog.models import Edition, Film

Value = TypeVar("Value")

# The columns that are a film's field as it stands, with that field and the column's type.
NUMBERS = {
    "ids": ("pk", np.int64),
    "revisions": ("revision", np.int64),
    "years": ("year", np.float32),
    "runtimes": ("runtime", np.float32),
    "rating_counts": ("rating_count", np.int64),
    "rating_means": ("rating_mean", np.float32),
}


@dataclass(frozen=True, eq=False)
class CatalogueSnapshot:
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
        return self._rows_by_id.take(np.asarray(ids, np.int64), mode="clip").astype(np.int64)

    def namesakes(self, ids: ArrayLike) -> set[int]:
        """Find those of these films that share their title with another of them."""
        rows = self.rows(ids)
        rows = rows[rows >= 0]
        rows = rows[self._has_namesake[rows]]
        return set(self.ids[rows[_repeated(self.title_keys[rows])]].tolist())

    def in_genres(self, names: Iterable[str]) -> NDArray[np.bool_]:
        """Mark the films that have any of these genres."""
        columns = [self.genres.index(name) for name in names if name in self.genres]
        return np.asarray(self.has_genre[:, columns].any(axis=1))

    @cached_property
    def _rows_by_id(self) -> NDArray[np.int32]:
        """The first and last are -1, so ids beyond either end can be clipped to them."""
        rows = np.full(self.ids.max(initial=0) + 2, -1, np.int32)
        rows[self.ids] = np.arange(len(self))
        return rows

    @cached_property
    def _has_namesake(self) -> NDArray[np.bool_]:
        return _repeated(self.title_keys)


def catalogue_snapshot() -> CatalogueSnapshot:
    """Give the catalogue as it stands. Costs one query while nothing has changed."""
    edition = Edition.current()
    return _load(edition.revision, edition.search_index.name or "")


def keep_latest(load: Callable[..., Value]) -> Callable[..., Value]:
    """Cache the latest result. Threads that miss together share one load, and its memory."""
    cached, loading = lru_cache(maxsize=1)(load), threading.Lock()

    @wraps(load)
    def get(*key: Hashable) -> Value:
        with loading:
            return cached(*key)

    return get


@keep_latest
def _load(version: int, search_index: str) -> CatalogueSnapshot:
    # Genres are fetched as text, so that each combination is parsed once and not once a film.
    films = Film.objects.order_by("pk").values_list(
        Cast("genres", TextField()), "title", *(field for field, _ in NUMBERS.values())
    )
    combinations: dict[str, int] = {}
    # Streamed, because the whole table as Python objects would be several times the size.
    table = np.fromiter(
        (
            (combinations.setdefault(genres, len(combinations)), hash(title), *numbers)
            for genres, title, *numbers in films.iterator()
        ),
        dtype=[("combination", np.int32), ("title_keys", np.int64)]
        + [(name, kind) for name, (_, kind) in NUMBERS.items()],
    )
    genres, flags = _genre_flags(combinations)
    columns = {name: table[name].copy() for name in ("title_keys", *NUMBERS)}
    columns["has_genre"] = np.asfortranarray(flags[table["combination"]])
    for column in columns.values():
        column.setflags(write=False)
    return CatalogueSnapshot(version=version, search_index=search_index, genres=genres, **columns)


def _genre_flags(lists_as_json: Iterable[str]) -> tuple[list[str], NDArray[np.bool_]]:
    """Give every genre, and lists × genres."""
    lists = [json.loads(text) for text in lists_as_json]
    genres = sorted(set().union(*lists))
    flags = np.array([[name in each for name in genres] for each in lists], dtype=bool)
    return genres, flags.reshape(len(lists), len(genres))


def _repeated(keys: NDArray[np.int64]) -> NDArray[np.bool_]:
    _, which, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[which] > 1
