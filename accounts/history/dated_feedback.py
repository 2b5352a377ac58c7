"""An opinion with its dates, as a value, and how two of them on one film become one."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from functools import reduce
from typing import Any

from accounts.feedback import Feedback, Fields, agree

DATES = ("rated_at", "updated_at")
LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class DatedFeedback(Feedback):
    """The fields of an Opinion. A date is None where a file gives none."""

    rated_at: datetime | None = None
    updated_at: datetime | None = None

    @classmethod
    def watched(cls, when: datetime | None, stars: float | None = None) -> "DatedFeedback":
        return cls(stars=stars, seen=True, rated_at=when if stars else None, updated_at=when)

    @classmethod
    def from_json(cls, stored: Fields) -> "DatedFeedback":
        dates = {name: datetime.fromisoformat(stored[name]) for name in DATES if stored.get(name)}
        values: dict[str, Any] = {**stored, **dates}
        return cls(**values)

    def as_json(self, names: Iterable[str] = ()) -> dict[str, Any]:
        """The fields that are named or, by default, those that are set."""
        given = {name: getattr(self, name) for name in names or filter(vars(self).get, FIELDS)}
        return given | {name: given[name].isoformat() for name in DATES if given.get(name)}

    def missing_from(self, other: Feedback) -> dict[str, Any]:
        """The fields that are set here, dates aside, and that the other does not hold."""
        given = ((name, value) for name, value in vars(self).items() if value and name not in DATES)
        return {name: value for name, value in given if getattr(other, name) != value}

    @property
    def undated(self) -> "DatedFeedback":
        return replace(self, rated_at=None, updated_at=None)


FIELDS = [field.name for field in fields(DatedFeedback)]


def merge(held: DatedFeedback, arriving: DatedFeedback) -> DatedFeedback:
    """The newer stands, and the older fills its gaps. In any doubt, what is held is newer."""
    held_at = held.updated_at or LONG_AGO
    is_newer = (arriving.updated_at or LONG_AGO) > held_at
    is_rated_later = (arriving.rated_at or LONG_AGO) > (held.rated_at or held_at)
    merged = fill_gaps(arriving, held) if is_newer else fill_gaps(held, arriving)
    verdict = _verdict(arriving, held) if is_rated_later else _verdict(held, arriving)
    return replace(merged, **verdict)


def combine(mentions: Iterable[DatedFeedback]) -> DatedFeedback:
    """One file's mentions of one film. Ratings and watchlist outrank the rest, at any date.

    A like stays even beside low stars, so that the import can say why it is not kept.
    """
    ranked = sorted(
        mentions, key=lambda each: (each.watchlist, bool(each.stars), each.updated_at or LONG_AGO)
    )
    combined = reduce(lambda lesser, greater: fill_gaps(greater, lesser), ranked)
    thumbs = [each.thumb for each in ranked if each.thumb]
    return replace(combined, thumb=thumbs[-1]) if thumbs else combined


def fill_gaps(later: DatedFeedback, earlier: DatedFeedback) -> DatedFeedback:
    """The later feedback, with whatever the earlier adds that does not contradict it."""
    kept = {name: getattr(later, name) or getattr(earlier, name) for name in FIELDS}
    if later.settled or later.watchlist:
        # Then a missing flag is no gap: watching a film takes it off the watchlist.
        kept |= {"watchlist": later.watchlist, "dismissed": later.dismissed}
    if later.updated_at and earlier.updated_at:
        kept["updated_at"] = max(later.updated_at, earlier.updated_at)
    return DatedFeedback(**kept | _verdict(later, earlier))


def _verdict(later: DatedFeedback, earlier: DatedFeedback) -> dict[str, Any]:
    """The thumb, the stars and their date. The earlier counts only where it does not contradict."""
    thumb, stars = later.thumb or earlier.thumb, later.stars or earlier.stars
    if not agree(thumb, stars):
        thumb, stars = later.thumb, later.stars
    return {
        "thumb": thumb,
        "stars": stars,
        "rated_at": (later if later.rated else earlier).rated_at,
    }
