"""Reading and changing opinions and the watchlist."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ninja import Query, Router
from ninja.errors import ValidationError

from accounts import opinions
from accounts.feedback import CRITERIA, Feedback, Tap
from accounts.models import Member
from recommender.api.auth import ApiRequest
from recommender.api.films import FilmId, described, existing
from recommender.api.schemas import DatedOpinion, Opinion, Opinions, Slice, Watchlist
from recommender.serving.explanation_log import record_outcome
from recommender.serving.personaliser import Personaliser
from recommender.web.controls import Score

router = Router()

# The taps that switch each flag off and on. The watchlist comes late, since ratings clear it.
FLAGS = {
    "seen": (Tap.UNSEEN, Tap.SEEN),
    "dismissed": (Tap.UNDISMISS, Tap.DISMISS),
    "watchlist": (Tap.UNWATCHLIST, Tap.WATCHLIST),
    "muted": (Tap.UNMUTE, Tap.MUTE),
}
THUMBS = {1: [Tap.LIKE], -1: [Tap.DISLIKE], 0: [Tap.UNLIKE, Tap.UNDISLIKE]}


@router.get("/opinions", response=Opinions, tags=["Opinions"])
def list_opinions(request: ApiRequest, part: Query[Slice]) -> Opinions:
    """Everything that you have said about films."""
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
    """Take back everything that you have said about a film."""
    return _change(request.auth, film_id, Opinion.of(Feedback()).model_dump())


@router.get("/watchlist", response=Watchlist, tags=["Watchlist"])
def watchlist(request: ApiRequest, part: Query[Slice]) -> Watchlist:
    """The films that you mean to watch."""
    personaliser = Personaliser(request.auth)
    films = described(personaliser, "API watchlist", personaliser.watchlist[part.span])
    return Watchlist(total=len(personaliser.watchlist), films=films)


@router.put("/watchlist/{film_id}", response=Opinion, tags=["Watchlist"])
def add_to_watchlist(request: ApiRequest, film_id: FilmId) -> Opinion:
    """Put a film on your watchlist."""
    return _change(request.auth, film_id, {"watchlist": True})


@router.delete("/watchlist/{film_id}", response=Opinion, tags=["Watchlist"])
def take_off_watchlist(request: ApiRequest, film_id: FilmId) -> Opinion:
    """Take a film off your watchlist."""
    return _change(request.auth, film_id, {"watchlist": False})


def _change(member: Member, film_id: int, wanted: dict[str, Any]) -> Opinion:
    film_id, how = existing(film_id), partial(_reach, wanted=wanted)
    change = opinions.change(member=member, film_id=film_id, how=how)
    if change.after != change.before:
        record_outcome(member, film_id, change.after)
    return Opinion.of(change.after)


def _reach(feedback: Feedback, wanted: dict[str, Any]) -> Feedback:
    """Reaches the wanted state by the taps of the pages, so that their rules hold here too."""
    for tap in _taps(wanted):
        feedback = _after(feedback, tap)
    if lost := [name for name, value in wanted.items() if getattr(feedback, name) != value]:
        problem = "It contradicts another of the fields."
        raise ValidationError([{"loc": ["body", name], "msg": problem} for name in lost])
    return feedback


def _taps(wanted: dict[str, Any]) -> Iterator[Tap | Score]:
    if wanted.get("stars"):
        yield Score(wanted["stars"])
    if "thumb" in wanted:
        yield from THUMBS[wanted["thumb"]]
    if "stars" in wanted and not wanted["stars"]:
        yield Tap.UNRATE
    yield from (Score(wanted[name], name) for name in CRITERIA if name in wanted)
    yield from (on if wanted[flag] else off for flag, (off, on) in FLAGS.items() if flag in wanted)


def _after(feedback: Feedback, tap: Tap | Score) -> Feedback:
    if isinstance(tap, Tap):
        return feedback.after(tap)
    if tap.stars and not tap.criterion:
        return feedback.with_stars(tap.stars)
    return feedback.with_score(tap.criterion, tap.stars)
