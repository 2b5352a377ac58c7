"""The home page: its rows of picks, their Shuffle buttons, and the banner of the first training."""

import secrets
from collections.abc import Collection, Sequence
from random import Random

from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.http import MemberRequest, Request, members_only
from recommender.models import TrainingRun
from recommender.serving.cards import CardList, fill_lists
from recommender.serving.live import first_training, live_model
from recommender.serving.personaliser import Personaliser
from recommender.web.filters import FILM_ID
from recommender.web.onboarding import well_known

TOP_PICKS = 13  # One to lead, and twelve to fill any grid.
WELL_KNOWN = 12
ROW_LENGTH = 10
LIKED_ROWS = 3
SPARES = 10  # for a row, to replace films that are probably not for the viewer
SHUFFLE_POOL = 40
GUEST_GENRES = ("Comedy", "Sci-Fi", "Crime", "Animation")


@require_safe
def home(request: Request) -> HttpResponse:
    personaliser = Personaliser.of(request)
    if not len(personaliser.catalogue):
        return render(request, "pages/no_films.html")
    if not personaliser.is_personal:
        rows = fill_lists(personaliser, _guest_rows(personaliser))
        return render(request, "pages/front.html", {"rows": rows})
    # Without JavaScript, a row's Shuffle button asks for the whole page again.
    shuffles = {request.GET.get("shuffle", ""): request.GET.get("seed", "")}
    rows = fill_lists(personaliser, personal_rows(personaliser, shuffles))
    member = personaliser.member
    is_new = member and not member.genres and not member.opinions.exists()
    context = {"rows": rows, "is_new": is_new, "taps": len(personaliser.thumbs), "seed": _seed()}
    return render(request, "pages/home.html", context)


def personal_rows(personaliser: Personaliser, shuffles: dict[str, str]) -> list[CardList]:
    """`shuffles` maps a genre to the seed that its row is shuffled with."""
    taken = list(personaliser.watchlist)
    rows: list[CardList] = []

    def add(row: CardList) -> None:
        rows.append(row)
        taken.extend(row.film_ids)

    offer = personaliser.recommender.worth_offering
    add(CardList("top picks", offer(personaliser.top(TOP_PICKS, exclude=taken), TOP_PICKS)))
    for anchor_id in personaliser.recommender.anchors(LIKED_ROWS):
        alike = personaliser.in_the_vein_of(anchor_id, ROW_LENGTH + SPARES, exclude=taken)
        add(CardList("because you liked", offer(alike, ROW_LENGTH), anchor_id=anchor_id))
    add(
        CardList(
            "new arrivals", offer(personaliser.arrivals(ROW_LENGTH + SPARES, taken), ROW_LENGTH)
        )
    )
    for genre in personaliser.viewer.genres:
        row = CardList("genre row", _best_of(personaliser, genre, ROW_LENGTH, taken), genre=genre)
        if genre in shuffles:
            row = _shuffled_row(personaliser, genre, shuffles[genre], taken, current=row.film_ids)
        add(row)
    return [*rows, CardList("watchlist row", personaliser.watchlist[:ROW_LENGTH])]


def _guest_rows(personaliser: Personaliser) -> list[CardList]:
    rows = [CardList("well known", well_known(personaliser, [], WELL_KNOWN))]
    for genre in GUEST_GENRES:
        taken = [film_id for row in rows for film_id in row.film_ids]
        famous = well_known(personaliser, [genre], ROW_LENGTH, taken)
        rows.append(CardList("genre row", famous, genre=genre))
    return rows


@require_safe
@members_only
def shuffle(request: MemberRequest) -> HttpResponse:
    """A new draw for one genre's row. The page says which films it shows, to avoid repeats."""
    personaliser = Personaliser(request.user)
    current = _film_ids(request, "current")
    taken = {*_film_ids(request, "shown"), *personaliser.watchlist} - {*current}
    genre, seed = request.GET.get("shuffle", ""), request.GET.get("seed", "")
    if genre not in personaliser.catalogue.genres:
        raise BadRequest("shuffle must name a genre in the catalogue.")
    row = _shuffled_row(personaliser, genre, seed, list(taken), current)
    fill_lists(personaliser, [row])
    return render(request, "parts/row.html", {"row": row, "seed": _seed()})


@require_safe
def training(request: Request) -> HttpResponse:
    """The banner asks for itself until the first training is over."""
    ready = live_model().run_id is not None
    # A finished run stays on the banner for the moment that this process takes to load it.
    run = None if ready else first_training() or TrainingRun.live()
    return render(request, "parts/training.html", {"run": run, "ready": ready})


def _shuffled_row(
    personaliser: Personaliser,
    genre: str,
    seed: str,
    taken: Collection[int],
    current: Sequence[int],
) -> CardList:
    """A draw from the genre's next best films. The current ones stay only if those run short."""
    dice = Random(seed)
    ranked = _best_of(personaliser, genre, SHUFFLE_POOL, taken)
    dice.shuffle(ranked)
    ranked.sort(key=set(current).__contains__)
    return CardList("genre row", ranked[:ROW_LENGTH], genre=genre)


def _best_of(
    personaliser: Personaliser, genre: str, count: int, taken: Collection[int]
) -> list[int]:
    ranked = personaliser.top(
        count, within=personaliser.catalogue.in_genres([genre]), exclude=taken
    )
    return personaliser.recommender.worth_offering(ranked, count)


def _seed() -> str:
    return secrets.token_hex(4)


def _film_ids(request: Request, name: str) -> list[int]:
    try:
        return [FILM_ID.clean(word) for word in " ".join(request.GET.getlist(name)).split()]
    except ValidationError as error:
        raise BadRequest(f"{name} must list film ids.") from error
