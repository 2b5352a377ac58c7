"""Works out an import's changes to the catalogue, without making any."""

from __future__ import annotations

from dataclasses import dataclass, fields

from catalog.datasets import Dataset, FilmRecord
from catalog.importing.pairing import Row, pair_films
from catalog.models import Edition, Film
from catalog.text import distinct, squash

DESCRIBING = tuple(field.name for field in fields(FilmRecord))
UNRATED: Row = {"community_id": None, "rating_count": 0, "rating_mean": None}
WRITTEN = (*DESCRIBING, *UNRATED)


@dataclass(frozen=True)
class Plan:
    revision: int  # of the catalogue that it was made for
    new: list[Row]
    changed: dict[int, Row]
    dropped: list[int]  # in the old set, and not in the new one
    disposable: set[int]  # those of them that no admin has edited
    merged: int


def make_plan(dataset: Dataset) -> Plan:
    revision = Edition.current().revision
    existing = Film.objects.order_by("pk").values("pk", "edits", *WRITTEN)
    rows: dict[int, Row] = {row["pk"]: dict(row) for row in existing.iterator()}
    pairs = pair_films(dataset.films, rows)
    rated = _rating_summaries(dataset)
    new, changed = [], {}
    for movie_id, record in dataset.films.items():
        standing = UNRATED | rated.get(movie_id, {}) | {"community_id": movie_id}
        if (pk := pairs.get(movie_id)) is None:
            new.append(vars(record) | standing)
        elif (row := _merged(rows[pk], record) | standing) != rows[pk]:
            changed[pk] = row
    paired = set(pairs.values())
    in_old_set = (pk for pk, row in rows.items() if row["community_id"] is not None)
    dropped = [pk for pk in in_old_set if pk not in paired]
    disposable = {pk for pk in dropped if not rows[pk]["edits"]}
    return Plan(revision, new, changed, dropped, disposable, merged=len(pairs))


def _rating_summaries(dataset: Dataset) -> dict[int, Row]:
    summary = dataset.ratings.groupby("movie_id")["stars"].agg(["size", "mean"])
    return {
        movie_id: {"rating_count": count, "rating_mean": round(mean, 4)}
        for movie_id, count, mean in summary.itertuples()
    }


def _merged(row: Row, record: FilmRecord) -> Row:
    """The set's word wins, except over an admin's, and where the set says nothing."""
    said = {name: value for name, value in vars(record).items() if value}
    if "overview" in said:
        said["overview_source"] = record.overview_source  # a credit belongs to its own text
    if "overview" in row["edits"]:
        said.pop("overview_source", None)
    merged = row | {name: value for name, value in said.items() if name not in row["edits"]}
    if "other_titles" not in row["edits"]:
        known = [*row["other_titles"], *record.other_titles, row["title"], record.title]
        main = squash(merged["title"])
        merged["other_titles"] = distinct(title for title in known if squash(title) != main)
    return merged
