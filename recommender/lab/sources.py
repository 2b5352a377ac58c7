"""Ratings to experiment on: the site's own, or a set that never enters the catalogue."""

from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
import pandas as pd

from catalog import datasets
from catalog.datasets.shape import HALF_STARS, RatingScale
from jobs.progress import Progress, silent
from recommender.engine.arrays import Ints, Mask
from recommender.engine.data.films import Films
from recommender.engine.data.people import Person
from recommender.engine.dataset import Dataset
from recommender.engine_inputs import training_data

SITE = "this site"


@dataclass(frozen=True)
class Source:
    name: str
    data: Dataset
    scale: RatingScale = HALF_STARS
    lines: Ints | None = None  # where each rating stands in its file

    @property
    def is_site(self) -> bool:
        """Then its film ids are the catalogue's, and not those of the set's files."""
        return self.lines is None

    def sampled(self, viewers: int, seed: int) -> "Source":
        """The ratings of that many viewers, drawn at random."""
        if viewers >= self.data.shape[0]:
            return self
        chosen = np.random.default_rng(seed).choice(self.data.shape[0], viewers, replace=False)
        return self.where(np.isin(self.data.viewers, chosen))

    def where(self, kept: Mask) -> "Source":
        lines = None if self.lines is None else self.lines[kept].argsort().argsort()
        return replace(self, data=self.data.where(kept), lines=lines)


def from_site() -> Source:
    return Source(SITE, training_data())


def from_files(path: Path, scale: RatingScale | None = None, progress: Progress = silent) -> Source:
    return from_dataset(datasets.read_dataset(path, scale=scale, progress=progress))


def from_dataset(read: datasets.RatingSet) -> Source:
    raters, movie_ids, stars, times = (
        read.ratings[name].to_numpy() for name in ("rater", "movie_id", "stars", "time")
    )
    data = Dataset.of(
        _films(read.films),
        viewers=raters,
        film_ids=movie_ids,
        stars=stars,
        times=times,
        criteria=None if read.criteria is None else read.criteria.to_numpy(),
        people=None if read.raters is None else _people(read.raters),
    )
    arranged = np.unique(raters)[data.viewers], data.catalogue.ids[data.films]
    in_file = pd.MultiIndex.from_arrays([raters, movie_ids])
    lines = in_file.get_indexer(pd.MultiIndex.from_arrays(arranged))
    return Source(read.name, data, read.scale, lines)


def _films(records: dict[int, datasets.FilmRecord]) -> Films:
    ids = sorted(records)
    names = ("title", "year", "genres", "overview", "directors", "cast", "tags")
    titles, years, *rest = ([getattr(records[id_], name) for id_ in ids] for name in names)
    return Films(np.array(ids, np.int64), titles, np.array(years, np.float32), *rest)


def _people(raters: pd.DataFrame) -> dict[int, Person]:
    rows = raters.filter([field.name for field in fields(Person)]).to_dict("records")
    return {
        rater: Person(**{str(name): value for name, value in row.items() if pd.notna(value)})
        for rater, row in enumerate(rows)
    }
