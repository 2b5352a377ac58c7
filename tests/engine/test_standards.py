"""What a pick must have, whatever its score."""

from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.data.scale import YEAR
from recommender.engine.history import Viewer
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.standards import Releases, least_stars
from tests.engine.planted import ids_of, viewer
from tests.engine.stored import saved_and_loaded

HORROR, COMEDY = map(ids_of, ("Horror", "Comedy"))
FAN = viewer(HORROR[:4])


def rater(*stars):
    return Viewer(np.arange(len(stars)), np.array(stars, float), np.full(len(stars), np.nan))


def barely_rated(model, ids):
    """As if in a set of 100,000 ratings, of which these films have three each."""
    counts = np.where(model.metadata.mask(ids), 3, 420.0)
    return replace(model, metadata=FilmMetadata({**model.metadata.arrays, "counts": counts}))


@pytest.mark.parametrize(
    ("who", "typical", "least"),
    [
        (rater(*[3, 4] * 4, np.nan), 3.9, 3.25),
        (rater(*[2, 3] * 4), 3.9, 2.25),
        (rater(*[5] * 8), 4.8, 4.0),
        (rater(*[4.5] * 30), 4.2, 3.25),
        (rater(*[4.5] * 30, 5), 4.2, 3.25),
        (rater(*[1.5] * 30), 3.0, 2.75),
        (rater(), 3.9, 3.25),
    ],
    ids=["rater", "hard marker", "generous", "likes", "and one rating", "dislikes", "no one"],
)
def test_the_least_stars_follow_the_viewers_mean_unless_it_is_of_taps(who, typical, least):
    assert least_stars(who, lambda: np.array([typical])) == least


def test_films_with_few_ratings_wait_for_those_with_enough(model):
    best = model.recommender_for(FAN).top(5)
    recommender = barely_rated(model, best).recommender_for(FAN)
    assert not set(best) & set(recommender.top(10))
    assert set(recommender.top(100, among=HORROR)[-5:]) == set(best)


@pytest.mark.parametrize(("years_later", "is_picked"), [(0.1, True), (3, False)])
def test_a_new_release_needs_no_ratings_while_it_is_new(model, years_later, is_picked, tmp_path):
    best = model.recommender_for(FAN).top(1)
    releases = Releases(model.metadata.rows(best), FAN.times[-1] - years_later * YEAR)
    model = saved_and_loaded(replace(barely_rated(model, best), releases=releases), tmp_path / "m")
    assert (best[0] in model.recommender_for(FAN).top(10)) == is_picked


def test_every_film_is_reached_and_those_below_the_viewers_usual_come_last(model):
    seen = [*HORROR[:25], *COMEDY[:3]]
    heavy = replace(viewer(seen), stars=np.array([4, 5, 4, 4, 3.5] * 5 + [2.0] * 3))
    recommender = model.recommender_for(heavy)
    picks = recommender.top(240)
    assert sorted([*picks, *seen]) == list(range(1, 241))
    weak = (recommender.stars(picks).round(1) < heavy.stars.mean() - 0.25).tolist()
    assert weak == sorted(weak)
    assert 0 < sum(weak) < len(weak)


def test_stars_are_predicted_once_and_only_as_far_down_as_is_needed(model, monkeypatch):
    asked, features = [], Ensemble.features

    def noting(ensemble, history, films, when=None):
        asked.extend(films.tolist() if ensemble is model.stars else [])
        return features(ensemble, history, films, when)

    monkeypatch.setattr(Ensemble, "features", noting)
    recommender = model.recommender_for(FAN)
    recommender.explain(recommender.worth_offering(recommender.top(10), 10))
    assert 10 <= len(asked) == len(set(asked)) <= 60


def test_someone_who_has_only_disliked_is_not_expected_to_hate_everything(model):
    recommender = model.recommender_for(viewer(disliked=HORROR[:8]))
    picks = recommender.worth_offering(recommender.top(10), 10)
    assert len(picks) == 10
    assert not set(picks) & set(HORROR)
    assert recommender.stars(picks).mean() > 2.75


def test_unrated_films_are_ordered_by_their_genres_and_makers(model):
    described = {
        901: {"genres": ["Comedy"], "directors": [], "cast": []},
        902: {"genres": ["Drama"], "directors": ["Unheard Of"], "cast": []},
        903: {"genres": ["Horror"], "directors": [], "cast": []},
        904: {"genres": ["Horror"], "directors": ["Horror Director 0"], "cast": []},
    }
    recommender = model.recommender_for(viewer(HORROR[:4], COMEDY[:2]))

    def arrivals(among, **more):
        return recommender.arrivals(9, among, lambda ids: {n: described[n] for n in ids}, **more)

    assert arrivals([*described]) == [904, 903, 902, 901]
    mixed = [903, 904, HORROR[0], HORROR[-1], COMEDY[-1]]
    assert arrivals(mixed, exclude=[903]) == [904, HORROR[-1], COMEDY[-1]]
