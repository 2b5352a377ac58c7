from dataclasses import replace
from datetime import timedelta
from io import StringIO
from random import Random

import numpy as np
import pytest
from django.core.management import call_command
from django.utils import timezone

from accounts.models import Member, Opinion
from catalog.models import Film
from recommender.engine.recipes import DEFAULT, RECIPES
from recommender.engine.training import queries
from recommender.engine.training.plan import Step
from recommender.engine.training.report import ENSEMBLE, POPULARITY
from recommender.engine_inputs import training_data
from recommender.models import TrainingRun
from recommender.serving.live import live_model
from recommender.training import vetting
from recommender.training.foreground import train_now
from recommender.training.vetting import reason_to_hold_back
from tests.world import write_dataset


def measured(ndcg=(0.12, 0.066, 0.098), rmse=(0.81, 0.98, 0.82), **fields):
    """Each measure is given for the ensemble, popularity and one signal."""
    rows = zip([ENSEMBLE, POPULARITY, "Signal"], ndcg, rmse, strict=True)
    quality = [dict(zip(("label", "ndcg", "rmse"), row, strict=True)) for row in rows]
    return TrainingRun(**{"recipe": DEFAULT, "ratings": 1000, "quality": quality} | fields)


@pytest.fixture
def judge(trained):
    """Judges a run by its figures: its model is the live one's twin."""
    model, data = live_model().model, training_data()
    return lambda run: reason_to_hold_back(run, measured(pk=1, bundle=trained.bundle), model, data)


@pytest.mark.parametrize(
    "run",
    [
        pytest.param(measured(ndcg=(0.11, 0.066, 0.098)), id="within the margin"),
        pytest.param(measured(ndcg=(0.07, 0.047, 0.058), ratings=1060), id="some random taps"),
        pytest.param(measured(ndcg=(0.019, 0.023, 0.022), ratings=1200), id="only random taps"),
        pytest.param(measured(rmse=(1.1, 1.2, 1.12), community="other"), id="a harder set"),
        pytest.param(measured(ndcg=(0.13, 0.066, 0.2), ratings=1060), id="better than the live"),
        pytest.param(measured(ndcg=(0.07, 0.066, 0.098), recipe="other"), id="another recipe"),
        pytest.param(measured(quality=[]), id="no figures"),
    ],
)
def test_a_model_goes_live_unless_the_same_ratings_show_it_to_be_worse(judge, run, monkeypatch):
    monkeypatch.setattr(vetting, "COMPARED_VIEWERS", 10)
    assert judge(run) == ""


@pytest.mark.parametrize(
    ("run", "measure", "baseline"),
    [
        (measured(ndcg=(0.066, 0.066, 0.01)), "NDCG, 0.066", "0.120 of “Run 1”"),
        (measured(ndcg=(0.04, 0.047, 0.058), ratings=1060), "NDCG, 0.040", "0.058 of “Signal”"),
        (measured(rmse=(1.4, 1.2, 1.3), community="other"), "RMSE, 1.400", "1.200 of “Popularity”"),
        (
            measured(ndcg=(0.01, 0.066, 0.03), recipe="other"),
            "NDCG, 0.010",
            "0.066 of “Popularity”",
        ),
    ],
)
def test_a_worse_model_is_held_back_with_the_figure_that_beat_it(judge, run, measure, baseline):
    assert judge(run) == (
        f"Its {measure}, is more than 10% worse than the {baseline} on the same ratings."
    )


@pytest.fixture
def random_taps(catalogue, monkeypatch):
    # The heartbeat's own connection could only wait for this test's transaction.
    monkeypatch.setattr("jobs.running.HEARTBEAT_SECONDS", 3600)
    dice, films, now = Random(0), list(Film.objects.all()), timezone.now()
    members = Member.objects.bulk_create(Member(username=f"tapper{n}") for n in range(20))
    Opinion.objects.bulk_create(
        Opinion(member=member, film=film, stars=dice.choice([1, 5]), rated_at=now + timedelta(at))
        for member in members
        for at, film in enumerate(dice.sample(films, 25), -25)
    )


def test_members_who_tap_at_random_do_not_hold_a_sound_model_back(trained, random_taps):
    run = train_now(DEFAULT, lambda stage, fraction: None)
    assert run.figures("ndcg")[ENSEMBLE] < 0.8 * trained.figures("ndcg")[ENSEMBLE]
    assert (run.status, run.held_back) == ("Live", "")


def test_a_broken_model_is_held_back_even_among_random_taps(trained, random_taps, monkeypatch):
    sound = RECIPES[DEFAULT]
    backwards = replace(sound.order, boosts={"factors.above_usual": -100})
    monkeypatch.setitem(RECIPES, DEFAULT, replace(sound, order=backwards))
    run = train_now(DEFAULT, lambda stage, fraction: None)
    assert run.status == "Held back"
    assert TrainingRun.live() == trained


def test_a_fault_that_spoils_every_signal_as_the_ratings_change_is_caught(
    trained, random_taps, monkeypatch
):
    def fit_on_the_wrong_films(step, data):
        if step.question == "order":
            mixed = np.random.default_rng(0).permutation(data.shape[1]).astype(np.int32)
            data = replace(data, films=mixed[data.films])
        return fit(step, data)

    fit = Step.run
    monkeypatch.setattr(Step, "run", fit_on_the_wrong_films)
    # All measure alike, so that no signal shows the ensemble up.
    monkeypatch.setattr(queries, "ndcg", lambda asked, scores: 0.02)
    run = train_now(DEFAULT, lambda stage, fraction: None)
    assert run.held_back.startswith("Tried on the same viewers, its NDCG")
    assert TrainingRun.live() == trained


def test_a_live_model_that_cannot_be_loaded_just_now_lets_no_bad_one_through(trained, judge):
    trained.bundle.storage.delete(trained.bundle.name)
    assert judge(measured(ndcg=(0.001, 0.066, 0.098), ratings=1060))


def test_no_model_is_held_back_behind_one_that_never_learned_the_films(retrain, tmp_path):
    movies = write_dataset(tmp_path) / "movies.csv"
    movies.write_text(movies.read_text("utf-8").replace(" (", " Revisited ("), "utf-8")
    (tmp_path / "details.csv").unlink()
    call_command("import_dataset", str(tmp_path), "--no-retrain", stdout=StringIO())
    assert retrain(0.01).is_live


def test_films_that_a_model_met_without_ratings_do_not_count_as_learned(trained):
    model, data = live_model().model, training_data()
    unrated = replace(model.metadata, arrays={**model.metadata.arrays, "counts": 0 * data.counts})
    assert vetting._coverage(model, data) == 1
    assert vetting._coverage(replace(model, metadata=unrated), data) == 0
