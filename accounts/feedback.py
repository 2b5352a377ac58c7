"""What a viewer thinks of one film, as a value, and how each tap changes it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self

HALF_STARS = tuple(half / 2 for half in range(1, 11))
NEUTRAL_STARS = 3.0  # a like can stand beside these or more, and a dislike beside these or fewer
CRITERIA = ("story", "action", "direction", "visuals")


class Tap(StrEnum):
    """A tap names the state that it wants, never a toggle, so that repeating it is harmless."""

    LIKE = "like"
    UNLIKE = "unlike"
    DISLIKE = "dislike"
    UNDISLIKE = "undislike"
    SEEN = "seen"
    UNSEEN = "unseen"
    WATCHLIST = "watchlist"
    UNWATCHLIST = "unwatchlist"
    DISMISS = "dismiss"
    UNDISMISS = "undismiss"
    MUTE = "mute"
    UNMUTE = "unmute"
    UNRATE = "unrate"


Fields = Mapping[str, Any]  # of a Feedback: what stars, a score or a call to the API sets

FIELDS_SET: dict[Tap, Fields] = {
    Tap.LIKE: {"thumb": 1},
    Tap.UNLIKE: {"thumb": 0},
    Tap.DISLIKE: {"thumb": -1},
    Tap.UNDISLIKE: {"thumb": 0},
    Tap.SEEN: {"seen": True},
    Tap.UNSEEN: {"seen": False},
    Tap.WATCHLIST: {"watchlist": True},
    Tap.UNWATCHLIST: {"watchlist": False},
    Tap.DISMISS: {"dismissed": True},
    Tap.UNDISMISS: {"dismissed": False},
    Tap.MUTE: {"muted": True},
    Tap.UNMUTE: {"muted": False},
    Tap.UNRATE: {"stars": None},
}


@dataclass(frozen=True)
class Feedback:
    thumb: int = 0
    stars: float | None = None
    seen: bool = False
    watchlist: bool = False
    dismissed: bool = False
    muted: bool = False
    story: float | None = None
    action: float | None = None
    direction: float | None = None
    visuals: float | None = None

    @property
    def scores(self) -> dict[str, float | None]:
        return {criterion: getattr(self, criterion) for criterion in CRITERIA}

    @property
    def rated(self) -> bool:
        return self.thumb != 0 or self.stars is not None

    @property
    def is_watched(self) -> bool:
        """`accounts.models.opinions.WATCHED` asks the same of the database."""
        return self.rated or self.seen or any(self.scores.values())

    @property
    def settled(self) -> bool:
        """Whether the film is out of the running for picks."""
        return self.dismissed or self.is_watched

    @property
    def contradictions(self) -> list[str]:
        """The fields that cannot stand together."""
        names = [] if agree(self.thumb, self.stars) else ["thumb", "stars"]
        return [*names, "watchlist", "dismissed"] if self.watchlist and self.dismissed else names

    def after(self, tap: Tap | Fields) -> Self:
        return self.edited(self.fields_set_by(tap))

    def fields_set_by(self, tap: Tap | Fields) -> Fields:
        # A page that is out of date may offer to take back a like that is a dislike by now.
        if (tap, self.thumb) in [(Tap.UNLIKE, -1), (Tap.UNDISLIKE, 1)]:
            return {}
        fields = FIELDS_SET[tap] if isinstance(tap, Tap) else tap
        if Feedback(**fields).is_watched:
            return {"watchlist": False, "dismissed": False, **fields}
        return fields

    def edited(self, fields: Fields) -> Self:
        """Sets those fields, and clears any other that contradicts them."""
        result = replace(self, **fields)
        cleared = {name: getattr(Feedback, name) for name in result.contradictions}
        return replace(self, **{**cleared, **fields}) if cleared else result


def agree(thumb: int, stars: float | None) -> bool:
    """Whether a thumb and stars can stand together, as a like and one star cannot."""
    return not stars or thumb * (stars - NEUTRAL_STARS) >= 0
