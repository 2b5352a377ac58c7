"""Scores histories that come from files, in the community set's own film ids."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from catalog.datasets import read_pairs, read_ratings
from catalog.models import Film
from catalog.tables import refuse
from jobs.progress import Progress
from recommender.engine.history import Viewer
from recommender.engine.serving.model import Model
from recommender.serving.wording import word

PICK_COLUMNS = ("userId", "rank", "movieId", "score", "because", "reason", "title", "stars")
PREDICTION_COLUMNS = ("userId", "movieId", "prediction")


class Batch:
    """Reads and checks a histories file at once, so that bad input stops before any output."""

    def __init__(self, model: Model, histories: Path) -> None:
        self.model = model
        films = Film.objects.exclude(community_id=None).values_list("pk", "community_id", "title")
        self.movie_ids = {pk: movie_id for pk, movie_id, _ in films}
        self.titles = {pk: title for pk, _, title in films}
        ratings = self._with_film_ids(histories, read_ratings(histories))
        latest = ratings.drop_duplicates(["rater", "film_id"], keep="last")
        self.viewers = {
            str(label): _viewer(own) for label, own in latest.groupby("rater", sort=False)
        }

    def picks(
        self, count: int, genres: Sequence[str], progress: Progress
    ) -> Iterator[tuple[object, ...]]:
        yield PICK_COLUMNS
        among = np.fromiter(self.movie_ids, np.int64)
        for done, (label, viewer) in enumerate(self.viewers.items(), 1):
            recommender = self.model.recommender_for(replace(viewer, genres=tuple(genres)))
            for rank, pick in enumerate(
                recommender.explain(recommender.top(count, among=among)), 1
            ):
                cited = pick.reason.film_ids
                yield (
                    *(label, rank, self.movie_ids[pick.film_id], f"{pick.score:.6f}"),
                    self.movie_ids[cited[0]] if cited else "",
                    *(word(pick.reason, self.titles), self.titles[pick.film_id]),
                    f"{pick.stars:.1f}",
                )
            progress("Picking", done / len(self.viewers))

    def predictions(self, path: Path, progress: Progress) -> list[tuple[object, ...]]:
        pairs = self._with_film_ids(path, read_pairs(path))
        film_ids, times = pairs["film_id"].to_numpy(), pairs["time"].to_numpy()
        stars = np.empty(len(pairs))
        groups = pairs.groupby("rater", sort=False).indices
        for done, (label, rows) in enumerate(groups.items(), 1):
            recommender = self.model.recommender_for(self.viewers.get(str(label), Viewer()))
            stars[rows] = recommender.stars(film_ids[rows], times[rows])
            progress("Predicting", done / len(groups))
        answers = zip(pairs["rater"], pairs["movie_id"], stars.round(4), strict=True)
        return [PREDICTION_COLUMNS, *answers]

    def _with_film_ids(self, path: Path, table: pd.DataFrame) -> pd.DataFrame:
        film_ids = table["movie_id"].map({movie_id: pk for pk, movie_id in self.movie_ids.items()})
        refuse(path, table, film_ids.isna(), "film {movie_id} is not in the imported set")
        return table.assign(film_id=film_ids.astype(np.int64))


def _viewer(ratings: pd.DataFrame) -> Viewer:
    film_ids, stars, times = (ratings[name].to_numpy() for name in ("film_id", "stars", "time"))
    # Files are meant to be oldest first, but MovieLens's own are in order of film.
    order = np.argsort(np.nan_to_num(times, nan=-np.inf), kind="stable")
    return Viewer(film_ids[order], stars[order], times[order])
