"""What becomes of members' opinions when two films are merged."""

from accounts.history.said import FIELDS, Said, merge
from accounts.models import Opinion


def combine_opinions(duplicate_id: int, kept_id: int) -> None:
    """Make one opinion where a member has two. The merge itself moves all the others."""
    on_kept = {each.member_id: each for each in Opinion.objects.filter(film=kept_id)}
    for other in Opinion.objects.filter(film=duplicate_id):
        if kept := on_kept.get(other.member_id):
            combined = merge(_said(kept), _said(other))
            other.delete()
            Opinion.objects.filter(pk=kept.pk).update(**vars(combined))


def _said(opinion: Opinion) -> Said:
    return Said(*(getattr(opinion, name) for name in FIELDS))
