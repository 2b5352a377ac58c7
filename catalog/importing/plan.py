"""Works out an import's changes to the catalogue, without making any."""

from dataclasses import dataclass, fields

from catalog.community import rating_summaries
from catalog.datasets import FilmRecord, RatingSet
from catalog.importing.pairing import FilmRow, pair_films, pairing_rows
from catalog.models import OWN_POSTER, CommunitySet, Edition, Film
from catalog.models.films import links_to_films
from catalog.text.titles import titles_besides

DESCRIBING = tuple(field.name for field in fields(FilmRecord))
UNRATED: FilmRow = {"community_id": None, "rating_count": 0, "rating_mean": None}
WRITTEN = (*DESCRIBING, *UNRATED)


@dataclass(frozen=True)
class ImportPlan:
    revision: int  # of the catalogue that it was made for
    community: CommunitySet | None  # the set that the site has now
    replaces_set: bool
    new: list[FilmRow]
    changed: dict[int, FilmRow]
    merged: int
    others: dict[int, FilmRow]  # the films that the set does not list
    left_unrated: int  # films that have community ratings now, and will have none
    duplicates: dict[int, int]  # the movie id, by pk, of each `Duplicate` that the set lists

    def removable(self) -> set[int]:
        """Give the other films that hold nothing of the site's own, and that nothing refers to."""
        pks = {pk for pk, row in self.others.items() if not _is_the_sites_own(row)}
        for link in links_to_films():
            rows = link.model._base_manager.order_by()
            pks.difference_update(rows.values_list(link.attname, flat=True).distinct())
        return pks


def make_plan(dataset: RatingSet) -> ImportPlan:
    """A film's movie id, count and mean always come from the one set whose ratings are stored."""
    revision, community = Edition.current().revision, CommunitySet.current()
    replaces_set = len(dataset.ratings) > 0 or not (community and community.rating_count)
    rows = pairing_rows(Film.objects.all(), "from_wikidata", "poster_source", *WRITTEN)
    pairs = pair_films(dataset.films, rows)
    repeats = _settle_duplicates(dataset, pairs, rows)
    rated = rating_summaries(dataset.ratings, repeats)
    new, changed = [], {}
    for movie_id, record in dataset.films.items():
        if movie_id in repeats:
            continue
        in_set = UNRATED | rated.get(movie_id, {}) | {"community_id": movie_id}
        in_community = in_set if replaces_set else {}
        if (pk := pairs.get(movie_id)) is None:
            new.append(vars(record) | UNRATED | in_community)
        elif (row := _merged(rows[pk], record) | in_community) != rows[pk]:
            changed[pk] = row
    paired = set(pairs.values())
    others = {pk: row for pk, row in rows.items() if pk > 0 and pk not in paired}
    rated_now = {pk for pk, row in rows.items() if row.get("rating_count")}
    return ImportPlan(
        revision=revision,
        community=community,
        replaces_set=replaces_set,
        new=new,
        changed=changed,
        merged=len(pairs),
        others=others,
        left_unrated=len(rated_now - {pairs.get(movie_id) for movie_id in rated}),
        duplicates={-pairs[movie_id]: movie_id for movie_id in repeats},
    )


def _is_the_sites_own(row: FilmRow) -> bool:
    return bool(row["edits"] or row["from_wikidata"] or row["poster_source"] == OWN_POSTER)


def _settle_duplicates(
    dataset: RatingSet, pairs: dict[int, int], rows: dict[int, FilmRow]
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


def _merged(row: FilmRow, record: FilmRecord) -> FilmRow:
    """The set's word wins, except over an admin's, and where the set says nothing."""
    given = {name: value for name, value in vars(record).items() if value}
    if "overview" in given:
        given["overview_source"] = record.overview_source  # a credit belongs to its own text
    if "overview" in row["edits"]:
        given.pop("overview_source", None)
    merged = row | {name: value for name, value in given.items() if name not in row["edits"]}
    if "other_titles" not in row["edits"]:
        known = [*row["other_titles"], *record.other_titles, row["title"], record.title]
        merged["other_titles"] = titles_besides(merged["title"], known)
    return merged
