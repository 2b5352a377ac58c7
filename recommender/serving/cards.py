"""From film ids to cards with reasons, in the same few queries however many films there are."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from django.urls import reverse

from accounts.feedback import Feedback
from catalog.models import Film
from recommender.engine.serving.reasons import Kind, Pick, Reason
from recommender.serving import explanation_log
from recommender.serving.personaliser import Personaliser
from recommender.serving.wording import word

CARD_COLUMNS = ("pk", "title", "year", "genres", "rating_mean", "poster")


@lru_cache(maxsize=4096)
def film_url(film_id: int) -> str:
    return reverse("film", args=[film_id])


@dataclass(slots=True)
class Card:
    id: int
    title: str
    year: int | None
    genres: list[str]
    rating_mean: float | None
    poster: str
    feedback: Feedback = field(default_factory=Feedback)
    pick: Pick | None = None
    reason: str = ""
    run_id: int = 0  # of the model that made the pick; 0 for the untrained one
    anchor_id: int | None = None

    @property
    def url(self) -> str:
        return film_url(self.id)

    @property
    def why_url(self) -> str:
        """The anchor lets "Why this?" repeat the reason of a card in a "Because you liked" row."""
        return f"{self.url}why/?like={self.anchor_id}" if self.anchor_id else f"{self.url}why/"

    @property
    def facts(self) -> str:
        return " · ".join(filter(None, [str(self.year or ""), ", ".join(self.genres[:3])]))

    @property
    def stars(self) -> str:
        """Predicted stars for a pick, otherwise the community's average."""
        stars = self.pick.stars if self.pick else self.rating_mean
        return f"{stars:.1f}" if stars else ""


@dataclass
class CardList:
    """The films in one place on a page, such as a row of the home page."""

    place: str  # as the explanation log names it
    film_ids: Sequence[int]
    anchor_id: int | None = None  # the liked film that these are like
    genre: str = ""
    anchor: Card | None = None
    cards: list[Card] = field(default_factory=list)


def explained_cards(personaliser: Personaliser, place: str, film_ids: Sequence[int]) -> list[Card]:
    """For a page with one list."""
    lists = fill_lists(personaliser, [CardList(place, film_ids)])
    return [card for each in lists for card in each.cards]


def fill_lists(
    personaliser: Personaliser, lists: Sequence[CardList], *, logged: bool = True
) -> list[CardList]:
    """Gives the lists their cards and reasons, and logs those.

    Any film may have gone since it was picked. A list is dropped if it is empty, or has lost the
    film that heads it.
    """
    shown = [film_id for each in lists for film_id in each.film_ids]
    anchor_ids = [each.anchor_id for each in lists if each.anchor_id]
    cards = plain_cards(personaliser, shown + anchor_ids)
    for each in lists:
        each.cards = [cards[film_id] for film_id in each.film_ids if film_id in cards]
        each.anchor = cards.get(each.anchor_id) if each.anchor_id else None
    lists = [each for each in lists if each.cards and (each.anchor or not each.anchor_id)]
    if personaliser.is_personal:
        _explain(personaliser, lists)
    if personaliser.member and logged:
        reasons = [
            (each.place, card.pick, card.reason)
            for each in lists
            for card in each.cards
            if card.pick
        ]
        explanation_log.record(personaliser.member, personaliser.live.run_id, reasons)
    return lists


def plain_cards(personaliser: Personaliser, film_ids: Iterable[int]) -> dict[int, Card]:
    """Cards without reasons, by id and in order. Films that no longer exist are left out."""
    ids = list(film_ids)
    columns = Film.objects.filter(pk__in=ids).values_list(*CARD_COLUMNS)
    cards = {values[0]: Card(*values) for values in columns}
    for film_id, feedback in personaliser.feedback_on(list(cards)).items():
        cards[film_id].feedback = feedback
    return {film_id: cards[film_id] for film_id in ids if film_id in cards}


def _explain(personaliser: Personaliser, lists: Sequence[CardList]) -> None:
    cards = {card.id: card for each in lists for card in each.cards if not card.feedback.settled}
    anchors = {card.id: each.anchor.id for each in lists if each.anchor for card in each.cards}
    picks = personaliser.recommender.explain(list(cards), anchors=anchors) if cards else []
    cited = Film.objects.filter(pk__in={each for pick in picks for each in pick.reason.film_ids})
    names = {pk: (title, year) for pk, title, year in cited.values_list("pk", "title", "year")}
    twins = personaliser.catalogue.namesakes(personaliser.viewer.film_ids) if names else set()
    for pick in picks:
        card = cards[pick.film_id]
        card.pick, card.anchor_id = _citing_only(names, pick), anchors.get(card.id)
        titles = {
            pk: _title(*names[pk], pk in twins or names[pk][0] == card.title)
            for pk in card.pick.reason.film_ids
        }
        card.reason, card.run_id = word(card.pick.reason, titles), personaliser.live.run_id or 0


def _citing_only(existing: Collection[int], pick: Pick) -> Pick:
    """A film that has just gone did shape the pick, but can no longer be named."""
    cited = tuple(film_id for film_id in pick.reason.film_ids if film_id in existing)
    if cited == pick.reason.film_ids:
        return pick
    unnamed = Reason(Kind.HISTORY, signal=pick.reason.signal)
    return replace(pick, reason=replace(pick.reason, film_ids=cited) if cited else unnamed)


def _title(title: str, year: int | None, has_namesake: bool) -> str:
    """With the year, where the pick or another film that the viewer watched has that title."""
    return f"{title} ({year})" if year and has_namesake else title
