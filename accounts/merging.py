"""What becomes of members' opinions and open choices when two films are merged."""

from django.db.models import Exists, OuterRef

from accounts import timelines
from accounts.history.dated_feedback import merge
from accounts.models import Edit, ImportedFilm, Opinion


def combine_opinions(duplicate_id: int, kept_id: int, **kwargs: object) -> None:
    """Make one opinion where a member has two. The merge itself moves the rest, and the events.

    Clearing a rating of one film must not clear that of the other, so this is not a replay, and
    edits that have come to nothing go.
    """
    pair = {"film": OuterRef("film")}
    has_opinion = Exists(Opinion.objects.filter(member=OuterRef("member"), **pair))
    is_imported = Exists(ImportedFilm.objects.filter(source__member=OuterRef("member"), **pair))
    Edit.objects.filter(~has_opinion, ~is_imported, film__in=[duplicate_id, kept_id]).delete()
    of_kept = Opinion.objects.filter(film=kept_id)
    twice = Opinion.objects.filter(film=duplicate_id, member__in=of_kept.values("member"))
    for member_id in sorted(twice.values_list("member", flat=True)):
        timelines.lock(member_id)
        both = timelines.load(member_id, [kept_id, duplicate_id])
        combined = merge(both[kept_id].stored, both[duplicate_id].stored)
        if of_kept.filter(member=member_id).update(**vars(combined)):
            Opinion.objects.filter(member=member_id, film=duplicate_id).delete()


def move_offers(duplicate_id: int, kept_id: int, **kwargs: object) -> None:
    """An import's choices hold ids outside a foreign key, where the merge cannot see them."""
    for row in ImportedFilm.objects.exclude(offered=[]):
        if duplicate_id in row.offered:
            offered = (kept_id if each == duplicate_id else each for each in row.offered)
            row.offered = list(dict.fromkeys(offered))
            row.save(update_fields=["offered"])
