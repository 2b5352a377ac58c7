"""Picks, search and similar films."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Annotated

from django.http import QueryDict
from django.utils.http import urlencode
from ninja import Field, Path, Query, Router
from ninja.errors import HttpError, ValidationError

from accounts.history.entries import imdb_code
from catalog import models
from catalog.merging import successor
from recommender.api.auth import ApiRequest
from recommender.api.schemas import LARGEST_ID, Count, Film, Films
from recommender.serving.cards import explained_cards
from recommender.serving.personaliser import Personaliser
from recommender.serving.search import LONGEST_QUERY, results
from recommender.web.filters import DIAL_STEPS, Filters

router = Router(tags=["Films"])

FilmId = Annotated[int, Path(ge=1, le=LARGEST_ID, description="The film's id on this site.")]


class Steering(Count):
    """The browse page's filters."""

    genre: list[str] = Field([], description="Only films with one of these genres.")
    without: list[str] = Field([], description="No film with any of these genres.")
    since: int | None = Field(None, description="The earliest year.")
    until: int | None = Field(None, description="The latest year.")
    runtime: int | None = Field(None, description="At most 90, 105, 120 or 150 minutes.")
    stars: float | None = Field(None, description="At least 3, 3.5, 4 or 4.5 predicted stars.")
    dial: int = Field(0, ge=-DIAL_STEPS, le=DIAL_STEPS, description="From popular to hidden gems.")
    like: list[int] = Field([], description="Ids of films that the picks should be like.")
    watchlist: bool = Field(False, description="Only films on your watchlist.")


class SearchQuery(Count):
    q: str = Field(min_length=1, max_length=LONGEST_QUERY, description="A title, name or subject.")


@router.get("/picks", response=Films)
def picks(request: ApiRequest, steering: Query[Steering]) -> Films:
    """Your best picks, each with its reason. With no filters, they are the home page's."""
    if unknown := sorted(request.GET.keys() - Steering.model_fields.keys()):
        known = ", ".join(Steering.model_fields)
        raise _refusal(dict.fromkeys(unknown, f"There is no such filter. There are: {known}."))
    personaliser = Personaliser(request.auth)
    exclude = [] if steering.watchlist else personaliser.watchlist
    best = _filters(personaliser, steering).best(steering.count, exclude)
    return Films(films=described(personaliser, "API picks", best))


@router.get("/search", response=Films)
def search(request: ApiRequest, search: Query[SearchQuery]) -> Films:
    """Films by title, people or subject. Typos are forgiven."""
    personaliser = Personaliser(request.auth)
    found = results(personaliser, search.q, search.count)
    return Films(films=described(personaliser, "API search", found))


@router.get("/films/{film_id}", response=Film)
def film(request: ApiRequest, film_id: FilmId) -> Film:
    """One film, with your opinion of it or the stars that you are predicted to give."""
    if found := described(Personaliser(request.auth), "API film", [existing(film_id)]):
        return found[0]
    raise _no_such_film(film_id)


@router.get("/films/{film_id}/similar", response=Films)
def similar(request: ApiRequest, film_id: FilmId, asked: Query[Count]) -> Films:
    """Films like this one that are new to you."""
    personaliser = Personaliser(request.auth)
    alike = personaliser.similar([existing(film_id)], asked.count)
    return Films(films=described(personaliser, "API similar films", alike))


def existing(film_id: int) -> int:
    """The id itself or, since clients keep ids, that of the film that it was merged into."""
    if models.Film.objects.filter(pk=film_id).exists():
        return film_id
    if kept_id := successor(film_id):
        return kept_id
    raise _no_such_film(film_id)


def described(personaliser: Personaliser, place: str, film_ids: Sequence[int]) -> list[Film]:
    cards = {card.id: card for card in explained_cards(personaliser, place, film_ids)}
    rows = models.Film.objects.filter(pk__in=cards).values_list("pk", "imdb_id", "tmdb_id")
    films = {pk: Film.of(cards[pk], imdb_code(imdb), tmdb) for pk, imdb, tmdb in rows}
    return [films[film_id] for film_id in cards if film_id in films]


def _filters(personaliser: Personaliser, steering: Steering) -> Filters:
    asked = steering.model_dump(exclude_defaults=True, exclude={"count"})
    if "stars" in asked:
        asked["stars"] = f"{steering.stars:g}"  # The page's choice is "4", not "4.0".
    filters = Filters(QueryDict(urlencode(asked, doseq=True)), personaliser)
    problems = {name: " ".join(map(str, errors)) for name, errors in filters.errors.items()}
    for name in asked.keys() - filters.fields.keys():
        problems[name] = "This catalogue lacks the data for that filter."
    if problems:
        raise _refusal(problems)
    return filters


def _no_such_film(film_id: int) -> HttpError:
    return HttpError(HTTPStatus.NOT_FOUND, f"There is no film {film_id}.")


def _refusal(problems: dict[str, str]) -> ValidationError:
    return ValidationError([{"loc": ["query", name], "msg": why} for name, why in problems.items()])
