from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from recommender.engine.dataset import Dataset
from recommender.engine.numerics import privacy
from recommender.engine.numerics.privacy import agreement, film_totals
from recommender.engine.recipes import RECIPES
from recommender.engine.signals import private_neighbours
from recommender.engine.training.pipeline import train

RECIPE = RECIPES["private"]


@pytest.mark.parametrize("epsilon", [1, 4, 10])
def test_the_noise_is_just_enough_for_the_stated_epsilon_and_delta(epsilon):
    sigma = privacy.calibrate(epsilon, 1e-6)
    outputs = np.linspace(-12 * sigma, 12 * sigma, 200_001)
    with_person, without = (stats.norm.pdf(outputs, mean, sigma) for mean in (1, 0))

    delta = np.trapezoid((with_person - np.exp(epsilon) * without).clip(min=0), outputs)

    assert delta == pytest.approx(1e-6, rel=1e-3)


@pytest.mark.parametrize(("epsilon", "delta"), [(0, 1e-6), (np.inf, 1e-6), (1, 0), (1, 1)])
def test_a_meaningless_budget_is_refused(epsilon, delta):
    with pytest.raises(ValueError, match="cannot be"):
        private_neighbours.PrivateNeighbours(epsilon=epsilon, delta=delta)


def test_the_noise_is_gaussian_and_never_repeats():
    first, second = (privacy.with_noise(np.zeros(100_000), 3.0) for _ in range(2))

    assert stats.kstest(first / 3, "norm").statistic < 0.02
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.03


@settings(max_examples=40, deadline=None)
@given(ratings=st.dictionaries(st.integers(1, 240), st.floats(0.5, 5), min_size=1, max_size=240))
def test_one_person_moves_each_released_sum_by_at_most_one(data, ratings):
    joined = Dataset.of(
        data.catalogue,
        viewers=np.append(data.viewers, [-1] * len(ratings)),
        film_ids=np.append(data.catalogue.ids[data.films], list(ratings)),
        stars=np.append(data.stars, list(ratings.values())),
        times=np.zeros(len(data) + len(ratings)),
    )

    def sums(own):
        return *film_totals(own), agreement(own, data.damped_means, np.arange(200))

    for before, after in zip(sums(data), sums(joined), strict=True):
        assert np.linalg.norm(after - before) <= 1 + 1e-4


def arrays_of(model):
    return {**model.metadata.arrays, **model.stars.arrays}


def test_ratings_reach_the_model_only_through_noise_that_adds_up_to_the_budget(data, monkeypatch):
    """Other ratings, given the same noisy releases, must give the very same model."""
    releases, sigmas, with_noise = [], [], privacy.with_noise

    def record(exact, sigma):
        sigmas.append(sigma)
        releases.append(with_noise(exact, sigma))
        return releases[-1].copy()

    monkeypatch.setattr(privacy, "with_noise", record)
    model, report = train(RECIPE, data)
    monkeypatch.setattr(privacy, "with_noise", lambda exact, sigma: releases.pop(0))
    other, _ = train(RECIPE, replace(data, stars=5.5 - data.stars).where(data.viewers < 70))

    np.testing.assert_equal(arrays_of(other), arrays_of(model))
    assert sum(sigma**-2 for sigma in sigmas) == pytest.approx(privacy.calibrate(4, 1e-6) ** -2)
    assert report.score is None


def test_with_a_lavish_budget_the_film_averages_are_nearly_exact(data):
    film_means = private_neighbours.PrivateNeighbours(epsilon=500).fit(data).arrays["film_means"]

    watched = data.counts >= 20
    assert np.corrcoef(film_means[watched], data.damped_means[watched])[0, 1] > 0.9
