"""A movie night's picks. They carry no reasons, since a reason would name someone's films."""

from collections.abc import Sequence
from dataclasses import dataclass

from recommender.engine.arrays import Mask
from recommender.engine.data.scale import HIGHEST
from recommender.engine.serving.group import FEWEST_SHARING, Attendee, choose_together
from recommender.models import Seat
from recommender.serving.cards import Card, plain_cards
from recommender.serving.personaliser import Personaliser

PICKS = 13


@dataclass(frozen=True)
class Prediction:
    name: str
    stars: float

    @property
    def length(self) -> int:
        return round(100 * self.stars / HIGHEST)


@dataclass(frozen=True)
class SharedPick:
    card: Card
    fits: list[Prediction]
    note: str


def picks_for(seats: Sequence[Seat], personaliser: Personaliser, within: Mask) -> list[SharedPick]:
    """`personaliser` is that of the person looking, whose own taps the cards show."""
    attendees, names = [], []
    for seat in seats:
        is_own = seat.member == personaliser.member
        theirs = personaliser if is_own else personaliser.for_another(seat.member)
        attendees.append(
            Attendee(theirs.viewer, theirs.recommender, theirs.watchlist, seat.rewatches)
        )
        names.append("You" if is_own else seat.member.username)
        within = within & theirs.allowed
    model, among = personaliser.live.model, personaliser.catalogue.ids[within]
    choices = {each.film_id: each for each in choose_together(model, attendees, PICKS, among)}
    return [
        SharedPick(
            card,
            list(map(Prediction, names, choices[card.id].stars)),
            _note(choices[card.id].watchlists, len(seats)),
        )
        for card in plain_cards(personaliser, choices).values()
    ]


def _note(watchlists: int, people: int) -> str:
    if watchlists < FEWEST_SHARING:
        return ""
    if watchlists < people:
        return f"On {watchlists} watchlists"
    return "On both watchlists" if people == 2 else "On every watchlist"
