"""Sets that the papers are measured on, but that have no film titles to show."""

import numpy as np
import pandas as pd

from catalog.datasets.folder import Folder
from catalog.datasets.ratings import MOVIE_ID, RATER, STARS, TIME, by_rater, in_stars, settled
from catalog.datasets.shape import OUT_OF_TEN, WHOLE_STARS, FilmRecord, RatingScale, RatingSet
from catalog.tables import Column, kinds

UNTITLED = "it has no film titles"
YAHOO_SCALE = RatingScale(1, 13)
YAHOO_CRITERIA = [f"criterion_{number}" for number in range(1, 5)]  # the file does not name them
ISBN = Column("isbn", headings=("ISBN",))
PLAUSIBLE_AGES = (5, 100)


def read_yahoo(folder: Folder) -> RatingSet:
    source = folder.need("data_movies.txt")
    criteria = [Column(name, kinds.number) for name in YAHOO_CRITERIA]
    table = folder.read(source, (RATER, *criteria, STARS, MOVIE_ID, Column("counter")), "\t")
    stars = {
        name: in_stars(source, table, YAHOO_SCALE, name) for name in ["stars", *YAHOO_CRITERIA]
    }
    ratings = settled(table.assign(time=np.nan, **stars))
    return RatingSet(
        folder.name,
        "Yahoo! Movies multi-criteria ratings.",
        YAHOO_SCALE,
        {movie_id: FilmRecord() for movie_id in ratings["movie_id"].unique().tolist()},
        _plain(ratings),
        criteria=ratings[YAHOO_CRITERIA],
        evaluation_only=UNTITLED,
    )


def read_ciao(folder: Folder) -> RatingSet:
    source = folder.need("movie-ratings.txt")
    columns = (RATER, MOVIE_ID, Column("genre"), Column("review"), STARS, TIME)
    table = folder.read(source, columns, ",")
    genres = dict(zip(table["movie_id"].tolist(), table["genre"].tolist(), strict=True))
    return RatingSet(
        folder.name,
        "CiaoDVD (Guo, Zhang, Thalmann and Yorke-Smith, 2014).",
        WHOLE_STARS,
        {movie_id: FilmRecord(genres=[f"Genre {genre}"]) for movie_id, genre in genres.items()},
        _plain(settled(table.assign(stars=in_stars(source, table, WHOLE_STARS)))),
        evaluation_only=UNTITLED,
    )


def read_book_crossing(folder: Folder) -> RatingSet:
    """Books stand in for films, numbered from 1, with the author as director."""
    source = folder.need("bx-ratings.csv")
    table = folder.read(source, (RATER, ISBN, Column("stars", kinds.number, ("Book-Rating",))))
    table = table[table["stars"] != 0]  # nought means read but not rated
    numbers, isbns = pd.factorize(table["isbn"])
    stars = in_stars(source, table, OUT_OF_TEN)
    return RatingSet(
        folder.name,
        "Book-Crossing (Ziegler, McNee, Konstan and Lausen, 2005).",
        OUT_OF_TEN,
        _books(folder, isbns.tolist()),
        _plain(settled(table.assign(movie_id=numbers + 1, stars=stars, time=np.nan))),
        raters=by_rater(_readers(folder), table),
        evaluation_only="it rates books",
    )


def _books(folder: Folder, isbns: list[str]) -> dict[int, FilmRecord]:
    headings = {"title": "Book-Title", "author": "Book-Author", "year": "Year-Of-Publication"}
    columns = [Column(name, headings=(each,), optional=True) for name, each in headings.items()]
    table = folder.read(folder.need("bx-books.csv"), (ISBN, *columns))
    books = {
        isbn: FilmRecord(
            title,
            directors=[author.title()] if author else [],
            year=(int(year) or None) if year.isdecimal() else None,
        )
        for isbn, title, author, year in table.itertuples(index=False)
    }
    return {number: books.get(isbn, FilmRecord()) for number, isbn in enumerate(isbns, 1)}


def _readers(folder: Folder) -> pd.DataFrame:
    """Ages and countries were typed freely, and carry stray quotation marks."""
    age = Column("age", headings=("User-Age",), optional=True)
    country = Column("country", headings=("User-Country",), optional=True)
    table = folder.read(folder.need("bx-users.csv"), (RATER, age, country))
    ages = pd.to_numeric(table["age"].str.strip('" '), errors="coerce")
    countries = table["country"].str.strip('" ')
    return table.assign(
        age=ages.where(ages.between(*PLAUSIBLE_AGES)),
        country=countries.where(countries != "").astype("category"),
    )


def _plain(ratings: pd.DataFrame) -> pd.DataFrame:
    return ratings[["rater", "movie_id", "stars", "time"]]
