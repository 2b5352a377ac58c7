from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.errors import CannotTrain
from recommender.engine.history import History
from recommender.engine.numerics import aggregation
from recommender.engine.parts import Blend, Recipe, use, use_if_possible
from recommender.engine.recipes import RECIPES
from recommender.engine.signals.strengths import Strengths
from recommender.engine.training import plan
from recommender.engine.training.pipeline import train

FINE_VISUALS, POOR_VISUALS = 1, 2


def test_the_recipe_declines_ratings_without_criteria_and_says_why(data):
    with pytest.raises(CannotTrain, match=r"also score story, action.* and there are 0"):
        train(RECIPES["criteria"], data)


def test_an_optional_signal_joins_once_there_are_enough_scores(data, scored):
    signals = (use("als"), use_if_possible("strengths"))
    recipe = Recipe("own", "", Blend(signals, use("weighted_sum"), boosts={"strengths.fit": 1}))
    few = np.where(np.arange(len(data))[:, None] < 99, scored.criteria, np.nan)

    for lacking in (data, replace(data, criteria=few)):
        assert plan.suited(recipe, lacking).stars == Blend(signals[:1], use("weighted_sum"))
    assert plan.suited(recipe, scored) == recipe


def test_adaline_settles_where_least_squares_does(scored):
    criteria, stars = aggregation.complete(scored)
    design = np.column_stack([criteria, np.ones(len(stars))])
    exact = design @ np.linalg.lstsq(design, stars)[0]

    learned = aggregation.predict(aggregation.learn(scored, hidden_units=0), criteria)

    np.testing.assert_allclose(learned, exact, atol=0.02)


def test_the_hidden_layer_network_learns_the_overall_rating_from_its_criteria(scored):
    hidden = np.arange(len(scored)) % 4 == 0
    criteria, stars = aggregation.complete(scored.where(hidden))

    network = aggregation.learn(scored.where(~hidden), hidden_units=4)

    assert np.abs(aggregation.predict(network, criteria) - stars).mean() < 0.2


def test_a_viewers_criteria_scores_change_their_predictions(trained, scored):
    model, viewer = trained("criteria")[0], scored.viewer(0)
    harsher = replace(viewer, criteria=viewer.criteria - 1)

    assert (
        model.recommender_for(harsher).stars([200])
        < model.recommender_for(viewer).stars([200]) - 0.3
    )


def history_led_by(criterion):
    criteria = np.random.default_rng(1).integers(1, 6, (20, 4)).astype(np.float32)
    return History.of(np.arange(100, 120), criteria[:, criterion], np.zeros(20), criteria)


def test_a_film_gains_and_is_cited_for_the_criterion_that_drives_the_viewer(scored):
    strengths, films = Strengths().fit(scored), np.array([FINE_VISUALS, POOR_VISUALS])

    fine, poor = strengths.score(history_led_by(3), films)[0, :, 0]

    assert fine > 0 > poor
    assert strengths.criteria_behind(history_led_by(3), films) == [3, None]


@pytest.mark.parametrize("criteria", [None, np.full((20, 4), np.nan)])
def test_nothing_is_invented_for_a_viewer_who_gave_no_scores(scored, criteria):
    strengths, films = Strengths().fit(scored), np.arange(10)
    history = replace(history_led_by(3), criteria=criteria)

    assert not strengths.score(history, films).any()
    assert set(strengths.criteria_behind(history, films)) == {None}
