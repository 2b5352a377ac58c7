"""The words on opinion buttons, and on the notes that confirm a tap."""

from typing import NamedTuple

from accounts.feedback import Feedback, Fields, Tap
from accounts.opinions import Change


class Button(NamedTuple):
    icon: str
    label: str
    pressed: bool
    tap: Tap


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


def buttons(feedback: Feedback) -> list[Button]:
    return [
        Button(tap.value, label, pressed, reverse if pressed else tap)
        for label, pressed, tap, reverse in [
            ("Like", feedback.thumb > 0, Tap.LIKE, Tap.UNLIKE),
            ("Dislike", feedback.thumb < 0, Tap.DISLIKE, Tap.UNDISLIKE),
            ("Seen", feedback.seen, Tap.SEEN, Tap.UNSEEN),
            ("Watchlist", feedback.watchlist, Tap.WATCHLIST, Tap.UNWATCHLIST),
            ("Not interested", feedback.dismissed, Tap.DISMISS, Tap.UNDISMISS),
        ]
    ]


def stamp(feedback: Feedback) -> str:
    """The word stamped on a film that is out of the running."""
    if feedback.dismissed:
        return "Not interested"
    if feedback.stars:
        return f"You gave it {feedback.stars:g}"
    if feedback.thumb:
        return "Liked" if feedback.thumb > 0 else "Disliked"
    if feedback.seen:
        return "Seen"
    return "Scored" if feedback.is_watched else ""


def confirmation(tap: Tap | Fields, change: Change, title: str) -> str:
    if isinstance(tap, Tap):
        note = CONFIRMATIONS[tap].format(title)
    else:
        [(name, stars)] = tap.items()
        if stars is None:
            note = f"Cleared your {name} score for {title}"
        else:
            note = f"Gave {title} {stars:g} out of 5" + ("" if name == "stars" else f" for {name}")
    left_watchlist = change.before.watchlist and not change.after.watchlist
    if left_watchlist and tap is not Tap.UNWATCHLIST:
        note += " and took it off your watchlist"
    return f"{note}."
