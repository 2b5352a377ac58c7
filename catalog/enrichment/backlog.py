"""What is waiting to be fetched. It is read from the films, so any job can carry on from any."""

import hashlib
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from catalog import signals
from catalog.models import Film, Search, Sources, Update
from catalog.posters import addresses
from catalog.signals import Wanted

Step = Update.Step

RELEASES_EVERY = timedelta(days=7)
ASK_AGAIN_AFTER = timedelta(days=30)
YOUNG_FOR = 2  # years in which a film's article and cast list may still be written


def steps_due(sources: Sources) -> list[Step]:
    now = timezone.now()
    if sources.quiet_until and sources.quiet_until > now:
        return []
    on, checked = sources.wikimedia, sources.releases_checked_at
    releases_are_due = not checked or checked < now - RELEASES_EVERY
    due = {
        Step.WANTED: on and sources.wanted_films and wanted_films(),
        Step.RELEASES: on and sources.new_releases and releases_are_due,
        Step.DETAILS: on and films_to_look_up().exists(),
        Step.POSTERS: addresses.waiting(sources).exists(),
    }
    return [step for step, is_due in due.items() if is_due]


def films_to_look_up() -> QuerySet[Film]:
    """Give the films never looked up, and young ones that were bare, the most rated first."""
    now = timezone.now()
    young = Q(year__gte=now.year - YOUNG_FOR, looked_up_at__lt=now - ASK_AGAIN_AFTER)
    waiting = Film.objects.filter(Q(looked_up_at=None) | young & (Q(overview="") | Q(cast=[])))
    return waiting.order_by("-rating_count", "pk")


def look_again() -> None:
    """A new set may give ids to films not found by title, and drop releases found already here."""
    unfound = Film.objects.filter(wikidata_id=None).exclude(imdb_id=None)
    unfound.exclude(looked_up_at=None).note(looked_up_at=None)
    Sources.objects.update(releases_checked_at=None)


def wanted_films() -> list[Wanted]:
    """Give those not looked for lately, in an order that says nothing of who wants which."""
    answers: list[Any] = signals.wanted_films.send(sender=None)
    wanted = {digest(film): film for _, films in answers for film in films}
    lately = Search.objects.filter(made_at__gte=timezone.now() - ASK_AGAIN_AFTER)
    fresh = wanted.keys() - set(lately.values_list("digest", flat=True))
    return [wanted[key] for key in sorted(fresh)]


def digest(film: Wanted) -> str:
    return hashlib.sha256(repr(tuple(film)).encode()).hexdigest()
