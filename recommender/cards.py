"""Turning lists of film ids into cards, in the same few queries however long the lists are."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.contrib.auth.models import AnonymousUser
from django.urls import reverse

from accounts.models import Member
from accounts.opinions import stances_of
from accounts.stance import Stance
from catalog.models import Film
from catalog.shelf import Shelf, current_shelf
from recommender import explanation_log
from recommender.bridge import viewer_of
from recommender.engine.advice import Advice
from recommender.engine.reasons import Pick
from recommender.live import Live, live_model
from recommender.titlecards.drawing import title_card
from recommender.wording import word

CARD_COLUMNS = ("pk", "title", "year", "genres", "rating_mean")


@dataclass(slots=True)
class Card:
    id: int
    title: str
    year: int | None
    genres: list[str]
    rating_mean: float | None
    stance: Stance = field(default_factory=Stance)
    pick: Pick | None = None
    reason: str = ""
    anchor_id: int | None = None

    @property
    def url(self) -> str:
        return reverse("film", args=[self.id])

    @property
    def why_query(self) -> str:
        """Lets "Why this?" repeat the reason of a card in a "Because you liked" row."""
        return f"?like={self.anchor_id}" if self.anchor_id else ""

    @property
    def art(self) -> str:
        return title_card(self.title, self.year, tuple(self.genres))

    @property
    def facts(self) -> str:
        return " · ".join(filter(None, [str(self.year or ""), ", ".join(self.genres[:3])]))

    @property
    def stars(self) -> str:
        """Predicted stars for a pick, otherwise the community's average."""
        stars = self.pick.stars if self.pick else self.rating_mean
        return f"{stars:.1f}" if stars else ""


@dataclass
class Row:
    place: str  # Names the row in the explanation log.
    film_ids: Sequence[int]
    anchor_id: int | None = None
    genre: str = ""
    anchor: Card | None = None
    cards: list[Card] = field(default_factory=list)


class Programme:
    """What one viewer is shown in one request. The model is consulted at most once."""

    def __init__(self, user: Member | AnonymousUser) -> None:
        self.user = user
        self.member = user if isinstance(user, Member) else None

    @cached_property
    def live(self) -> Live:
        return live_model()

    @cached_property
    def shelf(self) -> Shelf:
        """The films that exist now. A model may know others, so lists are drawn among these."""
        return current_shelf()

    @cached_property
    def advice(self) -> Advice:
        return self.live.model.advise(viewer_of(self.user))

    def plain_cards(self, film_ids: Iterable[int]) -> dict[int, Card]:
        """Cards without reasons, by id and in order. Films that no longer exist are left out."""
        ids = list(film_ids)
        columns = Film.objects.filter(pk__in=ids).values_list(*CARD_COLUMNS)
        cards = {values[0]: Card(*values) for values in columns}
        if self.member:
            for film_id, stance in stances_of(self.member, ids).items():
                cards[film_id].stance = stance
        return {film_id: cards[film_id] for film_id in ids if film_id in cards}

    def cards(self, place: str, film_ids: Sequence[int]) -> list[Card]:
        return [card for row in self.fill([Row(place, film_ids)]) for card in row.cards]

    def fill(self, rows: Sequence[Row]) -> list[Row]:
        """Give the rows their cards, explained and logged for a member, and drop the empty."""
        shown = [film_id for row in rows for film_id in row.film_ids]
        cards = self.plain_cards([*shown, *(row.anchor_id for row in rows if row.anchor_id)])
        for row in rows:
            row.cards = [cards[film_id] for film_id in row.film_ids if film_id in cards]
            row.anchor = cards.get(row.anchor_id) if row.anchor_id else None
        if self.member:
            anchors = {card.id: row.anchor.id for row in rows if row.anchor for card in row.cards}
            self._explain({card.id: card for row in rows for card in row.cards}, anchors)
            for row in rows:
                reasons = [(card.pick, card.reason) for card in row.cards if card.pick]
                explanation_log.record(self.member, row.place, self.live.run_id, reasons)
        return [row for row in rows if row.cards]

    def _explain(self, cards: Mapping[int, Card], anchors: Mapping[int, int]) -> None:
        undecided = [card.id for card in cards.values() if not card.stance.settled]
        picks = self.advice.explain(undecided, anchors=anchors) if undecided else []
        cited = {film_id for pick in picks for film_id in pick.reason.film_ids}
        titles = dict(Film.objects.filter(pk__in=cited).values_list("pk", "title"))
        for pick in picks:
            card = cards[pick.film_id]
            card.pick, card.reason = pick, word(pick.reason, titles)
            card.anchor_id = anchors.get(card.id)
