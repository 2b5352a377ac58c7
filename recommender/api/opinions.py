"""Reading and changing opinions and the watchlist."""

from ninja import Query, Router
from ninja.errors import ValidationError

from accounts import opinions
from accounts.feedback import Feedback, Fields
from accounts.models import Member
from recommender.api.auth import ApiRequest
from recommender.api.films import FilmId, described, existing
from recommender.api.schemas import DatedOpinion, Opinion, Opinions, Slice, Watchlist
from recommender.serving.personaliser import Personaliser
from recommender.web.taps import log_change

router = Router()


@router.get("/opinions", response=Opinions, tags=["Opinions"])
def list_opinions(request: ApiRequest, part: Query[Slice]) -> Opinions:
    """Your opinions of films, the latest first."""
    own = request.auth.opinions.order_by("-updated_at", "-pk")
    columns = ("film_id", "film__title", "film__year", "rated_at", "updated_at")
    listed = [
        DatedOpinion(
            film_id=film_id,
            title=title,
            year=year,
            opinion=Opinion.of(Feedback(*feedback)),
            rated_at=rated_at,
            updated_at=updated_at,
        )
        for film_id, title, year, rated_at, updated_at, *feedback in own.values_list(
            *columns, *opinions.FEEDBACK_FIELDS
        )[part.span]
    ]
    return Opinions(total=own.count(), opinions=listed)


@router.patch("/opinions/{film_id}", response=Opinion, tags=["Opinions"])
def change_opinion(request: ApiRequest, film_id: FilmId, wanted: Opinion) -> Opinion:
    """Change the fields that you send. As on the site, a rating takes a film off the watchlist."""
    return _change(request.auth, film_id, wanted.model_dump(exclude_unset=True))


@router.delete("/opinions/{film_id}", response=Opinion, tags=["Opinions"])
def clear_opinion(request: ApiRequest, film_id: FilmId) -> Opinion:
    """Clear your whole opinion of a film."""
    return _change(request.auth, film_id, Opinion.of(Feedback()).model_dump())


@router.get("/watchlist", response=Watchlist, tags=["Watchlist"])
def watchlist(request: ApiRequest, part: Query[Slice]) -> Watchlist:
    """The films that you mean to watch, whatever their genres."""
    saved = opinions.watchlist_of(request.auth)
    films = described(Personaliser(request.auth), "API watchlist", list(saved[part.span]))
    return Watchlist(total=saved.count(), films=films)


@router.put("/watchlist/{film_id}", response=Opinion, tags=["Watchlist"])
def add_to_watchlist(request: ApiRequest, film_id: FilmId) -> Opinion:
    """Put a film on your watchlist."""
    return _change(request.auth, film_id, {"watchlist": True})


@router.delete("/watchlist/{film_id}", response=Opinion, tags=["Watchlist"])
def take_off_watchlist(request: ApiRequest, film_id: FilmId) -> Opinion:
    """Take a film off your watchlist."""
    return _change(request.auth, film_id, {"watchlist": False})


def _change(member: Member, film_id: int, wanted: Fields) -> Opinion:
    if names := Feedback(**wanted).contradictions:
        problem = "It contradicts another of the fields."
        raise ValidationError([{"loc": ["body", name], "msg": problem} for name in names])
    film_id = existing(film_id)
    change = opinions.change(member, film_id, wanted)
    log_change(member, film_id, change)
    return Opinion.of(change.after)
