"""Our fast models against Surprise, or against the same formula solved densely."""

import numpy as np
import pandas as pd
import pytest
import surprise

from recommender.engine.numerics import baseline
from recommender.engine.numerics.als import refine
from recommender.engine.numerics.sgd import epoch
from recommender.engine.signals.als import Als
from recommender.engine.signals.film_neighbours import FilmNeighbours
from recommender.engine.signals.svdpp import Svdpp
from recommender.engine.signals.viewer_neighbours import ViewerNeighbours

RANK = 5


@pytest.fixture(scope="module")
def trainset(data):
    frame = pd.DataFrame({"viewer": data.viewers, "film": data.films, "stars": data.stars})
    reader = surprise.Reader(rating_scale=(0.5, 5))
    return surprise.Dataset.load_from_df(frame, reader).build_full_trainset()


@pytest.mark.parametrize("kind", [surprise.SVD, surprise.SVDpp])
def test_sgd_takes_the_same_steps_as_surprise(data, trainset, kind):
    def fitted(epochs):
        settings = {"n_factors": RANK, "lr_all": 0.01, "reg_all": 0.05, "random_state": 0}
        return kind(n_epochs=epochs, **settings).fit(trainset)

    def parameters(model):
        implied = getattr(model, "yj", np.zeros_like(model.qi))
        sides = np.column_stack([model.pu, model.bu]), np.column_stack([model.qi, model.bi])
        return [array.astype(np.float32) for array in (*sides, implied)]

    ours = parameters(fitted(0))
    films = np.array([trainset.to_inner_iid(film) for film in data.films], np.int32)
    ratings = np.arange(data.shape[0]), data.starts, films, data.stars - data.mean
    for _ in range(5):
        epoch(*ratings, *ours, 0.01, 0.05, kind is surprise.SVDpp)

    for own, theirs in zip(ours, parameters(fitted(5)), strict=True):
        np.testing.assert_allclose(own, theirs, atol=1e-4)


def test_the_baseline_is_that_of_surprise(data, trainset):
    options = {
        "reg_i": baseline.FILM_SHRINKAGE,
        "reg_u": baseline.USER_SHRINKAGE,
        "n_epochs": baseline.ROUNDS,
    }
    theirs = surprise.BaselineOnly(options, verbose=False).fit(trainset)
    pairs = zip(data.viewers, data.films, strict=True)
    expected = [theirs.predict(viewer, film, clip=False).est for viewer, film in pairs]

    np.testing.assert_allclose(data.stars - baseline.fit_baseline(data)[1], expected, atol=1e-4)


def exact_viewer(films, history, mean, model, prior=0.0):
    design = np.column_stack([films[history.films, :-1], np.ones(len(history))])
    penalty = np.diag([model.ridge + model.decay * len(history)] * RANK + [model.ridge])
    wanted = history.stars - mean - films[history.films, -1]
    pull = design.T @ wanted + penalty @ (np.zeros(RANK + 1) + prior)
    return np.linalg.solve(design.T @ design + penalty, pull)


def test_conjugate_gradients_reach_the_exact_weighted_lambda_solution(data):
    model = Als(rank=RANK)
    films = np.random.default_rng(0).normal(0, 0.5, (data.shape[1], RANK + 1)).astype(np.float32)
    viewers = np.zeros((data.shape[0], RANK + 1), np.float32)
    targets = data.matrix(data.stars - data.mean)

    rows = targets.indptr, targets.indices, targets.data
    refine(*rows, viewers, films, model.decay, model.ridge, 2 * RANK)

    exact = [exact_viewer(films, data.history(v), data.mean, model) for v in range(len(viewers))]
    np.testing.assert_allclose(viewers, exact, atol=1e-4)


@pytest.mark.parametrize("kind", [Als, Svdpp])
def test_a_viewer_is_folded_in_by_an_exact_solve(data, kind):
    model, history = kind(rank=RANK).fit(data), data.history(3)
    films = model.arrays["films"]
    implied = model.arrays.get("implied", np.zeros((len(films), RANK)))
    prior = np.append(implied[history.films].sum(axis=0) / np.sqrt(len(history)), 0)
    viewer = exact_viewer(films, history, data.mean, model, prior)

    expected = data.mean + viewer[-1] + films[:, -1] + films[:, :-1] @ viewer[:-1]
    scores = model.score(history, np.arange(len(films)))
    np.testing.assert_allclose(scores[0, :, 0], expected, atol=1e-4)


@pytest.fixture(scope="module")
def dense(data):
    """Residuals and who rated what (viewers × films), and the first viewer's baseline."""
    film_means, residuals = baseline.fit_baseline(data)
    user_bias = data.stars[0] - film_means[data.films[0]] - residuals[0]
    return data.matrix(residuals).toarray(), data.matrix().toarray(), film_means + user_bias


def cosines(rows, shrinkage):
    unit = rows / np.sqrt((rows**2).sum(axis=1, keepdims=True) + shrinkage)
    return (unit @ unit.T).clip(min=0)


def test_film_neighbours_match_the_dense_formula(data, dense, monkeypatch):
    monkeypatch.setattr("recommender.engine.signals.film_neighbours.BLOCK", 100)
    residuals, rated, expected = dense
    model = FilmNeighbours(neighbours=20).fit(data)
    similarity = cosines(residuals.T, model.shrinkage)
    np.fill_diagonal(similarity, 0)
    similarity *= similarity >= np.sort(similarity, axis=1)[:, [-20]]

    expected = expected + similarity @ residuals[0] / (similarity @ rated[0] + model.doubt)
    scores = model.score(data.history(0), np.arange(data.shape[1]))
    np.testing.assert_allclose(scores[0, :, 0], expected, atol=1e-4)


def test_viewer_neighbours_match_the_dense_formula(data, dense):
    residuals, rated, expected = dense
    model = ViewerNeighbours().fit(data)
    votes = cosines(residuals, model.shrinkage)[0] ** model.sharpness

    expected = expected + votes @ residuals / (votes @ rated + model.doubt)
    scores = model.score(data.history(0), np.arange(data.shape[1]))
    np.testing.assert_allclose(scores[0, :, 0], expected, atol=1e-4)
