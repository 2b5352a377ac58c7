"""Works out an import's changes to the catalogue, without making any."""

from __future__ import annotations

from dataclasses import dataclass, fields

from catalog.datasets import Dataset, FilmRecord
from catalog.importing.pairing import Row, pair_films, pairing_rows
from catalog.models import OWN_POSTER, Edition, Film
from catalog.text.titles import titles_besides

DESCRIBING = tuple(field.name for field in fields(FilmRecord))
UNRATED: Row = {"community_id": None, "rating_count": 0, "rating_mean": None}
WRITTEN = (*DESCRIBING, *UNRATED)


@dataclass(frozen=True)
class Plan:
    revision: int  # of the catalogue that it was made for
    new: list[Row]
    changed: dict[int, Row]
    dropped: list[int]  # in the old set, and not in the new one
    disposable: set[int]  # those of them that hold nothing of the site's own
    merged: int
    duplicates: dict[int, int]  # the movie id, by pk, of each `Duplicate` that the set lists


def make_plan(dataset: Dataset) -> Plan:
    revision = Edition.current().revision
    rows = pairing_rows(Film.objects.all(), "from_wikidata", "poster_source", *WRITTEN)
    pairs = pair_films(dataset.films, rows)
    repeats = _settle_duplicates(dataset, pairs, rows)
    rated = _rating_summaries(dataset, repeats)
    new, changed = [], {}
    for movie_id, record in dataset.films.items():
        if movie_id in repeats:
            continue
        standing = UNRATED | rated.get(movie_id, {}) | {"community_id": movie_id}
        if (pk := pairs.get(movie_id)) is None:
            new.append(vars(record) | standing)
        elif (row := _merged(rows[pk], record) | standing) != rows[pk]:
            changed[pk] = row
    paired = set(pairs.values())
    in_old_set = (pk for pk, row in rows.items() if pk > 0 and row["community_id"] is not None)
    dropped = [pk for pk in in_old_set if pk not in paired]
    disposable = {pk for pk in dropped if not _is_the_sites_own(rows[pk])}
    duplicates = {-pairs[movie_id]: movie_id for movie_id in repeats}
    return Plan(revision, new, changed, dropped, disposable, len(pairs), duplicates)


def _is_the_sites_own(row: Row) -> bool:
    return bool(row["edits"] or row["from_wikidata"] or row["poster_source"] == OWN_POSTER)


def _settle_duplicates(
    dataset: Dataset, pairs: dict[int, int], rows: dict[int, Row]
) -> dict[int, int]:
    """Let a film that the set lists only as its duplicate take that entry.

    Where the set lists both, give the film's own movie id by the duplicate's.
    """
    movie_ids = {pk: movie_id for movie_id, pk in pairs.items()}
    repeats = {}
    for movie_id, key in list(pairs.items()):
        pk = rows[key]["pk"]
        own = movie_ids.setdefault(pk, movie_id)
        imdb_ids = {dataset.films[each].imdb_id for each in (own, movie_id)} - {None}
        if own == movie_id:
            pairs[movie_id] = pk
        elif len(imdb_ids) == 2 and not rows[key]["imdb_id"]:
            del pairs[movie_id]  # a namesake, and not the entry that the admin merged
        else:
            repeats[movie_id] = own
    return repeats


def _rating_summaries(dataset: Dataset, repeats: dict[int, int]) -> dict[int, Row]:
    totals = dataset.ratings.groupby("movie_id")["stars"].agg(["size", "sum"])
    return {
        movie_id: {"rating_count": count, "rating_mean": round(stars / count, 4)}
        for movie_id, count, stars in totals.rename(repeats).groupby(level=0).sum().itertuples()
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
        merged["other_titles"] = titles_besides(merged["title"], known)
    return merged
