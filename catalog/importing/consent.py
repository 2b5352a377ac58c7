"""An import removes nothing, unless an admin has been told the numbers and has agreed."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypedDict

from django.template.defaultfilters import pluralize

if TYPE_CHECKING:
    from catalog.importing.plan import ImportPlan
    from catalog.models import CommunitySet


class Question(TypedDict):
    text: str
    replaces: str
    removable: int


class ConsentNeededError(Exception):
    def __init__(self, question: Question) -> None:
        super().__init__(question["text"])
        self.question = question


@dataclass(frozen=True)
class Consent:
    """It names what the admin was shown, so it does not cover what has arrived since."""

    replaces: str = ""  # the fingerprint of the ratings that may go
    most_removed: int = 0  # of the films that the set does not list
    films_only: bool = False  # the set's own ratings are left out

    def check(self, plan: "ImportPlan", incoming: "CommunitySet") -> None:
        if (old := plan.community) is None:
            return
        loses_ratings = plan.replaces_set and old.rating_count
        ratings_agreed = not loses_ratings or old.fingerprint in (
            incoming.fingerprint,
            self.replaces,
        )
        if ratings_agreed and not (self.most_removed and len(plan.removable()) > self.most_removed):
            return
        text = (
            f"{incoming} has {_count(incoming.rating_count, 'rating')} and "
            f"{_count(incoming.film_count, 'film')}, {len(plan.new):,} of them new here. "
            f"The site keeps one set of ratings, so the {_count(old.rating_count, 'rating')} of "
            f"{old} would be removed, and {_count(plan.left_unrated, 'film')} would be left with "
            "none. Members' opinions are kept."
        )
        raise ConsentNeededError(
            Question(text=text, replaces=old.fingerprint, removable=len(plan.removable()))
        )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"
