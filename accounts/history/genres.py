"""Chosen and banned genres, which only this site's own export carries.

A genre is the member's own unless an import lists it. Of several imports, the first stands.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db.models import QuerySet

from accounts.models import HistoryImport, Member


def choices_of(member: Member) -> dict[str, bool]:
    """Each genre that the member has chosen or banned, and whether it is banned."""
    return dict.fromkeys(member.genres, False) | dict.fromkeys(member.banned_genres, True)


@contextmanager
def replaying(member_id: int) -> Iterator[Collection[str]]:
    """For a block that adds or deletes an import. Gives the member's own. Needs the lock."""
    own = _own_choices(member_id)
    yield own.keys()
    choices = _imported_choices(member_id) | own
    Member.objects.filter(pk=member_id).update(
        genres=sorted(genre for genre, banned in choices.items() if not banned),
        banned_genres=sorted(genre for genre, banned in choices.items() if banned),
    )


def note_changes(
    instance: Member, created: bool, update_fields: Collection[str] | None, **kwargs: object
) -> None:
    """Receives `post_save`, so that a genre that is cleared and chosen again is the member's."""
    if not created and (not update_fields or {"genres", "banned_genres"} & set(update_fields)):
        _own_choices(instance.pk)


def _own_choices(member_id: int) -> dict[str, bool]:
    """A genre that the member has changed is theirs from now on, so their imports drop it."""
    held, imported = choices_of(Member.objects.get(pk=member_id)), _imported_choices(member_id)
    if changed := {genre for genre, banned in imported.items() if held.get(genre) != banned}:
        for job in _imports(member_id):
            job.genres = {name: each for name, each in job.genres.items() if name not in changed}
            job.save(update_fields=["genres"])
    return {genre: held[genre] for genre in held if genre in changed or genre not in imported}


def _imported_choices(member_id: int) -> dict[str, bool]:
    latest_first = _imports(member_id).order_by("-finished_at")
    return {genre: banned for job in latest_first for genre, banned in job.genres.items()}


def _imports(member_id: int) -> QuerySet[HistoryImport]:
    return HistoryImport.objects.filter(member=member_id).exclude(genres={}).only("genres")
