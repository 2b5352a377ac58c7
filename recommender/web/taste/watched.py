"""The films that a member has watched, as columns."""

import json
from dataclasses import dataclass

import numpy as np
from django.db.models import TextField
from django.db.models.functions import Cast

from accounts.feedback import CRITERIA
from accounts.models import Member
from accounts.models.opinions import WATCHED
from catalog.snapshot import CatalogueSnapshot
from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.data.scale import LIKED

FEWEST_RATERS = 5  # for a film's average to stand for the crowd


@dataclass(frozen=True)
class WatchedFilms:
    """One row for each film. A number that is not known is NaN."""

    film_ids: Ints
    liked: Mask
    stars: Floats
    scores: dict[str, Floats]  # by criterion
    crowd: Floats  # the community's mean stars
    years: Floats
    genres: dict[str, Mask]
    directors: list[list[str]]

    def __len__(self) -> int:
        return len(self.film_ids)


def watched_films(member: Member, catalogue: CatalogueSnapshot) -> WatchedFilms:
    # Directors are fetched as text and parsed together, which is far quicker than film by film.
    opinions = member.opinions.filter(WATCHED).values_list(
        "film_id", "thumb", "stars", *CRITERIA, Cast("film__directors", TextField())
    )
    table = np.array(list(opinions), object).reshape(-1, 4 + len(CRITERIA))
    rows = catalogue.rows(table[:, 0])
    table, rows = table[rows >= 0], rows[rows >= 0]
    thumbs, stars, *scores = table[:, 1:-1].astype(float).T
    has_crowd = catalogue.rating_counts[rows] >= FEWEST_RATERS
    return WatchedFilms(
        film_ids=catalogue.ids[rows],
        liked=(thumbs > 0) | (stars >= LIKED),
        stars=stars,
        scores=dict(zip(CRITERIA, scores, strict=True)),
        crowd=np.where(has_crowd, catalogue.rating_means[rows], np.nan),
        years=catalogue.years[rows],
        genres=dict(zip(catalogue.genres, catalogue.has_genre[rows].T, strict=True)),
        directors=json.loads(f"[{','.join(table[:, -1])}]"),
    )


def mean_of_known(values: Floats) -> float | None:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else None
