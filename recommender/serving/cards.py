"""Turning lists of film ids into cards, in the same few queries however long the lists are."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.urls import reverse

from accounts.feedback import Feedback
from accounts.guest import Thumb, thumbs_of
from accounts.models import Member
from accounts.opinions import feedback_of, watchlist_of
from catalog.models import Film
from catalog.posters.showing import poster_image
from catalog.snapshot import CatalogueSnapshot, catalogue_snapshot
from recommender.engine.arrays import Ints, Mask
from recommender.engine.history import Viewer
from recommender.engine.lazy import lazy
from recommender.engine.serving.reasons import Pick
from recommender.engine.serving.recommender import Recommender
from recommender.serving import explanation_log
from recommender.serving.bridge import recommender_for, viewer_of, viewer_of_guest
from recommender.serving.live import Live, live_model
from recommender.serving.wording import word
from recommender.web.titlecards.drawing import title_card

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
    anchor_id: int | None = None

    @property
    def url(self) -> str:
        return film_url(self.id)

    @property
    def why_query(self) -> str:
        """Lets "Why this?" repeat the reason of a card in a "Because you liked" row."""
        return f"?like={self.anchor_id}" if self.anchor_id else ""

    @property
    def art(self) -> str:
        return poster_image(self.poster) or title_card(self.title, self.year, tuple(self.genres))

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
    """What one viewer is shown in one request. The model is consulted at most once.

    Banned genres are enforced here: every list is drawn from the films that are `allowed`.
    """

    def __init__(
        self,
        user: Member | AnonymousUser,
        thumbs: Mapping[int, Thumb] | None = None,
        *,
        logged: bool = True,
    ) -> None:
        self.logged = logged  # Staff's previews are not showings.
        self.member = user if isinstance(user, Member) else None
        self.thumbs = thumbs or {}  # a guest's

    @classmethod
    def of(cls, request: HttpRequest) -> "Programme":
        is_guest = not request.user.is_authenticated
        return cls(request.user, thumbs_of(request) if is_guest else None)

    def for_another(self, member: Member) -> "Programme":
        """On the same model and shelf, which could otherwise change between two people."""
        other = Programme(member)
        other.live, other.catalogue = self.live, self.catalogue
        return other

    @property
    def is_personal(self) -> bool:
        return bool(self.member or self.thumbs)

    @lazy
    def live(self) -> Live:
        return live_model()

    @lazy
    def catalogue(self) -> CatalogueSnapshot:
        """The films that exist now. A model may know others, so lists are drawn among these."""
        return catalogue_snapshot()

    @lazy
    def recommender(self) -> Recommender:
        return recommender_for(self.live.model, self.viewer)

    @lazy
    def viewer(self) -> Viewer:
        return viewer_of(self.member) if self.member else viewer_of_guest(self.thumbs)

    @property
    def banned_genres(self) -> list[str]:
        return self.member.banned_genres if self.member else []

    @lazy
    def allowed(self) -> Mask:
        """For each film on the shelf, whether it may be put before this viewer."""
        return ~self.catalogue.in_genres(self.banned_genres)

    @lazy
    def watchlist(self) -> list[int]:
        """The allowed films on it, the latest first."""
        saved = np.array(watchlist_of(self.member) if self.member else [], np.int64)
        return saved[self.allowed[self.catalogue.rows(saved)]].tolist()

    def top(
        self,
        count: int,
        *,
        within: Mask | None = None,
        exclude: Collection[int] = (),
        **steering: float,
    ) -> list[int]:
        """`within` marks films on the shelf; `steering` is as for `Recommender.top`."""
        return self.recommender.top(count, among=self._among(within), exclude=exclude, **steering)

    def similar(
        self,
        film_ids: Sequence[int],
        count: int,
        *,
        within: Mask | None = None,
        exclude: Collection[int] = (),
        **steering: float,
    ) -> list[int]:
        """Takes what `top` does."""
        among = self._among(within)
        return self.recommender.similar(film_ids, count, among=among, exclude=exclude, **steering)

    def plain_cards(self, film_ids: Iterable[int]) -> dict[int, Card]:
        """Cards without reasons, by id and in order. Films that no longer exist are left out."""
        ids = list(film_ids)
        columns = Film.objects.filter(pk__in=ids).values_list(*CARD_COLUMNS)
        cards = {values[0]: Card(*values) for values in columns}
        for film_id, feedback in self._feedback(list(cards)).items():
            cards[film_id].feedback = feedback
        return {film_id: cards[film_id] for film_id in ids if film_id in cards}

    def cards(self, place: str, film_ids: Sequence[int]) -> list[Card]:
        return [card for row in self.fill([Row(place, film_ids)]) for card in row.cards]

    def fill(self, rows: Sequence[Row]) -> list[Row]:
        """Give the rows their cards, with reasons that are logged, and drop the empty."""
        shown = [film_id for row in rows for film_id in row.film_ids]
        cards = self.plain_cards([*shown, *(row.anchor_id for row in rows if row.anchor_id)])
        for row in rows:
            row.cards = [cards[film_id] for film_id in row.film_ids if film_id in cards]
            row.anchor = cards.get(row.anchor_id) if row.anchor_id else None
        if self.is_personal:
            anchors = {card.id: row.anchor.id for row in rows if row.anchor for card in row.cards}
            self._explain({card.id: card for row in rows for card in row.cards}, anchors)
        if self.member and self.logged:
            for row in rows:
                reasons = [(card.pick, card.reason) for card in row.cards if card.pick]
                explanation_log.record(self.member, row.place, self.live.run_id, reasons)
        return [row for row in rows if row.cards]

    def _among(self, within: Mask | None) -> Ints:
        return self._allowed_ids if within is None else self.catalogue.ids[self.allowed & within]

    @lazy
    def _allowed_ids(self) -> Ints:
        return self.catalogue.ids[self.allowed]

    def _feedback(self, ids: list[int]) -> dict[int, Feedback]:
        if self.member:
            return feedback_of(self.member, ids)
        return {
            each: Feedback(thumb=self.thumbs[each].thumb) for each in ids if each in self.thumbs
        }

    def _explain(self, cards: Mapping[int, Card], anchors: Mapping[int, int]) -> None:
        undecided = [card.id for card in cards.values() if not card.feedback.settled]
        picks = self.recommender.explain(undecided, anchors=anchors) if undecided else []
        cited = {film_id for pick in picks for film_id in pick.reason.film_ids}
        titles = self._titles(cited)
        for pick in picks:
            card = cards[pick.film_id]
            card.pick, card.reason = pick, word(pick.reason, titles)
            card.anchor_id = anchors.get(card.id)

    def _titles(self, film_ids: Collection[int]) -> dict[int, str]:
        """With the year, where the viewer has watched another film of that title."""
        films = Film.objects.filter(pk__in=film_ids).values_list("pk", "title", "year")
        twins = self.catalogue.namesakes(self.viewer.film_ids) if film_ids else set()
        return {
            pk: f"{title} ({year})" if year and pk in twins else title for pk, title, year in films
        }
