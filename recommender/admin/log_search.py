"""Searches the explanation log in one reading of it. A text index would slow every write."""

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.functions import Collate
from django.db.models.lookups import IContains

from accounts.models import Member
from catalog.models import Film
from recommender.models import Explanation

MOST_WORDS = 10
MOST_LISTED_IDS = 500


def search(entries: QuerySet[Explanation], text: str) -> QuerySet[Explanation]:
    """The entries in which each word is in the viewer's name, the title, the wording or a note."""
    for word in text.split()[:MOST_WORDS]:
        entries = entries.filter(
            _wording_has(word)
            | (~Q(note="") & Q(note__icontains=word))  # Nearly all notes are empty.
            | Q(member__in=_ids(Member.objects.filter(username__icontains=word)))
            | Q(film__in=_ids(Film.objects.filter(title__icontains=word)))
        )
    return entries


def _wording_has(word: str) -> Q:
    if connection.vendor == "postgresql" and word.isascii():
        # Folding the case of ASCII alone takes half as long as doing it by the locale.
        return Q(IContains(Collate("wording", "C"), word))
    return Q(wording__icontains=word)


def _ids(matches: QuerySet) -> list[int] | QuerySet:
    """A list where it is short: PostgreSQL reads the log on one core if given a subquery."""
    ids = matches.order_by().values_list("pk", flat=True)
    first = list(ids[:MOST_LISTED_IDS])
    return first if len(first) < MOST_LISTED_IDS else ids
