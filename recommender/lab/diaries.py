"""Reads outsiders' histories: one table of them all, or an export file for each person."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from accounts.history.entries import Unreadable
from accounts.history.matching import FilmFinder, ask_about_disputed_films
from accounts.history.reading import read
from catalog.datasets import read_ratings
from catalog.models import Film
from catalog.tables import BadInput, refuse
from catalog.tables.errors import reading
from jobs.progress import Progress
from recommender.engine.history import Viewer
from recommender.engine_inputs import as_stars
from recommender.lab.sources import Source

TABLE = "ratings.csv"
EXPORTS = (".csv", ".json", ".zip")


def read_diaries(folder: Path, source: Source, progress: Progress) -> list[Viewer]:
    """Each person's ratings in the source's film ids, oldest first after the undated."""
    with reading(folder):
        files = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    exports = [path for path in files if path.suffix.lower() in EXPORTS]
    if folder / TABLE in files:
        ratings = _from_table(folder / TABLE, source)
    elif not exports:
        raise BadInput(folder, f"there is no {TABLE} here, nor any export (CSV, JSON or ZIP)")
    elif not source.is_site:
        raise BadInput(
            folder,
            f"there is no {TABLE} here, and exports are matched only to a site's catalogue; "
            "import the set, and leave it out of this command",
        )
    else:
        ratings = pd.concat(_from_exports(exports, progress))
    if ratings["time"].isna().all():
        raise BadInput(folder, "no rating of a known film has a date, so none comes later")
    in_time = (
        own.sort_values("time", kind="stable", na_position="first")
        for _, own in ratings.groupby("rater", sort=False)
    )
    latest = (own.drop_duplicates("film_id", keep="last") for own in in_time)
    return [
        Viewer(own["film_id"].to_numpy(np.int64), own["stars"].to_numpy(), own["time"].to_numpy())
        for own in latest
    ]


def _from_table(path: Path, source: Source) -> pd.DataFrame:
    table = read_ratings(path)
    film_ids = table["movie_id"]
    if source.is_site:
        in_set = Film.objects.exclude(community_id=None)
        film_ids = film_ids.map(dict(in_set.values_list("community_id", "pk")))
    unknown = ~film_ids.isin(source.data.catalogue.ids)
    refuse(path, table, unknown, "film {movie_id} is not in the set; use the set's own film ids")
    return table.assign(film_id=film_ids)


def _from_exports(paths: list[Path], progress: Progress) -> Iterator[pd.DataFrame]:
    """The rated films that an import would match without asking."""
    finder = FilmFinder()
    for done, path in enumerate(paths, 1):
        try:
            with reading(path):
                upload = path.read_bytes()
            entries = [entry for entry in read(path.name, upload).entries if not entry.television]
        except Unreadable as error:
            raise BadInput(path, str(error)) from error
        found = ask_about_disputed_films({entry.name: finder.find(entry.name) for entry in entries})
        rows = [
            (found[name].film_id, own.thumb, own.stars, own.rated_at and own.rated_at.timestamp())
            for name, own, *_ in entries
            if found[name].film_id and own.rated and not own.muted
        ]
        film_ids, thumbs, stars, times = np.array(rows, float).reshape(-1, 4).T
        yield pd.DataFrame(
            {"rater": done, "film_id": film_ids, "stars": as_stars(thumbs, stars), "time": times}
        )
        progress("Reading exports", done / len(paths))
