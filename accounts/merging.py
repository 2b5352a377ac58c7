"""What becomes of members' opinions and open choices when two films are merged."""

from accounts.history.dated_feedback import FIELDS, DatedFeedback, merge
from accounts.models import ImportedFilm, Opinion


def combine_opinions(duplicate_id: int, kept_id: int, **kwargs: object) -> None:
    """Make one opinion where a member has two. The merge itself moves all the others."""
    on_kept = {each.member_id: each for each in Opinion.objects.filter(film=kept_id)}
    for other in Opinion.objects.filter(film=duplicate_id):
        if kept := on_kept.get(other.member_id):
            combined = merge(_feedback(kept), _feedback(other))
            other.delete()
            Opinion.objects.filter(pk=kept.pk).update(**vars(combined))


def move_offers(duplicate_id: int, kept_id: int, **kwargs: object) -> None:
    """An import's choices hold ids outside a foreign key, where the merge cannot see them."""
    for row in ImportedFilm.unmatched().exclude(offered=[]):
        if duplicate_id in row.offered:
            offered = (kept_id if each == duplicate_id else each for each in row.offered)
            row.offered = list(dict.fromkeys(offered))
            row.save(update_fields=["offered"])


def _feedback(opinion: Opinion) -> DatedFeedback:
    return DatedFeedback(*(getattr(opinion, name) for name in FIELDS))
