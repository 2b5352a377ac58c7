"""Finds a film by title and year, however the title was spelt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import chain
from typing import NamedTuple, Self

from rapidfuzz import fuzz, process

from catalog.models import Film
from catalog.text.titles import without_article
from catalog.text.words import squash, words

ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii")
SPELT = (
    *("one", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "eleven", "twelve", "thirteen"),
)
NUMERALS = {word: str(n) for run in (ROMAN, SPELT) for n, word in enumerate(run, 1)}
FILLERS = {"the", "and", "part", "vol", "volume", "episode", "chapter", "3d"}
SUBTITLE = re.compile(r": | [-–] |, or\b|; ")
PRESENTER = re.compile(r"^(?:\S+ ){1,2}\S+(?:['’]s|s['’]) ")  # "Monty Python's Life of Brian"
SEQUEL_NUMBER = re.compile(r" (?:Part )?(?:\d|[IVX]+)(?=: )")  # "Ice Age 2: The Meltdown"
# With an instalment's number, the year leaves no doubt: "Halloween 5: …", "Star Wars: Episode IV…"
NUMBERED = re.compile(r".* (?:\d|[IVX]+)")
INSTALMENT = re.compile(r"(?:Episode|Part|Chapter|Vol\w*\.?) (?:\d+|[IVX]+|One)\b.*|The Movie")
LEAST_LIKENESS = 90  # of 100
SHORTEST_RESPELT = 12  # letters; below it one letter makes another film: Revolution, Resolution

Filed = dict[int | None, dict[str, set[int]]]  # film ids by year, then by key


class Fit(IntEnum):
    """How a match was made, surest first."""

    EXACT = 0
    OTHER_TITLE = 1  # or another way to write it: "Rocky 2" for "Rocky II"
    NEXT_YEAR = 2  # sources disagree on whether a festival showing counts as the release
    UNDATED = 3
    TRIMMED = 4  # less a presenter or an instalment's number: "Star Wars" for "…: Episode IV"
    SUBTITLE = 5  # "Zathura: A Space Adventure" is Zathura, but "Thor: Tales of Asgard" is not Thor
    SPELLING = 6


class Match(NamedTuple):
    ids: list[int]  # several when the title and year fit several films equally well
    fit: Fit


class TitleIndex:
    def __init__(self) -> None:
        self._exact: Filed = defaultdict(dict)
        self._others: Filed = defaultdict(dict)
        self._loose: Filed = defaultdict(dict)
        self._trimmed: Filed = defaultdict(dict)
        self._parts: Filed = defaultdict(dict)

    @classmethod
    def of_catalogue(cls) -> Self:
        index = cls()
        for pk, title, others, year in Film.objects.values_list(
            "pk", "title", "other_titles", "year"
        ):
            index.add(pk, [title, *others], year)
        return index

    def add(self, film_id: int, titles: Sequence[str], year: int | None) -> None:
        """File a film under its titles, the main one first."""
        for filed, keys in (
            (self._exact[year], [squash(titles[0])]),
            (self._others[year], map(squash, titles[1:])),
            (self._loose[year], map(_loose_key, titles)),
            (self._trimmed[year], [*_trimmed_keys(titles), *_series_keys(titles)]),
            (self._parts[year], _part_keys(titles)),
        ):
            for key in keys:
                filed.setdefault(key, set()).add(film_id)

    def match(self, titles: Sequence[str], year: int | None) -> Match | None:
        """Find the films that fit best. The main title comes first."""
        return next(self.matches(titles, year), None)

    def matches(self, titles: Sequence[str], year: int | None) -> Iterator[Match]:
        """Give each kind of match that exists, surest first."""
        for fit, ids in self._attempts(titles, year):
            if ids:
                yield Match(sorted(ids), fit)

    def _attempts(self, titles: Sequence[str], year: int | None) -> Iterator[tuple[Fit, set[int]]]:
        exact, loose = [squash(titles[0])], [_loose_key(title) for title in titles]
        if year is None:
            # Without a year, an undated film is no likelier than its dated namesakes.
            yield Fit.UNDATED, _find(self._exact, list(self._exact), exact)
            yield Fit.UNDATED, _find(self._loose, list(self._loose), loose)
            return
        yield Fit.EXACT, _find(self._exact, [year], exact)
        yield Fit.OTHER_TITLE, _find(self._loose, [year], loose)
        # With the year in doubt the title must not be: The Frozen (2012) is not Frozen (2013).
        yield Fit.NEXT_YEAR, _find(self._exact, [year - 1, year + 1], exact)
        yield Fit.NEXT_YEAR, _find(self._others, [year - 1, year + 1], exact)
        yield Fit.UNDATED, _find(self._exact, [None], exact)
        trimmed = _find(self._trimmed, [year], loose)
        yield Fit.TRIMMED, trimmed | _find(self._loose, [year], _trimmed_keys(titles))
        # A whole title against a part, never two parts: a series' films share their first part.
        shortened = _find(self._parts, [year], loose)
        yield Fit.SUBTITLE, shortened | _find(self._loose, [year], _part_keys(titles))
        yield Fit.SPELLING, _find(self._loose, [year], self._spelt_like(loose[0], year))

    def _spelt_like(self, key: str, year: int) -> list[str]:
        if len(key) < SHORTEST_RESPELT:
            return []
        keys = self._loose.get(year, {}).keys()
        alike = process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS)
        # A sequel differs from its original by little more than a number.
        return [other for other, _, _ in alike if _digits(other) == _digits(key)]


def _find(index: Filed, years: Iterable[int | None], keys: Sequence[str]) -> set[int]:
    by_key = (index[year] for year in years if year in index)
    return {film_id for filed in by_key for key in keys for film_id in filed.get(key, ())}


def _loose_key(title: str) -> str:
    kept = [word for word in words(without_article(title)) if word not in FILLERS]
    # Nine and 9 are two films of one year, so a number that is the whole title stays as written.
    return "".join(NUMERALS.get(w, w) if len(kept) > 1 else w for w in kept) or squash(title)


def _trimmed_keys(titles: Sequence[str]) -> list[str]:
    """Key each title less its sequel number, and less its presenter if several words remain."""
    unnumbered = [SEQUEL_NUMBER.sub("", title) for title in titles if SEQUEL_NUMBER.search(title)]
    presented = [title for title in _presented(titles) if " " in without_article(title)]
    return [_loose_key(title) for title in (*unnumbered, *presented)]


def _series_keys(titles: Sequence[str]) -> list[str]:
    return [
        _loose_key(main)
        for main, subtitle in _cuts(titles)
        if NUMBERED.fullmatch(main) or INSTALMENT.fullmatch(subtitle)
    ]


def _part_keys(titles: Sequence[str]) -> list[str]:
    """Key what stands on each side of a colon or dash, or after a presenter."""
    return [_loose_key(part) for part in chain(*_cuts(titles), _presented(titles))]


def _cuts(titles: Sequence[str]) -> list[tuple[str, str]]:
    cuts = ((title, cut) for title in titles for cut in SUBTITLE.finditer(title))
    return [(title[: cut.start()], title[cut.end() :]) for title, cut in cuts]


def _presented(titles: Sequence[str]) -> list[str]:
    return [title[found.end() :] for title in titles if (found := PRESENTER.match(title))]


def _digits(key: str) -> list[str]:
    return re.findall(r"\d+", key)
