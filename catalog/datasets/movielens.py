"""MovieLens's three layouts, which MovieTweetings and operators' own files also use."""

import pandas as pd

from catalog.datasets.films import DETAILS, FILM_ID, GENRES, TITLE, add_side_files, films_in
from catalog.datasets.folder import Folder
from catalog.datasets.ratings import RATER, RATING_COLUMNS, by_rater, checked_ratings, settled
from catalog.datasets.shape import (
    HALF_STARS,
    OUT_OF_TEN,
    WHOLE_STARS,
    FilmRecord,
    RatingScale,
    RatingSet,
)
from catalog.datasets.tags import add_tags, read_genome, read_tags
from catalog.importing.published import MOVIELENS, MOVIETWEETINGS
from catalog.tables import Column, kinds, reading

AGE = Column("age", kinds.number, optional=True)
GENDER = Column("gender", kinds.label, ("gender", "sex"), optional=True)
OCCUPATION = Column("occupation", kinds.label, optional=True)
POSTCODE = Column("postcode", optional=True)
GENRE_FLAGS = (
    *("unknown", "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime"),
    *("Documentary", "Drama", "Fantasy", "Film-Noir", "Horror", "Musical", "Mystery"),
    *("Romance", "Sci-Fi", "Thriller", "War", "Western"),
)


def read_csv_layout(folder: Folder, scale: RatingScale = HALF_STARS) -> RatingSet:
    """ml-latest, ml-20m and later, or an operator's own files."""
    source = folder.need("movies.csv", "films.csv")
    films = films_in(source, folder.read(source, (FILM_ID, TITLE, *DETAILS)))
    source = folder.need("ratings.csv")
    hint = "; for marks out of ten, say, give --scale 10"
    ratings = checked_ratings(source, folder.read(source, RATING_COLUMNS), scale, films, hint)
    people = None
    if users := folder.find("users.csv"):
        rater = RATER._replace(headings=(*RATER.headings, "id"))
        people = folder.read(users, (rater, AGE, GENDER, OCCUPATION)).dropna(axis=1, how="all")
    credit = MOVIELENS if _is_movielens(folder) else ""
    return _assemble(folder, credit, scale, films, ratings, people)


def _is_movielens(folder: Folder) -> bool:
    """Its terms hold whatever its folder has been renamed to."""
    if (readme := folder.find("readme.txt")) and readme.is_file():
        with reading(readme), readme.open("rb") as file:
            if b"GroupLens" in file.read(10_000):
                return True
    return folder.name.startswith("ml-")


def read_100k_layout(folder: Folder) -> RatingSet:
    source = folder.need("u.item")
    unused = [Column(name, optional=True) for name in ("released", "on video", "address")]
    flags = [Column(name, kinds.whole) for name in GENRE_FLAGS]
    items = folder.read(source, (FILM_ID, TITLE, *unused, *flags), "|")
    names = pd.Index(GENRE_FLAGS)
    genres = ["|".join(names[row]) for row in items[names].to_numpy(bool)]
    films = films_in(source, items[["movie_id", "title"]].assign(genres=genres))
    source = folder.need("u.data")
    ratings = checked_ratings(source, folder.read(source, RATING_COLUMNS, "\t"), WHOLE_STARS, films)
    people = None
    if users := folder.find("u.user"):
        people = folder.read(users, (RATER, AGE, GENDER, OCCUPATION, POSTCODE), "|")
    return _assemble(folder, MOVIELENS, WHOLE_STARS, films, ratings, people)


def read_dat_layout(folder: Folder) -> RatingSet:
    """ml-1m, ml-10m and MovieTweetings."""
    source = folder.need("movies.dat")
    items = folder.read(source, (FILM_ID, TITLE, GENRES), "::")
    spelt = folder.read(source, (Column("id"), TITLE, GENRES), "::")["id"]
    # MovieTweetings' ids are IMDb numbers, which are written with at least seven digits.
    tweeted = bool(spelt.str.len().min() >= 7)
    films = films_in(source, items.assign(imdb_id=items["movie_id"]) if tweeted else items)
    source = folder.need("ratings.dat")
    table = folder.read(source, RATING_COLUMNS, "::")
    if tweeted:
        ratings = checked_ratings(source, table, OUT_OF_TEN, films)
        return _assemble(folder, MOVIETWEETINGS, OUT_OF_TEN, films, ratings, None)
    scale = HALF_STARS if (table["stars"] % 1).any() else WHOLE_STARS
    ratings = checked_ratings(source, table, scale, films)
    people = None
    if users := folder.find("users.dat"):
        people = folder.read(users, (RATER, GENDER, AGE, OCCUPATION, POSTCODE), "::")
    return _assemble(folder, MOVIELENS, scale, films, ratings, people)


def _assemble(
    folder: Folder,
    credit: str,
    scale: RatingScale,
    films: dict[int, FilmRecord],
    ratings: pd.DataFrame,
    people: pd.DataFrame | None,
) -> RatingSet:
    add_side_files(films, folder)
    tags, genome = read_tags(folder), read_genome(folder)
    add_tags(films, tags, genome)
    raters = None
    if people is not None and len(people):
        raters = by_rater(people.drop(columns="postcode", errors="ignore"), ratings)
    return RatingSet(folder.name, credit, scale, films, settled(ratings), tags, genome, raters)
