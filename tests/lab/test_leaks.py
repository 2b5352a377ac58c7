"""Hidden ratings reach neither the model nor the answers that it is marked on."""

from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.arrays import nest
from recommender.engine.data.scale import DAY
from recommender.engine.evaluation.evaluator import Evaluator, fit
from recommender.engine.recipes import DEFAULT, RECIPES
from recommender.lab import evaluating
from tests.lab.conftest import QUICK, silently


def turned_over(data, which):
    return replace(data, stars=np.where(which, 5.5 - data.stars, data.stars))


def fitted(recipe, data, split):
    model = fit(recipe, Evaluator(data, split, lists=1), silently)
    parts = {"metadata": model.metadata, "stars": model.stars, "order": model.order}
    return {
        name: array.tobytes()
        for prefix, part in parts.items()
        if part
        for name, array in nest(prefix, part.arrays).items()
    }


def test_changing_test_ratings_cannot_change_the_fitted_default_model(source):
    data, recipe, split = source.data, RECIPES[DEFAULT], evaluating.split(source, "random", 2, 0)[0]
    before, after = (
        fitted(recipe, each, split) for each in (data, turned_over(data, split.hidden))
    )
    assert [name for name in before if before[name] != after[name]] == []


@pytest.mark.parametrize("how", evaluating.SPLITS)
def test_under_every_split_one_training_rating_matters_and_no_test_rating_does(source, how):
    split = evaluating.split(source, how, 5, 0)[0]
    changed = replace(source, data=turned_over(source.data, split.hidden))
    same_split = evaluating.split(changed, how, 5, 0)[0]
    one = np.arange(len(source.data)) == np.flatnonzero(~split.hidden)[0]

    original = fitted(QUICK, source.data, split)
    assert fitted(QUICK, changed.data, same_split) == original
    assert fitted(QUICK, turned_over(source.data, one), split) != original


@pytest.mark.parametrize("how", evaluating.SPLITS)
def test_each_hidden_rating_is_asked_once_and_is_not_in_the_history_given(source, how):
    data, split = source.data, evaluating.split(source, how, 5, 0)[0]
    data = replace(data, criteria=np.tile(np.arange(len(data), dtype="f4")[:, None], 4))
    cases = list(split.cases(data))

    assert sorted(np.concatenate([c.asked for c in cases])) == list(np.flatnonzero(split.hidden))
    for case in cases:
        viewer = case.as_viewer(data)
        assert not np.isin(data.catalogue.ids[data.films[case.asked]], viewer.film_ids).any()
        assert not np.isin(case.asked, viewer.criteria).any()


def test_hidden_viewers_come_back_as_members_do(source):
    data, folds = source.data, evaluating.split(source, "viewers", 5, 0)
    assert (sum(fold.hidden.astype(int) for fold in folds) == 1).all()
    training = folds[0].training(data)
    for case in folds[0].cases(data):
        assert case.viewer not in training.viewers
        days = case.as_viewer(data).times / DAY
        assert (days == np.sort(days).round()).all() and (days > data.times.max() / DAY).all()
        assert days.max(initial=0) <= case.times(data, case.asked).min() / DAY

    # Tuning splits what is left once more.
    validation = evaluating.split(source.where(~folds[0].hidden), "viewers", 5, 0)[0]
    assert validation.hidden.mean() == pytest.approx(0.2)


def test_a_replay_knows_only_the_past(source):
    data, (split,) = source.data, evaluating.split(source, "time", 5, 0)
    assert split.hidden.mean() == pytest.approx(0.2, abs=0.001)
    assert split.training(data).times.max() <= data.times[split.hidden].min()
    for case in split.cases(data):
        assert data.times[case.known].max(initial=0) <= data.times[case.asked].min()
