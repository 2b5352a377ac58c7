import secrets
from collections.abc import Collection, Sequence
from random import Random

from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.http import MemberRequest, Request, members_only
from recommender.models import TrainingRun
from recommender.serving.cards import Programme, Row
from recommender.serving.live import first_training, live_model
from recommender.web.filters import FILM_ID
from recommender.web.well_known import well_known


@require_safe
def home(request: Request) -> HttpResponse:
    programme = Programme.of(request)
    if not len(programme.catalogue):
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
    if genre not in programme.catalogue.genres:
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


TOP_PICKS = 13  # One to lead, and twelve to fill any grid.
WELL_KNOWN = 12
ROW_LENGTH = 10
LIKED_ROWS = 3
SHUFFLE_POOL = 40
GUEST_GENRES = ("Comedy", "Sci-Fi", "Crime", "Animation")


def personal_rows(programme: Programme, shuffles: dict[str, str]) -> list[Row]:
    """`shuffles` maps a genre to the seed that its row is shuffled with."""
    taken = list(programme.watchlist)
    rows: list[Row] = []

    def add(row: Row) -> None:
        rows.append(row)
        taken.extend(row.film_ids)

    add(Row("top picks", programme.top(TOP_PICKS, exclude=taken)))
    for anchor_id in programme.recommender.anchors(LIKED_ROWS):
        alike = programme.similar([anchor_id], ROW_LENGTH, exclude=taken)
        add(Row("because you liked", alike, anchor_id=anchor_id))
    for genre in programme.viewer.genres:
        row = Row("genre row", _best_of(programme, genre, ROW_LENGTH, taken), genre=genre)
        if genre in shuffles:
            row = shuffled_row(programme, genre, shuffles[genre], taken, current=row.film_ids)
        add(row)
    return [*rows, Row("watchlist row", programme.watchlist[:ROW_LENGTH])]


def shuffled_row(
    programme: Programme, genre: str, seed: str, taken: Collection[int], current: Sequence[int]
) -> Row:
    """A draw from the genre's next best films. The current ones stay only if those run short."""
    dice = Random(seed)
    ranked = _best_of(programme, genre, SHUFFLE_POOL, taken)
    dice.shuffle(ranked)
    ranked.sort(key=set(current).__contains__)
    return Row("genre row", ranked[:ROW_LENGTH], genre=genre)


def guest_rows(programme: Programme) -> list[Row]:
    rows = [Row("well known", well_known(programme, [], WELL_KNOWN))]
    for genre in GUEST_GENRES:
        taken = [film_id for row in rows for film_id in row.film_ids]
        famous = well_known(programme, [genre], ROW_LENGTH, taken)
        rows.append(Row("genre row", famous, genre=genre))
    return rows


def _best_of(programme: Programme, genre: str, count: int, taken: Collection[int]) -> list[int]:
    return programme.top(count, within=programme.catalogue.in_genres([genre]), exclude=taken)
