"""The requests that members make. Each names another film or query from the last."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from urllib.parse import urlencode

from benchmarks.scene import some_films
from catalog.models import Film
from recommender.models import Night

HTMX = {"HX-Request": "true"}
FORM, JSON = "application/x-www-form-urlencoded", "application/json"


@dataclass(frozen=True)
class Visit:
    path: str
    headers: dict[str, str] = field(default_factory=dict)
    method: str = "GET"
    body: str = ""
    content_type: str = FORM


def some_subjects() -> list[Film]:
    return list(Film.objects.filter(pk__in=some_films(500, seed=99)).order_by("pk"))


def _query(film: Film, dice: Random) -> str:
    """A title, one word of it, or a genre."""
    return dice.choice([film.title, dice.choice(film.title.split()), *film.genres[:1]])


def _tap(film: Film, dice: Random) -> Visit:
    form = {"tap": dice.choice(["like", "dislike", "watchlist"])}
    return Visit(f"/films/{film.pk}/tap/", HTMX, "POST", urlencode(form))


def _rating(film: Film, dice: Random) -> Visit:
    body = json.dumps({"stars": dice.randint(1, 5)})
    return Visit(f"/api/v1/opinions/{film.pk}", {}, "PATCH", body, JSON)


def _get(path: str, **query: object) -> Visit:
    return Visit(f"{path}?{urlencode(query, doseq=True)}")


VISITS: dict[str, Callable[[Film, Random], Visit]] = {
    "home": lambda film, dice: Visit("/"),
    "browse": lambda film, dice: _get("/browse/", genre=film.genres[:1]),
    "film": lambda film, dice: Visit(f"/films/{film.pk}/"),
    "search": lambda film, dice: _get("/search/", q=_query(film, dice)),
    "suggestions": lambda film, dice: Visit(
        "/search/suggestions/?" + urlencode({"q": film.title[: dice.randint(2, 10)]}), HTMX
    ),
    "tap": _tap,
    "more like": lambda film, dice: _get("/browse/", like=film.pk, dial=dice.randint(-2, 2)),
    "by stars": lambda film, dice: _get("/browse/", genre=film.genres[:1], stars=4),
    "why": lambda film, dice: Visit(f"/films/{film.pk}/why/", HTMX),
    "first films": lambda film, dice: Visit("/welcome/films/"),
    "watchlist": lambda film, dice: Visit("/watchlist/"),
    "history": lambda film, dice: Visit("/history/"),
    "taste": lambda film, dice: Visit("/taste/"),
    "movie night": lambda film, dice: Visit(Night.objects.latest("pk").get_absolute_url()),
    "api picks": lambda film, dice: _get("/api/v1/picks", count=24),
    "api search": lambda film, dice: _get("/api/v1/search", q=_query(film, dice)),
    "api similar": lambda film, dice: Visit(f"/api/v1/films/{film.pk}/similar"),
    "api opinions": lambda film, dice: _get("/api/v1/opinions", limit=100),
    "api rating": _rating,
}
