"""Finds the films that a file names: by their ids if possible, and otherwise by title and year."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from accounts.history.entries import Name
from catalog.matching import Fit, Match, TitleIndex
from catalog.models import Duplicate, Film
from catalog.text.titles import parse_title
from catalog.text.words import squash

BY_ID = -1  # surer than any catalog.matching.Fit


class FoundFilms(NamedTuple):
    ids: list[int]
    doubt: int = BY_ID
    needs_choice: bool = False

    @property
    def film_id(self) -> int | None:
        """The film, unless there is none or the member has to choose."""
        return self.ids[0] if len(self.ids) == 1 and not self.needs_choice else None


class FilmFinder:
    def __init__(self) -> None:
        columns = ("title", "year", "imdb_id", "tmdb_id", "community_id")
        films = Film.objects.order_by("pk").values_list("pk", *columns)
        merged = Duplicate.objects.values_list("film_id", *columns)
        self._names = {pk: Name(*values) for pk, *values in films}
        self._titles = TitleIndex()
        self._with_id: dict[tuple[str, int], list[int]] = defaultdict(list)
        for pk, name in [*self._names.items(), *((pk, Name(*rest)) for pk, *rest in merged)]:
            for key in _ids(name):
                if pk in self._names and pk not in self._with_id[key]:
                    self._with_id[key].append(pk)

    def find(self, name: Name, declined: Collection[int] = ()) -> FoundFilms:
        return self.by_id(name) or self._by_title(name, declined)

    def by_id(self, name: Name) -> FoundFilms | None:
        for kind, number in _ids(name):
            films = self._with_id.get((kind, number), [])
            if ids := [pk for pk in films if _is_believable(kind, name, self._names[pk])]:
                return FoundFilms(ids)
        return None

    @cached_property
    def _unfiled(self) -> dict[int | None, list[tuple[int, list[str]]]]:
        by_year = defaultdict(list)
        films = Film.objects.values_list("pk", "title", "other_titles", "year")
        for pk, title, others, year in films:
            by_year[year].append((pk, [title, *others]))
        return by_year

    def _matches(self, titles: list[str], year: int | None) -> Iterator[Match]:
        """Filing titles is the slow part, so a year's are filed only when they are needed."""
        for needed in [None, year - 1, year, year + 1] if year else list(self._unfiled):
            for pk, own_titles in self._unfiled.pop(needed, []):
                self._titles.add(pk, own_titles, needed)
        return self._titles.matches(titles, year)

    def _by_title(self, name: Name, declined: Collection[int]) -> FoundFilms:
        ways = [self._matches(*way) for way in _ways(name)]
        for match in heapq.merge(*ways, key=lambda match: match.fit):
            known = (pk for pk in match.ids if pk in self._names and pk not in declined)
            if ids := [pk for pk in known if not _ids_differ(name, self._names[pk])]:
                return FoundFilms(ids, match.fit, self._is_unconfirmed(name, ids[0], match.fit))
        return FoundFilms([])

    def _is_unconfirmed(self, name: Name, film_id: int, fit: Fit) -> bool:
        """Spin-offs differ only by a subtitle, and namesakes only by their years."""
        lacks_a_year = fit == Fit.UNDATED and bool(name.year or self._names[film_id].year)
        return lacks_a_year or fit == Fit.SUBTITLE or name.undecided


def ask_about_disputed_films(found: Mapping[Name, FoundFilms]) -> dict[Name, FoundFilms]:
    """Where names of different films lead to one film, only a single surest may have it unasked."""
    settled = dict(found)
    claims: dict[tuple[int, str], set[object]] = defaultdict(set)  # by film and kind of identifier
    film_of = {name: each.ids[0] for name, each in found.items() if len(each.ids) == 1}
    for doubt in sorted({each.doubt for each in found.values()}):
        names = [name for name in film_of if found[name].doubt == doubt]
        for name in names:
            for kind, identifier in _identifiers(name).items():
                claims[film_of[name], kind] |= {identifier} - {None, ""}
        for name in names:
            disputed = {kind for kind in _identifiers(name) if len(claims[film_of[name], kind]) > 1}
            if doubt == Fit.EXACT:
                disputed.discard("title")  # whatever a row with the film's id calls it
            if disputed and doubt != BY_ID:
                settled[name] = found[name]._replace(needs_choice=True)
    return settled


def _identifiers(name: Name) -> dict[str, object]:
    title = (squash(name.title), name.year)
    return {"title": title, "address": name.address, "imdb": name.imdb_id, "tmdb": name.tmdb_id}


def _ids(name: Name) -> list[tuple[str, int]]:
    ids = {"community": name.community_id, "imdb": name.imdb_id, "tmdb": name.tmdb_id}
    return [(kind, number) for kind, number in ids.items() if number]


def _is_believable(kind: str, name: Name, film: Name) -> bool:
    """Community sets reuse each other's numbers, and their TMDB ids can be stale."""
    if kind == "imdb" or (kind == "tmdb" and not (name.imdb_id and film.imdb_id)):
        return True
    return (squash(name.title), name.year) == (squash(film.title), film.year)


def _ids_differ(name: Name, film: Name) -> bool:
    if name.imdb_id and film.imdb_id:
        return name.imdb_id != film.imdb_id
    return bool(name.tmdb_id and film.tmdb_id and name.tmdb_id != film.tmdb_id)


def _ways(name: Name) -> Iterator[tuple[list[str], int | None]]:
    """Each title as it was written, and as people would say it if that is different."""
    for written in filter(None, dict.fromkeys([name.title, name.other_title])):
        yield [written], name.year
        title, others, year = parse_title(written)
        if title and title != written:
            yield [title, *others], name.year or year
