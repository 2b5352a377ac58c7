import secrets

from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.http import MemberRequest, Request, members_only
from recommender.cards import Programme
from recommender.live import first_training, live_model
from recommender.models import TrainingRun
from recommender.pages.filters import FILM_ID
from recommender.pages.home import guest_rows, personal_rows, shuffled_row


@require_safe
def home(request: Request) -> HttpResponse:
    programme = Programme.of(request)
    if not len(programme.shelf):
        return render(request, "pages/no_films.html")
    if not programme.is_personal:
        rows = programme.fill(guest_rows(programme))
        return render(request, "pages/front.html", {"rows": rows})
    # Without JavaScript, a row's Shuffle button asks for the whole page again.
    shuffles = {request.GET.get("shuffle", ""): request.GET.get("seed", "")}
    rows = programme.fill(personal_rows(programme, shuffles))
    member = programme.member
    is_new = member and not member.genres and not member.opinions.exists()
    context = {"rows": rows, "is_new": is_new, "taps": len(programme.thumbs), "seed": _seed()}
    return render(request, "pages/home.html", context)


@require_safe
@members_only
def shuffle(request: MemberRequest) -> HttpResponse:
    """A new draw for one genre's row. The page says which films it shows, to avoid repeats."""
    programme = Programme(request.user)
    current = _film_ids(request, "current")
    taken = {*_film_ids(request, "shown"), *programme.watchlist} - {*current}
    genre, seed = request.GET.get("shuffle", ""), request.GET.get("seed", "")
    if genre not in programme.shelf.genres:
        raise BadRequest("shuffle must name a genre in the catalogue.")
    row = shuffled_row(programme, genre, seed, list(taken), current)
    programme.fill([row])
    return render(request, "parts/row.html", {"row": row, "seed": _seed()})


@require_safe
def training(request: Request) -> HttpResponse:
    """The banner asks for itself until the first training is over."""
    ready = live_model().run_id is not None
    # A finished run stays on the banner for the moment that this process takes to load it.
    run = None if ready else first_training() or TrainingRun.live()
    return render(request, "parts/training.html", {"run": run, "ready": ready})


def _seed() -> str:
    return secrets.token_hex(4)


def _film_ids(request: Request, name: str) -> list[int]:
    try:
        return [FILM_ID.clean(word) for word in " ".join(request.GET.getlist(name)).split()]
    except ValidationError as error:
        raise BadRequest(f"{name} must list film ids.") from error
