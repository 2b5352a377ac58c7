"""This site's own export, which `accounts.history.exporting` writes."""

from pathlib import PurePosixPath
from typing import Any

from accounts.feedback import CRITERIA
from accounts.history.dated_feedback import DatedFeedback, agree
from accounts.history.entries import BadRow, Entry, GenreChoice, Name
from accounts.history.layouts.base import Layout, column, moment, stars
from accounts.history.spreadsheets import unguard
from accounts.history.table import Row
from catalog.tables import kinds

FLAGS = ("seen", "watchlist", "dismissed", "muted", "liked", "disliked")
SPELLINGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def _entry(row: Row, path: PurePosixPath) -> Entry | GenreChoice:
    return _genre(row) if row["genre"] and not row["title"] else _film(row)


def _genre(row: Row) -> GenreChoice:
    if _flag(row, "liked") == (banned := _flag(row, "dismissed")):
        raise BadRow("a genre must be either liked or dismissed")
    return GenreChoice(unguard(row["genre"]), banned)


def _film(row: Row) -> Entry:
    title, other = (unguard(row[name] or "") for name in ("title", "other_title"))
    name = Name(title, row["year"], row["imdbId"], row["tmdbId"], row["movieId"], other)
    seen, watchlist, dismissed, muted, liked, disliked = (_flag(row, flag) for flag in FLAGS)
    thumb, given = liked - disliked, stars(row["stars"])
    if (liked and disliked) or (watchlist and dismissed) or not agree(thumb, given):
        raise BadRow("its stars and flags contradict each other")
    scores: dict[str, Any] = {criterion: stars(row[criterion]) for criterion in CRITERIA}
    rated_at = moment(row["rated_at"] or row["rated"]) if thumb or given else None
    feedback = DatedFeedback(
        thumb=thumb,
        stars=given,
        seen=seen,
        watchlist=watchlist,
        dismissed=dismissed,
        muted=muted,
        **scores,
        rated_at=rated_at,
        updated_at=moment(row["updated_at"]) or rated_at,
    )
    if feedback.undated == DatedFeedback():
        raise BadRow("it says nothing about the film")
    return Entry(name, feedback)


def _flag(row: Row, name: str) -> bool:
    spelling = (row[name] or "0").lower().removesuffix(".0")
    if spelling not in SPELLINGS:
        raise BadRow(f"{name} is neither 1 nor 0")
    return SPELLINGS[spelling]


EXPORT = Layout(
    "Matinee",
    ["title", "stars", "seen", "watchlist"],
    [
        *(column(name) for name in ("title", "other_title", "genre", *FLAGS)),
        *(column(name, kinds.whole) for name in ("movieId", "year", "imdbId", "tmdbId")),
        *(column(name, kinds.number) for name in ("stars", *CRITERIA)),
        *(column(name, kinds.moment) for name in ("rated", "rated_at", "updated_at")),
    ],
    _entry,
)
