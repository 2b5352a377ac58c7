from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.errors import BadBundle, CannotTrain
from recommender.engine.recipes import DEFAULT, RECIPES
from recommender.engine.serving.bundle import from_bundle
from recommender.engine.training import plan
from recommender.engine.training.pipeline import train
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


def test_a_replay_knows_only_the_past():
    data = planted.dataset()
    for replay in plan.replays(len(data)):
        known = replay.known(data)
        assert known.mean() == pytest.approx(replay.start, abs=0.001)
        assert data.times[known].max() <= data.times[~known].min()


def test_a_saved_model_gives_the_same_picks(model, tmp_path):
    both = model, saved_and_loaded(model, tmp_path / "model")
    saved, loaded = (each.recommender_for(planted.viewer([41, 42])) for each in both)
    assert loaded.explain(loaded.top(10)) == saved.explain(saved.top(10))


def test_what_both_blends_learned_alike_is_saved_once(model, tmp_path):
    loaded = saved_and_loaded(model, tmp_path / "model")
    assert loaded.stars.arrays["content.words.data"] is loaded.order.arrays["content.words.data"]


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


def test_a_film_with_no_ratings_is_picked_through_its_content():
    data, horror = planted.dataset(), planted.ids_of("Horror")
    unrated = [horror[-1], planted.ids_of("Comedy")[-1]]
    model, _ = train(RECIPES[DEFAULT], data.where(~np.isin(data.films + 1, unrated)))
    picks = model.recommender_for(planted.viewer(horror[:10])).top(40)
    assert set(unrated) & set(picks) == {horror[-1]}
