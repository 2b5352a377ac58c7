import numpy as np
import pytest

from recommender.engine.history import History
from recommender.engine.numerics.kernels import solve_each
from recommender.engine.signals import factors
from tests.engine import planted

RANDOM = np.random.default_rng(0)
STARS = RANDOM.choice([1, 2.5, 4, 5, np.nan], 100)
HISTORY = History.of(RANDOM.permutation(240)[:100], STARS, np.arange(100.0))
VERSIONS = HISTORY.without_each(np.array([0, 50, 99]))


@pytest.fixture(scope="module")
def signal():
    return factors.Factors(sweeps=20, samples=5).fit(planted.dataset())


def test_the_sums_are_those_of_the_regression_written_out():
    samples = RANDOM.normal(size=(2, 100, 4)).astype(np.float32)
    found = factors._sums(samples, VERSIONS.stars, VERSIONS.rated_weights)
    for sample, version in np.ndindex(2, 3):
        rated = VERSIONS.rated_weights[version] > 0
        own = samples[sample, rated]
        x, y = (
            np.column_stack([own[:, :-1], np.ones(len(own))]),
            VERSIONS.stars[rated] - own[:, -1],
        )
        for each, expected in zip(found, (x.T @ x, x.T @ y, y @ y), strict=True):
            np.testing.assert_allclose(each[sample, version], expected, atol=1e-3)


def test_a_history_read_in_blocks_scores_as_one_read_whole(signal, monkeypatch):
    whole = signal.score(HISTORY.without_each(np.array([0, 50])), np.arange(240))
    monkeypatch.setattr(factors, "FILMS_AT_ONCE", 7)
    in_blocks = signal.score(HISTORY.without_each(np.array([0, 50])), np.arange(240))
    np.testing.assert_allclose(in_blocks, whole, atol=1e-4)


def test_the_fitted_stars_are_the_scores_of_the_historys_own_films(signal):
    scores = signal.score(VERSIONS, VERSIONS.films)[..., 0]
    np.testing.assert_allclose(signal.fitted(VERSIONS), scores, atol=1e-4)


@pytest.mark.parametrize("size", [1, 9, 33])
def test_small_systems_are_solved_as_lapack_solves_them(size):
    roots, right = RANDOM.normal(size=(3, 5, size, 2 * size)), RANDOM.normal(size=(3, 5, size))
    left = roots @ roots.mT + np.eye(size)
    expected = np.linalg.solve(left, right[..., None])[..., 0]
    np.testing.assert_allclose(solve_each(left, right), expected, atol=1e-5)
