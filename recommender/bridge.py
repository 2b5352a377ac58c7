"""Turns the database into the engine's arrays."""

from collections.abc import Mapping
from datetime import datetime

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.db.models import F, Q

from accounts.guest import Thumb
from accounts.models import Member, Opinion
from catalog.models import Film
from recommender.engine import untrained
from recommender.engine.advice import Advice
from recommender.engine.arrays import Floats
from recommender.engine.dataset import Dataset
from recommender.engine.films import Films
from recommender.engine.history import Viewer
from recommender.engine.model import Model
from recommender.engine.scale import CRITERIA, DISLIKE, LIKE
from recommender.engine.stand_ins import MOST_STAND_INS, SKETCHED
from recommender.epoch import EpochSeconds

TAPS = {Opinion.Thumb.LIKE.value: LIKE, Opinion.Thumb.DISLIKE.value: DISLIKE}
BURST_SECONDS = 20


def viewer_of(member: Member | AnonymousUser) -> Viewer:
    if not isinstance(member, Member):
        return Viewer()
    # Only numbers are read, since Django converts booleans and datetimes one by one.
    watched = ~Q(thumb=Opinion.Thumb.NONE) | Q(stars__isnull=False) | Q(seen=True)
    counted = member.opinions.filter(watched, muted=False).order_by(
        F("rated_at").asc(nulls_first=True), "pk"
    )
    rows = counted.values_list("film_id", "thumb", "stars", EpochSeconds("rated_at"), *CRITERIA)
    table = np.array(list(rows), float).reshape(-1, 4 + len(CRITERIA))
    film_ids, thumbs, stars, times = table.T[:4]
    tapped = np.select([thumbs == thumb for thumb in TAPS], list(TAPS.values()), np.nan)
    hidden = member.opinions.filter(watched & Q(muted=True) | ~watched & Q(dismissed=True))
    return Viewer(
        film_ids=film_ids.astype(np.int64),
        stars=np.where(np.isnan(stars), tapped, stars),
        times=_by_burst(times),
        genres=tuple(member.genres),
        hidden_ids=np.array(list(hidden.values_list("film_id", flat=True)), np.int64),
        criteria=_criteria(table[:, 4:]),
    )


def viewer_of_guest(thumbs: Mapping[int, Thumb]) -> Viewer:
    stars = np.array([TAPS[thumb] for thumb, _ in thumbs.values()])
    times = np.array([seconds for _, seconds in thumbs.values()], float)
    return Viewer(np.array(list(thumbs), np.int64), stars, _by_burst(times))


def advice_for(model: Model, viewer: Viewer) -> Advice:
    """The model's advice, in which films added since it was trained count too."""
    newer = viewer.film_ids[model.facts.rows(viewer.film_ids) < 0][-MOST_STAND_INS:]
    films = Film.objects.filter(pk__in=newer.tolist()).values_list("pk", *SKETCHED)
    return model.advise(viewer, {pk: dict(zip(SKETCHED, own, strict=True)) for pk, *own in films})


def training_data() -> Dataset:
    """The community's ratings and the members' verdicts, under anonymous row numbers."""
    from catalog.community import load_ratings

    community = load_ratings()
    opinions = Opinion.objects.filter(muted=False).exclude(thumb=Opinion.Thumb.NONE, stars=None)
    rows = opinions.values_list("member_id", "film_id", "thumb", "stars", "rated_at", *CRITERIA)
    members = np.array(
        [
            (-member, film, _stars(thumb, stars), _seconds(at), *scores)
            for member, film, thumb, stars, at, *scores in rows
        ],
        float,
    ).reshape(-1, 4 + len(CRITERIA))
    viewers, film_ids, stars, times = (
        np.concatenate([community[name].to_numpy(), own.astype(community[name].dtype)])
        for name, own in zip(("rater", "film_id", "stars", "time"), members.T[:4], strict=True)
    )
    # Read last, so that it holds every film that the ratings mention.
    films = _films()
    return Dataset.of(
        films,
        viewers=viewers,
        film_ids=film_ids,
        stars=stars,
        times=times,
        private=viewers < 0,
        criteria=_criteria(members[:, 4:], unscored_before=len(community)),
    )


def untrained_model() -> Model:
    films = _films()
    totals = {
        row[0]: row[1:] for row in Film.objects.values_list("pk", "rating_count", "rating_mean")
    }
    own = [totals.get(pk, (0, None)) for pk in films.ids.tolist()]
    counts, means = np.array(own, np.float32).reshape(-1, 2).T
    return untrained.untrained_model(films, counts, means)


def _films() -> Films:
    fields = ("pk", "title", "year", "genres", "overview", "directors", "cast", "tags")
    rows = Film.objects.order_by("pk").values_list(*fields)
    ids, titles, years, *rest = list(zip(*rows, strict=True)) or [()] * len(fields)
    return Films(np.array(ids, np.int64), titles, np.array(years, np.float32), *rest)


def _criteria(scores: Floats, unscored_before: int = 0) -> Floats | None:
    if np.isnan(scores).all():
        return None
    return np.pad(scores.astype(np.float16), [(unscored_before, 0), (0, 0)], constant_values=np.nan)


def _by_burst(times: Floats) -> Floats:
    """Taps in quick succession get one time, since their order is only that of the page."""
    firsts = ~(np.diff(times, prepend=np.nan) < BURST_SECONDS)
    return times[firsts][np.cumsum(firsts) - 1]


def _stars(thumb: int, stars: float | None) -> float:
    return stars or TAPS.get(thumb, np.nan)


def _seconds(moment: datetime | None) -> float:
    return moment.timestamp() if moment else np.nan
