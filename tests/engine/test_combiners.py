from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.combiners.base import Examples
from recommender.engine.parts import use

RANDOM = np.random.default_rng(0)
FEATURES = RANDOM.normal(size=(4000, 3)).astype(np.float32)
WORTH = 2 * FEATURES[:, 0] - FEATURES[:, 1]
WINNERS = WORTH.reshape(-1, 20) == WORTH.reshape(-1, 20).max(axis=1, keepdims=True)
LISTS = Examples(FEATURES, WINNERS.ravel().astype(np.float32), np.full(200, 20))


def fitted(name, examples, directions=(0, 0, 0)):
    combiner = use(name).build("combiners")
    return replace(combiner, arrays=combiner.learn(examples, directions))


@pytest.mark.parametrize("name", ["weighted_sum", "trees", "network"])
def test_it_learns_an_order_and_splits_each_score_into_shares(name):
    combiner = fitted(name, LISTS)
    scores = combiner.predict(FEATURES)
    assert np.corrcoef(scores, WORTH)[0, 1] > 0.9
    assert np.ptp(scores - combiner.contributions(FEATURES).sum(axis=1)) < 0.01


def test_the_weighted_sum_recovers_the_weights_behind_stars():
    weights = fitted("weighted_sum", Examples(FEATURES, WORTH + 3)).arrays["weights"]
    np.testing.assert_allclose(weights, [2, -1, 0], atol=0.02)


@pytest.mark.parametrize("name", ["weighted_sum", "trees"])
def test_a_rising_column_never_counts_against_a_film(name):
    combiner = fitted(name, Examples(FEATURES, WORTH), directions=(0, 1, 0))
    before = combiner.predict(FEATURES)
    assert (combiner.predict(FEATURES + np.float32([0, 1, 0])) >= before).all()
    assert np.corrcoef(before, FEATURES[:, 0])[0, 1] > 0.9
