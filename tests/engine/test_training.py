from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.data.scale import SEASON
from recommender.engine.errors import BadBundle, CannotTrain
from recommender.engine.recipes import DEFAULT, RECIPES
from recommender.engine.serving.bundle import from_bundle
from recommender.engine.training.pipeline import train
from recommender.engine.training.ranking_splits import Outsiders, Replay
from tests.engine import planted
from tests.engine.stored import saved_and_loaded


def test_the_ensemble_beats_popularity_on_held_out_ratings(default_run):
    quality = default_run[1].quality
    assert quality["Ensemble"]["ndcg"] > 3 * quality["Popularity"]["ndcg"]
    assert quality["Ensemble"]["rmse"] < 0.7 * quality["Popularity"]["rmse"]


def test_too_few_ratings_are_refused_with_the_cause():
    data = planted.dataset()
    with pytest.raises(CannotTrain, match="there are 50"):
        train(RECIPES[DEFAULT], data.where(np.arange(len(data)) < 50))


def test_a_replay_knows_only_the_past_and_asks_within_its_season():
    data, replay = planted.dataset(), Replay(0.6)
    known = replay.known(data)
    assert known.mean() == pytest.approx(replay.start, abs=0.001)
    assert data.times[known].max() <= data.times[~known].min()
    cuts = list(replay.cuts(data, np.random.default_rng(0)))
    asked = np.concatenate([each.history.times[each.places] for each in cuts])
    assert data.times[known].max() <= asked.min() < asked.max() < data.where(known).present + SEASON


def test_outsiders_are_hidden_whole_and_asked_out_of_season_about_films_still_to_come():
    data, split = planted.dataset(), Outsiders(0)
    assert set(data.per_viewer(split.known(data))) == {0, 24}
    cuts = list(split.cuts(data, np.random.default_rng(0)))
    assert len(cuts) >= 30
    for each in cuts:
        assert not (each.history.times < data.present + SEASON).any()
        for place, gains in zip(each.places, each.gains, strict=True):
            assert not gains[:place].any()
            assert ((gains[place:] > 0) == each.history.liked[place:]).all()


def test_one_household_does_not_make_an_old_community_current():
    data = planted.dataset()
    household = replace(data, times=np.where(data.viewers < 4, 2e9, data.times))
    assert household.present < data.times.max()


def test_a_saved_model_gives_the_same_picks(model, tmp_path):
    both = model, saved_and_loaded(model, tmp_path / "model")
    saved, loaded = (each.recommender_for(planted.viewer([41, 42])) for each in both)
    assert loaded.explain(loaded.top(10)) == saved.explain(saved.top(10))


def test_what_both_blends_learned_alike_is_saved_once(model, tmp_path):
    loaded = saved_and_loaded(model, tmp_path / "model")
    assert loaded.stars.arrays["content.cast.data"] is loaded.order.arrays["content.cast.data"]


def test_an_unknown_format_is_refused():
    with pytest.raises(BadBundle, match="format 999"):
        from_bundle({"format": 999})


def test_a_sample_keeps_whole_viewers_and_every_member():
    data = planted.dataset()
    data = replace(data, public=np.arange(data.shape[0]) >= 10)
    counts = data.sampled(1000).per_viewer()
    assert set(counts) == {0, 24}
    assert counts[:10].all()
    assert 700 < counts.sum() < 1500


def test_a_sample_prefers_recent_raters_and_those_who_share_the_members_films():
    data = planted.dataset()
    fans = np.arange(data.shape[0]) % 6 == 0
    data = replace(data, public=~(fans & (np.arange(data.shape[0]) < 12)))
    drawn = (data.sampled(1000).per_viewer() > 0) & data.public
    assert drawn[75:].sum() > 3 * drawn[:75].sum()
    assert drawn[fans].mean() > 1.3 * drawn[~fans].mean()


def test_a_film_with_no_ratings_is_picked_through_its_content():
    data, horror = planted.dataset(), planted.ids_of("Horror")
    unrated = [horror[-1], planted.ids_of("Comedy")[-1]]
    model, _ = train(RECIPES[DEFAULT], data.where(~np.isin(data.films + 1, unrated)))
    picks = model.recommender_for(planted.viewer(horror[:10])).top(40)
    assert set(unrated) & set(picks) == {horror[-1]}
