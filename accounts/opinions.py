"""Reading and changing members' opinions. Every tap and every undo goes through here."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass, fields
from datetime import datetime, timedelta

from django.core import signing
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from accounts.feedback import Feedback
from accounts.models import Member, Opinion
from catalog.models import Film

FEEDBACK_FIELDS = [field.name for field in fields(Feedback)]
UNDO_LIFETIME = timedelta(days=1)


@dataclass(frozen=True)
class Change:
    before: Feedback
    after: Feedback
    undo_token: str


def feedback_of(member: Member, film_ids: Iterable[int]) -> dict[int, Feedback]:
    """The member's stance on each of those films that they have said anything about."""
    rows = member.opinions.filter(film__in=film_ids).values_list("film_id", *FEEDBACK_FIELDS)
    return {film_id: Feedback(*values) for film_id, *values in rows}


def stance_of(member: Member, film_id: int) -> Feedback:
    return feedback_of(member, [film_id]).get(film_id, Feedback())


def watchlist_of(member: Member) -> QuerySet[Opinion, int]:
    """The ids of the films on the member's watchlist, the latest first."""
    saved = member.opinions.filter(watchlist=True).order_by("-updated_at", "-pk")
    return saved.values_list("film_id", flat=True)


class FilmGone(Http404):
    """An import or a merge removed the film after the request had looked it up."""


@contextmanager
def _transaction_on(film_id: int) -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        if Film.objects.filter(pk=film_id).exists():
            raise
        raise FilmGone from error


def change(*, member: Member, film_id: int, how: Callable[[Feedback], Feedback]) -> Change:
    with _transaction_on(film_id):
        opinion = _locked(member, film_id)
        before = _feedback(opinion)
        dates = [when and when.isoformat() for when in (opinion.rated_at, opinion.updated_at)]
        after = how(before)
        rating_stands = (before.thumb, before.stars) == (after.thumb, after.stars)
        _store(opinion, after, opinion.rated_at if rating_stands else timezone.now())
    snapshot = [astuple(before), *dates]
    return Change(before, after, signing.dumps(snapshot, salt=_salt(member, film_id)))


def undo(*, member: Member, film_id: int, token: str) -> Feedback:
    """Put an opinion back exactly as a change found it, dates included.

    Raises `signing.BadSignature` for an old token, or one made for another member or film.
    """
    values, *dates = signing.loads(token, salt=_salt(member, film_id), max_age=UNDO_LIFETIME)
    rated_at, updated_at = (when and datetime.fromisoformat(when) for when in dates)
    feedback = Feedback(*values)
    with _transaction_on(film_id):
        _store(_locked(member, film_id), feedback, rated_at)
        member.opinions.filter(film=film_id).update(updated_at=updated_at)
    return feedback


def _locked(member: Member, film_id: int) -> Opinion:
    return Opinion.objects.select_for_update().get_or_create(member=member, film_id=film_id)[0]


def _feedback(opinion: Opinion) -> Feedback:
    return Feedback(*(getattr(opinion, name) for name in FEEDBACK_FIELDS))


def _store(opinion: Opinion, feedback: Feedback, rated_at: datetime | None) -> None:
    if feedback == Feedback():
        opinion.delete()
    elif feedback != _feedback(opinion) or rated_at != opinion.rated_at:
        for name, value in asdict(feedback).items():
            setattr(opinion, name, value)
        opinion.rated_at = rated_at if feedback.rated else None
        opinion.save()


def _salt(member: Member, film_id: int) -> str:
    return f"undo:{member.pk}:{film_id}"
