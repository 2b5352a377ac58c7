"""Searches the explanation log in one reading of it. A text index would slow every write.

Neither database ignores accents by itself, and SQLite knows the case of ASCII alone. So text is
folded in Python: each wording as it is stored, and the far fewer names, titles and notes here.
"""

import re
from collections.abc import Iterable, Mapping

from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from accounts.models import Member
from catalog.models import Edition, Film
from catalog.snapshot import keep_latest
from recommender.models.explanations import Explanation, fold

MOST_TERMS = 10
TERM = re.compile(r'["“„][^"“”]*["“”]|\S+')  # a quoted phrase, or a word


def search(entries: QuerySet[Explanation], text: str) -> QuerySet[Explanation]:
    """The entries in which each term is in the viewer's name, the film, the wording or a note."""
    terms = [term for term in map(fold, TERM.findall(text)) if term][:MOST_TERMS]
    if not terms:
        return entries.none() if text.strip() else entries
    names = _folded(Member.objects.values_list("pk", "username"))
    notes = _folded(Explanation.objects.exclude(note="").values_list("pk", "note"))
    films = _film_labels(Edition.current().revision)
    for term in terms:
        entries = entries.filter(
            Q(folded_wording__contains=term)
            | Q(member__in=_ids_with(term, names))
            | Q(film__in=_ids_with(term, films))
            | Q(pk__in=_ids_with(term, notes))
        )
    return entries


@keep_latest
def _film_labels(revision: int) -> dict[int, str]:
    """Title and year, as the log prints them."""
    films = Film.objects.values_list("pk", "title", "year")
    return _folded((pk, f"{title} {year or ''}") for pk, title, year in films)


def _folded(texts: Iterable[tuple[int, str]]) -> dict[int, str]:
    return {pk: fold(text) for pk, text in texts}


def _ids_with(term: str, texts: Mapping[int, str]) -> RawSQL | list[int]:
    """Written into the SQL, since a short word is in more titles than a query has parameters."""
    ids = ",".join(f"{pk:d}" for pk, text in texts.items() if term in text)
    return RawSQL(ids, ()) if ids else []
