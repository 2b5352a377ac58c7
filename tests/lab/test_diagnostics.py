from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from recommender.engine.evaluation.inspection import inspect
from recommender.engine.evaluation.survey import survey
from recommender.engine.parts import Blend, Recipe, use
from recommender.engine.training.pipeline import train
from recommender.lab import diagnostics
from recommender.models import RunDiagnostics, TrainingRun
from tests import world
from tests.lab.conftest import run


def test_the_survey_counts_what_is_in_the_data(source):
    found, rows = survey(source.data), list(world.ratings())
    by_stars = Counter(row[2] for row in rows)
    assert found["half_stars"] == [by_stars[halves / 2] for halves in range(1, 11)]
    by_genre = dict(zip(found["genres"], found["ratings_by_genre"], strict=True))
    assert by_genre == Counter(world.genre_of(row[1]) for row in rows)
    assert found["films_by_genre"] == [40] * 6
    assert sum(found["films_by_activity"]) == 240


def test_the_map_gathers_films_that_the_same_people_like(source):
    films = survey(source.data)["map"]["films"][:100]
    places, genres = [(f["x"], f["y"]) for f in films], [f["genres"][0] for f in films]
    assert silhouette_score(places, genres) > 0.2


def test_ratings_with_no_likes_have_no_map(source):
    assert survey(replace(source.data, stars=np.ones(len(source.data), "f4")))["map"] is None


def test_a_signal_that_the_combiner_ignores_has_no_weight(source):
    blend = Blend((use("basics"), use("popularity")), use("weighted_sum"))
    model, _ = train(Recipe("two", "", blend), source.data)
    weights = model.stars.arrays["combiner.weights"].copy()
    weights[model.stars.spans["popularity"]] = 0
    arrays = {**model.stars.arrays, "combiner.weights": weights, "basics.curve": np.arange(120.0)}

    found = inspect(replace(model, stars=replace(model.stars, arrays=arrays)), source.data)["stars"]
    assert found["weights"] == [1, 0]
    assert np.diag(found["correlations"]) == pytest.approx(1)
    assert found["curves"][0]["points"][-1] == [120, 118.5]


def test_a_run_goes_live_even_if_its_charts_cannot_be_made(catalogue, monkeypatch, caplog):
    monkeypatch.setattr(diagnostics, "survey", lambda data: 1 / 0)
    run("train", "--recipe=quick")
    assert TrainingRun.live()
    assert not RunDiagnostics.objects.exists()
    assert "will have no charts" in caplog.text
