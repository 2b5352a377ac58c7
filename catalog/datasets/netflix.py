"""The Netflix Prize: one file per film, or the same joined into combined_data_N.txt."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from catalog.datasets.films import FILM_ID, TITLE, YEAR, add_side_files, films_in
from catalog.datasets.folder import Folder
from catalog.datasets.ratings import STARS, TIME, checked_ratings, settled
from catalog.datasets.shape import WHOLE_STARS, FilmRecord, RatingSet
from catalog.importing.published import NETFLIX
from catalog.tables import BadInput, Column, Source, kinds, read_table, refuse
from jobs.progress import Progress, silent


def _customer_or_film(cells: pa.Array, faults: dict[str, str]) -> pa.Array:
    """Read a customer's id, or the "123:" that opens a film's ratings."""
    return kinds.whole(pc.utf8_rtrim(cells, ":"), faults)


COLUMNS = (Column("rater", _customer_or_film, ("the id",)), STARS._replace(optional=True), TIME)


def read_netflix(folder: Folder) -> RatingSet:
    source = folder.need("movie_titles.txt", "movie_titles.csv")
    films = films_in(source, folder.read(source, (FILM_ID, YEAR, TITLE), ","))
    add_side_files(films, folder)
    parts = []
    if (per_film := folder.find("training_set")) and per_film.is_dir():
        files = sorted(Folder(per_film, per_film.name, silent).entries.items())
        for done, (_, file) in enumerate(files, 1):
            parts.append(_read_ratings(file, films, silent))
            folder.progress("Reading training_set", done / len(files))
    else:
        for name, file in sorted(folder.entries.items()):
            if name.startswith("combined_data"):
                parts.append(_read_ratings(file, films, folder.progress))
    if not parts:
        raise BadInput(folder.path, "no ratings: unpack training_set, or add combined_data_1.txt")
    ratings = pd.concat(parts, ignore_index=True).astype({"rater": "category"})
    return RatingSet(folder.name, NETFLIX, WHOLE_STARS, films, settled(ratings))


def _read_ratings(source: Source, films: dict[int, FilmRecord], progress: Progress) -> pd.DataFrame:
    table = read_table(source, COLUMNS, separator=",", progress=progress)
    opens_film = table["stars"].isna() & table["time"].isna()
    movie_ids = table["rater"].where(opens_film).ffill()
    refuse(source, table, movie_ids.isna(), 'a line such as "123:" must first name the film')
    refuse(source, table, table["stars"].isna() & ~opens_film, "rating is empty")
    table.insert(1, "movie_id", movie_ids.astype("int64"))
    return checked_ratings(source, table[~opens_film], WHOLE_STARS, films)
