from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.engine.history import Viewer
from recommender.engine.serving.reasons import Kind
from recommender.engine.serving.untrained import untrained_model
from tests.engine import planted
from tests.engine.planted import ids_of, viewer

HORROR, COMEDY, DRAMA = map(ids_of, ("Horror", "Comedy", "Drama"))
film_sets = st.lists(st.integers(1, 250), unique=True, max_size=30)


def share(ids, genre):
    return np.isin(ids, genre).mean()


@pytest.fixture(scope="module", params=["trained", "untrained"])
def either(request, model):
    data = planted.dataset()
    first = untrained_model(data.catalogue, data.counts, data.damped_means)
    return model if request.param == "trained" else first


def test_likes_decide_the_picks(either):
    assert share(either.recommender_for(viewer(HORROR[:4], COMEDY[:2])).top(10), HORROR) >= 0.8


def test_choosing_only_horror_gives_mostly_horror(either):
    recommender = either.recommender_for(viewer(genres=("Horror",)))
    picks = recommender.explain(recommender.top(10))
    assert sum(pick.reason.genre == "Horror" for pick in picks) >= 8


def test_a_chosen_genre_still_counts_after_five_likes(model):
    plain, keen = (
        model.recommender_for(viewer(COMEDY[:5], genres=own)) for own in ((), ("Horror",))
    )
    assert share(keen.top(50), HORROR) > share(plain.top(50), HORROR)
    assert keen.explain([HORROR[0]])[0].reason.genre == "Horror"


def test_a_dislike_lowers_films_like_it(model):
    recommender = model.recommender_for(viewer(disliked=HORROR[:4]))
    assert recommender.stars(HORROR[4:]).mean() < recommender.stars(DRAMA[4:]).mean()
    assert share(recommender.top(10), HORROR) <= 0.1


@settings(max_examples=25)
@given(liked=film_sets, hidden=film_sets, among=st.none() | film_sets, excluded=film_sets)
def test_picks_are_distinct_allowed_and_as_many_as_can_be(model, liked, hidden, among, excluded):
    recommender = model.recommender_for(viewer(liked, hidden_ids=np.array(hidden, int)))
    allowed = set(range(1, 241) if among is None else among) - {*liked, *hidden, *excluded}
    picks = recommender.top(12, among=among, exclude=excluded)
    assert set(picks) <= allowed
    assert len(set(picks)) == len(picks) == min(12, len(allowed))


def test_one_last_tap_does_not_wipe_out_a_long_history(model):
    assert share(model.recommender_for(viewer([*HORROR[:20], COMEDY[0]])).top(10), HORROR) >= 0.7


@pytest.mark.parametrize("time", [np.nan, 1.9e9], ids=["no dates", "all on one day"])
def test_an_import_counts_as_a_whole_and_not_as_its_last_rows(model, time):
    imported = viewer([*HORROR[:20], *COMEDY[:4]])
    recommender = model.recommender_for(replace(imported, times=np.full(24, time)))
    assert share(recommender.top(10), HORROR) >= 0.7


def test_nothing_hangs_on_the_distance_from_the_training_data(model):
    now = viewer(HORROR[:5])
    early, late = (
        model.recommender_for(now),
        model.recommender_for(replace(now, times=now.times + 1e9)),
    )
    assert early.explain(early.top(10)) == late.explain(late.top(10))


def test_similar_films_are_of_a_kind(either):
    assert share(either.recommender_for(Viewer()).similar([HORROR[0]], 10), HORROR[1:]) >= 0.9


def test_minimum_stars_apply_before_the_list_is_cut(model):
    recommender = model.recommender_for(viewer(HORROR[:4], COMEDY[:2]))
    stars = recommender.stars(np.setdiff1d(np.arange(1, 241), HORROR[:4] + COMEDY[:2])).round(1)
    least = np.sort(stars)[-15]
    picks = recommender.top(200, min_stars=least)
    assert len(picks) == (stars >= least).sum()


def test_the_dial_trades_fame_for_obscurity(model):
    recommender = model.recommender_for(viewer(HORROR[:2]))
    lists = (model.metadata.rows(recommender.top(10, obscurity=dial)) for dial in (-1, 0, 1))
    famous, film_means, gems = (model.metadata.counts[rows].mean() for rows in lists)
    assert famous >= film_means > gems


def test_a_film_newer_than_the_model_is_explained_as_such(model):
    (pick,) = model.recommender_for(viewer([999, HORROR[0]])).explain([1000])
    assert pick.reason.kind == Kind.NEW
    assert 0.5 <= pick.stars <= 5


def test_a_liked_film_newer_than_the_model_counts_and_is_cited_by_its_own_id(model):
    attributes = {"genres": ["Horror"], "directors": ["Horror Director 2"], "cast": []}
    recommender = model.recommender_for(viewer([999]), {999: attributes})
    picks = recommender.explain(recommender.top(10))
    assert share([pick.film_id for pick in picks], HORROR) >= 0.8
    assert {film for pick in picks for film in pick.reason.film_ids} == {999}
    assert not any(pick.reason.person for pick in picks)
