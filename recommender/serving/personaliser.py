"""Who is asking, what they may be shown, and which of those films the model picks."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest

from accounts.feedback import Feedback
from accounts.guest import Thumb, thumbs_of
from accounts.models import Member
from accounts.opinions import feedback_of, watchlist_of
from catalog.snapshot import CatalogueSnapshot, catalogue_snapshot, keep_latest
from recommender.engine.arrays import Ints, Mask
from recommender.engine.history import Viewer
from recommender.engine.lazy import lazy
from recommender.engine.serving.recommender import Recommender
from recommender.engine_inputs import attributes_of, recommender_for, viewer_of, viewer_of_guest
from recommender.serving.live import Live, live_model

NEWEST_SHARE = 0.01  # of the rated films, whose years are those in which the community set ends


class Personaliser:
    """Chooses films for one viewer, for the length of one request.

    `allowed` is the one place that decides what they may be shown. Every list is drawn from it.
    """

    def __init__(
        self, user: Member | AnonymousUser, thumbs: Mapping[int, Thumb] | None = None
    ) -> None:
        self.member = user if isinstance(user, Member) else None
        self.thumbs = thumbs or {}  # a guest's

    @classmethod
    def of(cls, request: HttpRequest) -> "Personaliser":
        is_guest = not request.user.is_authenticated
        return cls(request.user, thumbs_of(request) if is_guest else None)

    def for_another(self, member: Member) -> "Personaliser":
        """On the same model and catalogue, which could otherwise change between two people."""
        other = Personaliser(member)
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
        """For each film in the catalogue, whether it may be put before this viewer."""
        return ~self.catalogue.in_genres(self.banned_genres)

    def allows(self, film_ids: Ints) -> Mask:
        """`allowed`, by id. False for a film that is not in the catalogue, whose row is -1."""
        return np.append(self.allowed, False)[self.catalogue.rows(film_ids)]

    @lazy
    def watchlist(self) -> list[int]:
        """The allowed films on it, the latest first."""
        saved = np.array(watchlist_of(self.member) if self.member else [], np.int64)
        return saved[self.allows(saved)].tolist()

    def feedback_on(self, film_ids: list[int]) -> dict[int, Feedback]:
        if self.member:
            return feedback_of(self.member, film_ids)
        return {
            each: Feedback(thumb=self.thumbs[each].thumb)
            for each in film_ids
            if each in self.thumbs
        }

    def top(
        self,
        count: int,
        *,
        within: Mask | None = None,
        exclude: Collection[int] = (),
        **steering: float,
    ) -> list[int]:
        """`within` marks films in the catalogue; `steering` is as for `Recommender.top`."""
        return self.recommender.top(count, among=self._among(within), exclude=exclude, **steering)

    def arrivals(self, count: int, exclude: Collection[int]) -> list[int]:
        """The best of the films that are newer than the community's ratings, or than the model."""
        new = _newer_than_community(self.catalogue) | (
            self.live.model.metadata.rows(self.catalogue.ids) < 0
        )
        return self.recommender.arrivals(count, self._among(new), attributes_of, exclude)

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
        return self.recommender.similar(
            film_ids, count, among=among, exclude=exclude, only_alike=False, **steering
        )

    def in_the_vein_of(self, anchor_id: int, count: int, exclude: Collection[int]) -> list[int]:
        """Only films that are really like it. `similar` goes on to any film at all."""
        among = self._allowed_ids
        return self.recommender.similar(
            [anchor_id], count, among=among, exclude=exclude, only_alike=True
        )

    def _among(self, within: Mask | None) -> Ints:
        return self._allowed_ids if within is None else self.catalogue.ids[self.allowed & within]

    @lazy
    def _allowed_ids(self) -> Ints:
        return self.catalogue.ids[self.allowed]


@keep_latest
def _newer_than_community(catalogue: CatalogueSnapshot) -> Mask:
    rated = catalogue.rating_counts > 0
    years = catalogue.years[rated & ~np.isnan(catalogue.years)]
    newest = np.quantile(years, 1 - NEWEST_SHARE, method="lower") if len(years) else np.inf
    return ~rated & (catalogue.years >= newest)
