"""The requests that members make. Each names another film or query from the last."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from urllib.parse import urlencode

from benchmarks.scene import some_films
from catalog.models import Film

HTMX = {"HX-Request": "true"}


@dataclass(frozen=True)
class Visit:
    path: str
    form: dict[str, str] | None = None  # makes it a POST
    headers: dict[str, str] = field(default_factory=dict)


def some_subjects() -> list[Film]:
    return list(Film.objects.filter(pk__in=some_films(500, seed=99)).order_by("pk"))


def _query(film: Film, dice: Random) -> str:
    """A title, one word of it, or a genre."""
    return dice.choice([film.title, dice.choice(film.title.split()), *film.genres[:1]])


VISITS: dict[str, Callable[[Film, Random], Visit]] = {
    "home": lambda film, dice: Visit("/"),
    "browse": lambda film, dice: Visit("/browse/?" + urlencode({"genre": film.genres[:1]}, True)),
    "film": lambda film, dice: Visit(f"/films/{film.pk}/"),
    "search": lambda film, dice: Visit("/search/?" + urlencode({"q": _query(film, dice)})),
    "suggestions": lambda film, dice: Visit(
        "/search/suggestions/?" + urlencode({"q": film.title[: dice.randint(2, 10)]}), headers=HTMX
    ),
    "tap": lambda film, dice: Visit(
        f"/films/{film.pk}/tap/", {"tap": dice.choice(["like", "dislike", "watchlist"])}, HTMX
    ),
    "api picks": lambda film, dice: Visit("/api/v1/picks?count=24"),
    "more like": lambda film, dice: Visit(f"/browse/?like={film.pk}&dial={dice.randint(-2, 2)}"),
    "why": lambda film, dice: Visit(f"/films/{film.pk}/why/"),
    "history": lambda film, dice: Visit("/history/"),
    "taste": lambda film, dice: Visit("/taste/"),
}
