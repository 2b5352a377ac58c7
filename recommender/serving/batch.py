"""Answers for histories and films that come from files, in the community set's own film ids."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from catalog.datasets import read_film_ids, read_pairs, read_ratings
from catalog.models import Film
from catalog.tables import refuse
from jobs.progress import Progress
from recommender.engine.history import Viewer
from recommender.engine.serving.model import Model
from recommender.serving.wording import word

PICK_COLUMNS = ("userId", "rank", "movieId", "score", "because", "reason", "title", "stars")
SIMILAR_COLUMNS = ("movieId", "rank", "similarId", "title")
PREDICTION_COLUMNS = ("userId", "movieId", "prediction")


class Batch:
    def __init__(self, model: Model) -> None:
        self.model = model
        films = Film.objects.exclude(community_id=None).values_list("pk", "community_id", "title")
        self.movie_ids = {pk: movie_id for pk, movie_id, _ in films}
        self.titles = {pk: title for pk, _, title in films}

    def picks(
        self, histories: Path, count: int, genres: Sequence[str], progress: Progress
    ) -> Iterator[tuple[object, ...]]:
        viewers = self._viewers(histories)
        yield PICK_COLUMNS
        among = np.fromiter(self.movie_ids, np.int64)
        for done, (label, viewer) in enumerate(viewers.items(), 1):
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
            progress("Picking", done / len(viewers))

    def predictions(
        self, histories: Path, path: Path, progress: Progress
    ) -> list[tuple[object, ...]]:
        viewers = self._viewers(histories)
        pairs = self._with_film_ids(path, read_pairs(path))
        film_ids, times = pairs["film_id"].to_numpy(), pairs["time"].to_numpy()
        stars = np.empty(len(pairs))
        groups = pairs.groupby("rater", sort=False).indices
        for done, (label, rows) in enumerate(groups.items(), 1):
            recommender = self.model.recommender_for(viewers.get(str(label), Viewer()))
            stars[rows] = recommender.stars(film_ids[rows], times[rows])
            progress("Predicting", done / len(groups))
        answers = zip(pairs["rater"], pairs["movie_id"], stars.round(4), strict=True)
        return [PREDICTION_COLUMNS, *answers]

    def similar_films(
        self, path: Path, count: int, progress: Progress
    ) -> Iterator[tuple[object, ...]]:
        """As a guest sees them, less any film that the site added and so has no `movieId`."""
        films = self._with_film_ids(path, read_film_ids(path))["film_id"].unique().tolist()
        yield SIMILAR_COLUMNS
        guest, among = self.model.recommender_for(Viewer()), np.fromiter(self.movie_ids, np.int64)
        for done, film in enumerate(films, 1):
            for rank, other in enumerate(guest.similar([film], count, among=among), 1):
                yield self.movie_ids[film], rank, self.movie_ids[other], self.titles[other]
            progress("Comparing", done / len(films))

    def _viewers(self, histories: Path) -> dict[str, Viewer]:
        ratings = self._with_film_ids(histories, read_ratings(histories))
        latest = ratings.drop_duplicates(["rater", "film_id"], keep="last")
        return {str(label): _viewer(own) for label, own in latest.groupby("rater", sort=False)}

    def _with_film_ids(self, path: Path, table: pd.DataFrame) -> pd.DataFrame:
        film_ids = table["movie_id"].map({movie_id: pk for pk, movie_id in self.movie_ids.items()})
        refuse(path, table, film_ids.isna(), "film {movie_id} is not in the imported set")
        return table.assign(film_id=film_ids.astype(np.int64))


def _viewer(ratings: pd.DataFrame) -> Viewer:
    film_ids, stars, times = (ratings[name].to_numpy() for name in ("film_id", "stars", "time"))
    # Files are meant to be oldest first, but MovieLens's own are in order of film.
    order = np.argsort(np.nan_to_num(times, nan=-np.inf), kind="stable")
    return Viewer(film_ids[order], stars[order], times[order])
