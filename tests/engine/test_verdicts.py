from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.history import Viewer
from recommender.engine.serving.verdicts import Calibration, Verdict, of_likely_film
from recommender.engine.training.calibration import calibrate, hit_rates
from tests.engine.planted import ids_of, viewer
from tests.engine.stored import saved_and_loaded

HORROR, COMEDY = map(ids_of, ("Horror", "Comedy"))


def test_calibration_finds_the_chances_and_each_verdict_keeps_its_promise():
    random, truth = np.random.default_rng(0), Calibration(slope=3, even_stars=3.9)
    predicted = random.uniform(2, 5, 20_000)
    given = np.where(random.random(len(predicted)) < truth.chance(predicted), 4, 3.5)
    found = calibrate(predicted, given)
    assert (found.slope, found.even_stars) == pytest.approx((3, 3.9), rel=0.05)
    strong, good, even, poor = rates = hit_rates(found, predicted, given)
    assert strong.liked > 0.85 > good.liked > 0.6 > even.liked > 0.4 > poor.liked
    assert sum(rate.ratings for rate in rates) == len(given)


@pytest.mark.parametrize("given", [[5, 5, 5], [1, 1, 1], [5, 1, 1]])
def test_a_few_odd_ratings_still_give_rising_chances(given):
    found = calibrate(np.array([2.0, 3, 4]), np.array(given))
    low, high = found.chance(np.array([2, 4.5]))
    assert 0 < low < high < 1


def test_a_model_keeps_the_calibration_that_it_learned(default_run, tmp_path):
    model, report = default_run
    assert saved_and_loaded(model, tmp_path / "m").calibration == model.calibration != Calibration()
    assert report.verdicts[0].liked > 0.7 > 0.3 > report.verdicts[-1].liked


@pytest.mark.parametrize(
    ("chance", "score", "lift", "resembles_a_like", "verdict"),
    [
        (0.9, 2, 1, True, Verdict.STRONG),
        (0.7, 2, 1, True, Verdict.GOOD),
        (0.9, 2, 1, False, Verdict.GOOD),
        (0.9, 2, 0.5, True, Verdict.GOOD),
        (0.9, 2, -1, True, Verdict.CROWD),
        (0.9, -1, 1, True, Verdict.DETOUR),
    ],
)
def test_stars_alone_make_no_match(chance, score, lift, resembles_a_like, verdict):
    assert of_likely_film(chance, score, lift, resembles_a_like) is verdict


def test_a_fans_verdicts_follow_their_taste(model):
    recommender = model.recommender_for(viewer(HORROR[:6], COMEDY[:6]))
    assert recommender.verdict(recommender.top(1)[0]) in (Verdict.STRONG, Verdict.GOOD)
    assert recommender.verdict(COMEDY[6]) is Verdict.POOR
    assert recommender.verdict(999) is None


@pytest.mark.parametrize("genres", [(), ("Horror",)])
def test_no_taps_earn_no_strong_verdict(model, genres):
    sure_of_everything = replace(model, calibration=Calibration(2, 0))
    recommender = sure_of_everything.recommender_for(Viewer(genres=genres))
    verdicts = set(map(recommender.verdict, recommender.top(10)))
    assert (Verdict.GOOD if genres else Verdict.CROWD) in verdicts
    assert Verdict.STRONG not in verdicts


def test_only_poor_films_are_not_worth_offering(model):
    recommender, ids = (
        model.recommender_for(viewer(HORROR[:6], COMEDY[:6])),
        [*COMEDY, 999, *HORROR],
    )
    fair = [film for film in ids if recommender.verdict(film) is not Verdict.POOR]
    assert recommender.worth_offering(ids, 5) == fair[:5] != ids[:5]
    assert recommender.worth_offering(ids, 500) == fair
