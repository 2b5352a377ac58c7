"""Ratings files, and the checks that every set's ratings go through."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from catalog.datasets.shape import FEWEST_STARS, HALF_STARS, MOST_STARS, RatingScale
from catalog.tables import Column, Source, kinds, read_table, refuse

RATER = Column("rater", kinds.label, ("userId", "user", "customerId", "memberId", "viewerId"))
MOVIE_ID = Column("movie_id", kinds.whole, ("movieId", "filmId", "itemId", "movie", "item"))
STARS = Column("stars", kinds.number, ("rating", "score"))
TIME = Column("time", kinds.moment, ("timestamp", "date", "ratedAt", "datetime"), optional=True)
RATING_COLUMNS = (RATER, MOVIE_ID, STARS, TIME)


def read_ratings(path: Path | str) -> pd.DataFrame:
    """Read userId,movieId,rating,timestamp as rater (a label), movie_id, stars and time."""
    table = read_table(Path(path), RATING_COLUMNS)
    stars = in_stars(Path(path), table, HALF_STARS)
    return table.assign(stars=stars).astype({"rater": str})


def read_pairs(path: Path | str) -> pd.DataFrame:
    """Read userId,movieId,timestamp as rater (a label), movie_id and time."""
    table = read_table(Path(path), (RATER, MOVIE_ID, TIME))
    return table.astype({"rater": str})


def read_film_ids(path: Path | str) -> pd.DataFrame:
    """Read movieId as movie_id."""
    return read_table(Path(path), (MOVIE_ID,))


def in_stars(
    source: Source, table: pd.DataFrame, scale: RatingScale, column: str = "stars", hint: str = ""
) -> np.ndarray:
    """Check a column of marks against its scale, and put it on 0.5 to 5."""
    # Longer scales often start at nought, which then counts as their lowest mark.
    lowest = FEWEST_STARS if scale.high == MOST_STARS else 0
    marks = table[column]
    cause = f"rating {{{column}:g}} is outside {scale}{hint}"
    refuse(source, table, (marks < lowest) | (marks > scale.high), cause)
    return scale.to_stars(marks)


def checked_ratings(
    source: Source, table: pd.DataFrame, scale: RatingScale, films: Collection[int], hint: str = ""
) -> pd.DataFrame:
    """Put a table's marks in stars, and refuse ratings of films that the set does not list."""
    unknown = ~table["movie_id"].isin(list(films))
    refuse(source, table, unknown, "film {movie_id} is rated, but is not in the list of films")
    return table.assign(stars=in_stars(source, table, scale, hint=hint))


def settled(ratings: pd.DataFrame) -> pd.DataFrame:
    """Number the raters, and keep only the latest of a rater's ratings of one film."""
    ratings = ratings.assign(rater=ratings["rater"].cat.codes.astype(np.int32))
    ratings = ratings.reset_index(drop=True)
    # Sorting one number for each rater and film finds repeats far sooner than pandas does.
    pairs, movie_ids = pd.factorize(ratings["movie_id"].to_numpy())
    pairs += ratings["rater"].to_numpy(np.int64) * len(movie_ids)
    ordered = np.sort(pairs)
    repeated = pd.Series(pairs).isin(ordered[1:][ordered[1:] == ordered[:-1]])
    return latest_only(ratings, "movie_id", among=repeated)


def latest_only(ratings: pd.DataFrame, film_column: str, among: pd.Series) -> pd.DataFrame:
    """Drop each rating that its rater later replaced. `among` marks the few that may be."""
    if not among.any():
        return ratings
    oldest_first = ratings[among].sort_values("time", kind="stable", na_position="first")
    replaced = oldest_first.duplicated(["rater", film_column], keep="last")
    return ratings.drop(index=oldest_first.index[replaced]).reset_index(drop=True)


def by_rater(people: pd.DataFrame, ratings: pd.DataFrame) -> pd.DataFrame:
    """Order a table of raters as `settled` numbers them, with empty rows for those it lacks."""
    labelled = people.astype({"rater": str}).drop_duplicates("rater").set_index("rater")
    return labelled.reindex(ratings["rater"].cat.categories).reset_index(drop=True)
