"""Lists of films, and the files that add to them."""

import re
from typing import Any

import pandas as pd

from catalog.datasets.folder import Folder
from catalog.datasets.ratings import MOVIE_ID
from catalog.datasets.shape import FilmRecord
from catalog.tables import Column, Source, kinds, refuse
from catalog.text.genres import canonical_genres
from catalog.text.titles import parse_title
from catalog.text.words import distinct

FILM_ID = Column("movie_id", kinds.whole, (*MOVIE_ID.headings, "id"))
TITLE = Column("title", headings=("title", "name", "movieTitle", "filmTitle"))
YEAR = Column("year", kinds.whole, ("year", "releaseYear"), optional=True)
GENRES = Column("genres", headings=("genres", "genre"), optional=True)
DETAILS = (
    YEAR,
    GENRES,
    Column("overview", headings=("overview", "plot", "summary", "description"), optional=True),
    Column("overview_source", headings=("source",), optional=True),
    Column("directors", headings=("director",), optional=True),
    Column("cast", headings=("cast", "actors"), optional=True),
    Column("tags", headings=("tags", "keywords"), optional=True),
    Column("runtime", kinds.whole, ("runtime", "runtimeMinutes", "minutes"), optional=True),
    Column("languages", headings=("language", "languages"), optional=True),
    Column("listed_poster", headings=("poster", "posterUrl", "image"), optional=True),
    Column("imdb_id", kinds.whole, ("imdbId", "imdb", "tconst"), optional=True),
    Column("tmdb_id", kinds.whole, ("tmdbId", "tmdb"), optional=True),
)
# What the database's columns can hold. Nought stands for "unknown" in many exports.
LARGEST = {"year": 9999, "runtime": 32767, "imdb_id": 2**31 - 1, "tmdb_id": 2**31 - 1}
LONGEST = {"title": 300, "overview_source": 500, "listed_poster": 500}


def films_in(source: Source, table: pd.DataFrame) -> dict[int, FilmRecord]:
    """Make records from a table of movie_id, title and any of the details."""
    table = table.drop_duplicates()
    refuse(source, table, table.duplicated("movie_id"), "film {movie_id} is listed twice")
    films = {}
    for movie_id, filed in zip(table["movie_id"].tolist(), table["title"].tolist(), strict=True):
        title = parse_title(filed)
        films[movie_id] = FilmRecord(title.name, title.others, title.year)
    _add_details(films, source, table)
    return films


def add_side_files(films: dict[int, FilmRecord], folder: Folder) -> None:
    """Add what links.csv and details.csv say, in any layout. Unlisted films are passed over."""
    for name in ("links.csv", "details.csv"):
        if source := folder.find(name):
            _add_details(films, source, folder.read(source, (FILM_ID, *DETAILS)))


def _add_details(films: dict[int, FilmRecord], source: Source, table: pd.DataFrame) -> None:
    _check_limits(source, table)
    movie_ids = table["movie_id"].tolist()
    for name in (column.name for column in DETAILS if column.name in table):
        cells = table[name].fillna(0) if name in LARGEST else table[name]
        for movie_id, cell in zip(movie_ids, cells.tolist(), strict=True):
            if cell and movie_id in films:
                setattr(films[movie_id], name, _value(name, cell))


def _check_limits(source: Source, table: pd.DataFrame) -> None:
    for name in map(str, table):
        if name in LARGEST:
            wrong = (table[name] < 0) | (table[name] > LARGEST[name])
            refuse(source, table, wrong, f"{name} {{{name}:.0f}} is outside 0 to {LARGEST[name]}")
        if name in LONGEST:
            wrong = table[name].str.len() > LONGEST[name]
            refuse(source, table, wrong, f"{name} is longer than {LONGEST[name]} characters")


def _value(name: str, cell: Any) -> Any:
    match name:
        case "genres":
            return canonical_genres(re.split(r"[|;,]", cell))
        case "tags":
            return distinct(re.split(r"[|;,]", cell.lower()))
        case "directors" | "cast" | "languages":
            return distinct(re.split(r"[|;]|,(?! *[JS]r\b)", cell))
        case "overview_source":
            # Pages link to it, so nothing but a web address will do.
            return cell if cell.startswith(("https://", "http://")) else ""
        case "overview" | "listed_poster":
            return cell
    return int(cell)
