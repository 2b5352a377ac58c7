"""What a viewer thinks of one film, as a value, and how each tap changes it."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

HALF_STARS = tuple(half / 2 for half in range(1, 11))
LIKED_FROM = 3.5
DISLIKED_UP_TO = 2.5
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
    def settled(self) -> bool:
        """Whether the film is out of the running for picks."""
        return self.rated or self.seen or self.dismissed

    def after(self, tap: Tap) -> "Feedback":
        match tap:
            case Tap.LIKE | Tap.DISLIKE:
                thumb = 1 if tap is Tap.LIKE else -1
                agrees = self.stars is not None and _thumb_for(self.stars) == thumb
                return replace(self._watched(), thumb=thumb, stars=self.stars if agrees else None)
            case Tap.UNLIKE:
                return replace(self, thumb=min(self.thumb, 0))
            case Tap.UNDISLIKE:
                return replace(self, thumb=max(self.thumb, 0))
            case Tap.SEEN:
                return replace(self._watched(), seen=True)
            case Tap.UNSEEN:
                return replace(self, seen=False)
            case Tap.WATCHLIST:
                return replace(self, watchlist=True, dismissed=False)
            case Tap.UNWATCHLIST:
                return replace(self, watchlist=False)
            case Tap.DISMISS:
                return replace(self, dismissed=True, watchlist=False)
            case Tap.UNDISMISS:
                return replace(self, dismissed=False)
            case Tap.MUTE | Tap.UNMUTE:
                return replace(self, muted=tap is Tap.MUTE)
            case Tap.UNRATE:
                return replace(self, stars=None)

    def with_stars(self, stars: float) -> "Feedback":
        """Give stars. A thumb that they contradict goes, because the later word counts."""
        _check(stars)
        thumb = self.thumb if _thumb_for(stars) == self.thumb else 0
        return replace(self._watched(), stars=stars, thumb=thumb)

    def with_score(self, criterion: str, stars: float | None) -> "Feedback":
        """Score one criterion, or clear it. A score is no verdict, but the film was seen."""
        change: dict[str, Any] = {criterion: stars}
        if stars is None:
            return replace(self, **change)
        _check(stars)
        return replace(self._watched(), seen=self.seen or not self.rated, **change)

    def _watched(self) -> "Feedback":
        return replace(self, watchlist=False, dismissed=False)


def _check(stars: float) -> None:
    if stars not in HALF_STARS:
        raise ValueError(f"Stars run from 0.5 to 5 in halves, not {stars}.")


def _thumb_for(stars: float) -> int:
    return (stars >= LIKED_FROM) - (stars <= DISLIKED_UP_TO)
