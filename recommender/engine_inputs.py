"""Turns the database into the engine's arrays."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.db.models import FloatField, Func, Q, QuerySet

from accounts.feedback import CRITERIA
from accounts.guest import Thumb
from accounts.models import Member, Opinion
from accounts.models.opinions import WATCHED
from catalog.models import Film
from recommender.engine.arrays import Floats, Ints
from recommender.engine.data.films import Films
from recommender.engine.data.scale import DISLIKE, DUD, LIKE, LIKED
from recommender.engine.dataset import Dataset
from recommender.engine.history import Viewer
from recommender.engine.serving import untrained
from recommender.engine.serving.cold_start import ATTRIBUTES, MOST_PROXIES, Attributes
from recommender.engine.serving.model import Model
from recommender.engine.serving.recommender import Recommender

BURST_SECONDS = 20
MOST_DESCRIBED = 200  # films newer than the model, in one request
UNIX_EPOCH = 210_866_760_000_000  # in milliseconds since the Julian period began
HIDDEN = Q(dismissed=True) | WATCHED & Q(muted=True)
MARKED_OR_SCORED = Q(muted=True) | Q(dismissed=True) | ~Q(**dict.fromkeys(CRITERIA))


def viewer_of(member: Member | AnonymousUser) -> Viewer:
    if not isinstance(member, Member):
        return Viewer()
    counted = member.opinions.filter(WATCHED, muted=False).order_by("pk")
    table = _float_table(counted, "film_id", "thumb", "stars", EpochSeconds("rated_at"))
    # Oldest first, after the undated. The database would take longer to sort them.
    film_ids, thumbs, stars, times = table[np.argsort(np.fmax(table[:, 3], -np.inf), stable=True)].T
    # Few opinions are hidden or score the criteria, so those columns are read for them alone.
    marked = _float_table(member.opinions.filter(MARKED_OR_SCORED), "film_id", HIDDEN, *CRITERIA)
    criteria = np.full((len(film_ids), len(CRITERIA)), np.nan)
    _, places, found = np.intersect1d(
        film_ids, marked[:, 0], assume_unique=True, return_indices=True
    )
    criteria[places] = marked[found, 2:]
    return Viewer(
        film_ids=film_ids.astype(np.int64),
        stars=as_stars(thumbs, stars),
        times=_merge_bursts(times),
        genres=tuple(member.genres),
        hidden_ids=marked[marked[:, 1] == 1, 0].astype(np.int64),
        criteria=_criteria_or_none(criteria),
    )


def viewer_of_guest(thumbs: Mapping[int, Thumb]) -> Viewer:
    stars = np.array([LIKE if thumb > 0 else DISLIKE for thumb, _ in thumbs.values()])
    times = np.array([seconds for _, seconds in thumbs.values()], float)
    return Viewer(np.array(list(thumbs), np.int64), stars, _merge_bursts(times))


def recommender_for(model: Model, viewer: Viewer) -> Recommender:
    """A recommender for which films added since it was trained count too."""
    newer = viewer.film_ids[model.metadata.rows(viewer.film_ids) < 0][-MOST_PROXIES:]
    return model.recommender_for(viewer, attributes_of(newer) if len(newer) else {})


def attributes_of(film_ids: Ints) -> dict[int, Attributes]:
    """Of the last few hundred at most, the latest to be added first."""
    films = Film.objects.filter(pk__in=film_ids[-MOST_DESCRIBED:].tolist()).order_by("-pk")
    rows = films.values_list("pk", *ATTRIBUTES)
    return {pk: dict(zip(ATTRIBUTES, own, strict=True)) for pk, *own in rows}


def training_opinions() -> QuerySet[Opinion]:
    return Opinion.objects.filter(muted=False).exclude(thumb=Opinion.Thumb.NONE, stars=None)


def training_data() -> Dataset:
    """The community's ratings and the members' ratings, under anonymous row numbers."""
    from catalog.community import load_ratings

    community = load_ratings()
    columns = "member_id", "film_id", "thumb", "stars", EpochSeconds("rated_at"), *CRITERIA
    table = _float_table(training_opinions(), *columns)
    member_ids, rated, thumbs, given, dates = table.T[:5]
    members = {
        "rater": -member_ids,
        "film_id": rated,
        "stars": as_stars(thumbs, given),
        "time": dates,
    }
    theirs = {name: community[name].to_numpy() for name in members}
    viewers, film_ids, stars, times = (
        np.concatenate([theirs[name], own.astype(theirs[name].dtype)])
        for name, own in members.items()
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
        criteria=_criteria_or_none(table[:, 5:], unscored_before=len(community)),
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


def _criteria_or_none(scores: Floats, unscored_before: int = 0) -> Floats | None:
    if np.isnan(scores).all():
        return None
    return np.pad(scores.astype(np.float16), [(unscored_before, 0), (0, 0)], constant_values=np.nan)


def _merge_bursts(times: Floats) -> Floats:
    """Taps in quick succession get one time, since their order is only that of the page."""
    firsts = ~(np.diff(times, prepend=np.nan) < BURST_SECONDS)
    return times[firsts][np.cumsum(firsts) - 1]


def as_stars(thumbs: Floats, stars: Floats) -> Floats:
    """The stars, or else what the thumb stands for. Beside any stars, a like counts as liked."""
    liked = np.where(np.isnan(stars), LIKE, np.maximum(stars, LIKED))
    disliked = np.where(np.isnan(stars), DISLIKE, np.minimum(stars, DUD))
    return np.select([thumbs > 0, thumbs < 0], [liked, disliked], stars)


def _float_table(rows: QuerySet[Any], *columns: Any) -> Floats:
    """Rows × columns, with NaN for null."""
    cells = chain.from_iterable(rows.values_list(*columns))
    return np.fromiter(cells, float).reshape(-1, len(columns))


class EpochSeconds(Func):
    """A time in Unix seconds, to the millisecond at least. Far cheaper to read than a datetime."""

    template = "EXTRACT(EPOCH FROM %(expressions)s)::double precision"
    output_field = FloatField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        # SQLite's ROUND goes by way of text, which would double the cost.
        milliseconds = "CAST(JULIANDAY(%(expressions)s) * 86400000 + 0.5 AS INTEGER)"
        template = f"({milliseconds} - {UNIX_EPOCH}) / 1000.0"
        return self.as_sql(compiler, connection, template=template, **context)

    def get_db_converters(self, connection: Any) -> list[Any]:
        """Both databases already answer with a float."""
        return []
