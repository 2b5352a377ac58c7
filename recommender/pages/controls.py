"""The words on opinion buttons, and on the notes that confirm a tap."""

from typing import NamedTuple

from accounts.opinions import Change
from accounts.stance import Stance, Tap


class Button(NamedTuple):
    icon: str
    label: str
    pressed: bool
    tap: Tap


class Score(NamedTuple):
    """Stars for one criterion or, with none named, for the film as a whole."""

    stars: float | None
    criterion: str = ""


CONFIRMATIONS = {
    Tap.LIKE: "Liked {}",
    Tap.UNLIKE: "Took back your like of {}",
    Tap.DISLIKE: "Disliked {}",
    Tap.UNDISLIKE: "Took back your dislike of {}",
    Tap.SEEN: "Marked {} as seen",
    Tap.UNSEEN: "Marked {} as not seen",
    Tap.WATCHLIST: "Added {} to your watchlist",
    Tap.UNWATCHLIST: "Took {} off your watchlist",
    Tap.DISMISS: "Dropped {} from your picks",
    Tap.UNDISMISS: "{} may be picked again",
    Tap.MUTE: "{} no longer shapes your picks",
    Tap.UNMUTE: "{} shapes your picks again",
    Tap.UNRATE: "Cleared your stars for {}",
}


def buttons(stance: Stance) -> list[Button]:
    return [
        Button(tap.value, label, pressed, reverse if pressed else tap)
        for label, pressed, tap, reverse in [
            ("Like", stance.thumb > 0, Tap.LIKE, Tap.UNLIKE),
            ("Dislike", stance.thumb < 0, Tap.DISLIKE, Tap.UNDISLIKE),
            ("Seen", stance.seen, Tap.SEEN, Tap.UNSEEN),
            ("Watchlist", stance.watchlist, Tap.WATCHLIST, Tap.UNWATCHLIST),
            ("Not interested", stance.dismissed, Tap.DISMISS, Tap.UNDISMISS),
        ]
    ]


def stamp(stance: Stance) -> str:
    """The word stamped on a film that is out of the running."""
    if stance.dismissed:
        return "Not interested"
    if stance.stars:
        return f"You gave it {stance.stars:g}"
    if stance.thumb:
        return "Liked" if stance.thumb > 0 else "Disliked"
    return "Seen" if stance.seen else ""


def confirmation(tap: Tap | Score, change: Change, title: str) -> str:
    if isinstance(tap, Tap):
        said = CONFIRMATIONS[tap].format(title)
    elif tap.stars is None:
        said = f"Cleared your {tap.criterion} score for {title}"
    else:
        said = f"Gave {title} {tap.stars:g} out of 5" + (tap.criterion and f" for {tap.criterion}")
    left_watchlist = change.before.watchlist and not change.after.watchlist
    if left_watchlist and tap is not Tap.UNWATCHLIST:
        said += " and took it off your watchlist"
    return f"{said}."


def outcome(tap: Tap | Score) -> str:
    """The tap as staff read it in the explanation log."""
    if isinstance(tap, Score):
        return "scored" if tap.criterion else f"{tap.stars:g} stars"
    return f"undo {tap.removeprefix('un')}" if tap.startswith("un") else tap.value
