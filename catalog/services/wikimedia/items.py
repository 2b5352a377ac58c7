"""Reads a film from a Wikidata entity's JSON, in which any part may be missing."""

import re
from dataclasses import dataclass
from typing import Any

from catalog.models.films import TITLE_LENGTH
from catalog.services.wikimedia.client import Json
from catalog.text.words import distinct

LANGUAGES = ("en", "mul")  # many names are filed only under "mul", for every language
KIND, GENRE, TITLE, RELEASED, DURATION, LANGUAGE = "P31", "P136", "P1476", "P577", "P2047", "P364"
DIRECTOR, CAST, VOICES, IMDB, TMDB = "P57", "P161", "P725", "P345", "P4947"
# Film, feature film, animated film, animated feature, anime, documentary, television and short.
FILM_KINDS = (11424, 24869, 202866, 29168811, 20650540, 93204, 506240, 24862)
MINUTES_IN = {"Q7727": 1, "Q25235": 60, "Q11574": 1 / 60}
MOST_CAST = 15
MOST_TITLES = 10
LONGEST_RUNTIME = 32767  # minutes; what the database's column holds

DATE = re.compile(r"\+([12]\d{3})-(\d\d)-(\d\d)")
DISAMBIGUATION = re.compile(r" \([^()]*\bfilm\)$")
YEAR_PRECISION = 9


@dataclass(frozen=True)
class Item:
    """People, genres and languages are the numbers of other items, which hold their names."""

    id: int
    titles: list[str]  # the main one first
    released: tuple[int, int, int] | None
    runtime: int | None
    imdb_id: int | None
    tmdb_id: int | None
    directors: list[int]
    cast: list[int]
    genres: list[int]
    languages: list[int]
    article: str
    is_film: bool  # an IMDb id may be a series' or a game's

    @property
    def year(self) -> int | None:
        return self.released[0] if self.released else None


def read_item(entity: Json) -> Item:
    article = _part(entity, "sitelinks").get("enwiki", {}).get("title", "")
    aliases = _part(entity, "aliases")
    titles = [
        label(entity),
        DISAMBIGUATION.sub("", article),
        *(title["text"] for title in _values(entity, TITLE)),
        *(alias["value"] for language in LANGUAGES for alias in aliases.get(language, [])),
    ]
    return Item(
        id=number(entity["id"]),
        titles=distinct(title for title in titles if len(title) <= TITLE_LENGTH)[:MOST_TITLES],
        released=_first_release(entity),
        runtime=_runtime(entity),
        imdb_id=_outside_id(entity, IMDB, "tt"),
        tmdb_id=_outside_id(entity, TMDB, ""),
        directors=_items(entity, DIRECTOR),
        cast=_items(entity, CAST, VOICES)[:MOST_CAST],
        genres=_items(entity, GENRE, KIND),
        languages=_items(entity, LANGUAGE),
        article=article,
        is_film=bool(set(_items(entity, KIND)) & set(FILM_KINDS) or _values(entity, TMDB)),
    )


def label(entity: Json) -> str:
    labels = _part(entity, "labels")
    return next((labels[code]["value"] for code in LANGUAGES if code in labels), "")


def number(item: str) -> int:
    """Give 42 for "Q42", or for that item's address."""
    return int(item.rpartition("Q")[2])


def _part(entity: Json, name: str) -> Json:
    return entity.get(name) or {}  # an empty one can come as []


def _values(entity: Json, name: str, every_rank: bool = False) -> list[Any]:
    """Give a property's best values. "Unknown value" and "no value" have no datavalue."""
    claims = [
        claim
        for claim in _part(entity, "claims").get(name, [])
        if claim["rank"] != "deprecated" and "datavalue" in claim["mainsnak"]
    ]
    preferred = [claim for claim in claims if claim["rank"] == "preferred" and not every_rank]
    return [claim["mainsnak"]["datavalue"]["value"] for claim in preferred or claims]


def _items(entity: Json, *names: str) -> list[int]:
    """Editors prefer the stars of a cast, so they come first and the rest follow."""
    ranks = ((name, every_rank) for name in names for every_rank in (False, True))
    values = (value for name, every_rank in ranks for value in _values(entity, name, every_rank))
    return list(dict.fromkeys(number(value["id"]) for value in values))


def _first_release(entity: Json) -> tuple[int, int, int] | None:
    """A date known only to the year or month counts as its last day."""
    dates = []
    for value in _values(entity, RELEASED, every_rank=True):
        if (date := DATE.match(value["time"])) and (known := value["precision"]) >= YEAR_PRECISION:
            month = int(date[2]) if known > YEAR_PRECISION else 12
            day = int(date[3]) if known > YEAR_PRECISION + 1 else 31
            dates.append((int(date[1]), month, day))
    return min(dates, default=None)


def _runtime(entity: Json) -> int | None:
    for value in _values(entity, DURATION):
        minutes = float(value["amount"]) * MINUTES_IN.get(value["unit"].rpartition("/")[2], 0)
        if 1 <= minutes <= LONGEST_RUNTIME:
            return round(minutes)
    return None


def _outside_id(entity: Json, name: str, prefix: str) -> int | None:
    found = (re.fullmatch(rf"{prefix}(\d{{1,9}})", value) for value in _values(entity, name))
    return next((int(match[1]) for match in found if match), None)
