"""What becomes of members' opinions when two films are merged."""

from accounts.models import Opinion
from accounts.stance import Stance

VERDICT = {"thumb", "stars", "rated_at"}


def combine_opinions(duplicate_id: int, kept_id: int) -> None:
    """Make one opinion where a member has two. The merge itself moves all the others."""
    on_kept = {each.member_id: each for each in Opinion.objects.filter(film=kept_id)}
    for other in Opinion.objects.filter(film=duplicate_id):
        if kept := on_kept.get(other.member_id):
            earlier, later = sorted([kept, other], key=lambda opinion: opinion.updated_at)
            combined = _everything_said(earlier, later) | _verdict(earlier, later)
            other.delete()
            Opinion.objects.filter(pk=kept.pk).update(**combined)


def _everything_said(earlier: Opinion, later: Opinion) -> dict[str, object]:
    """Each field takes the later word, or the earlier where the later is silent."""
    said = {
        field.name: getattr(later, field.name) or getattr(earlier, field.name)
        for field in Opinion._meta.fields
        if not (field.primary_key or field.is_relation or field.name in VERDICT)
    }
    if said["watchlist"] and said["dismissed"]:
        said |= {"watchlist": not later.dismissed, "dismissed": later.dismissed}
    return said


def _verdict(*opinions: Opinion) -> dict[str, object]:
    """The later rating stands, with whatever of the earlier one does not contradict it."""
    first, last = sorted(opinions, key=lambda each: (bool(each.rated_at), each.rated_at or 0))
    thumb, stars = last.thumb or first.thumb, last.stars or first.stars
    if stars and Stance(thumb=thumb).with_stars(stars).thumb != thumb:
        thumb, stars = last.thumb, last.stars
    return {"thumb": thumb, "stars": stars, "rated_at": last.rated_at}
