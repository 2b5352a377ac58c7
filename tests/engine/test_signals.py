"""One suite for every signal in every recipe."""

from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.history import History
from recommender.engine.parts import use
from recommender.engine.recipes import RECIPES
from tests.engine import planted

BLENDS = [blend for recipe in RECIPES.values() for blend in (recipe.stars, recipe.order) if blend]
PARTS = {part.name: part for blend in BLENDS for part in blend.signals} | {"basics": use("basics")}
# These see no taste in one history, by design, or blur it with noise.
IMPERSONAL = {"popularity", "debuts", "habits", "means", "strengths", "people_clusters"}
IMPERSONAL |= {"basics", "private_neighbours"}

EVERYTHING = np.arange(240)
HORROR, COMEDY = (np.array(planted.ids_of(genre)) - 1 for genre in ("Horror", "Comedy"))
FILMS = np.concatenate([COMEDY[:3], HORROR[:6]])
FAN = History.of(FILMS, np.array([2, 1.5, 2.5, 5, 4.5, 4, 5, 4.5, 5]), 60.0 * np.arange(9))


@pytest.fixture(scope="module")
def data():
    return planted.dataset()


@pytest.fixture(scope="module", params=PARTS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def signal(name, data):
    return PARTS[name].build("signals").fit(data)


@pytest.mark.parametrize(
    "history",
    [
        FAN,
        History.of(FILMS[:0], np.empty(0), np.empty(0)),
        History.of(FILMS, FAN.stars, np.full(9, np.nan)),
        History.of(FILMS, np.full(9, np.nan), FAN.times),
    ],
    ids=["dated", "empty", "undated", "no verdicts"],
)
def test_every_history_gets_finite_scores(signal, history):
    scores = signal.score(history, EVERYTHING)
    assert scores.shape == (1, 240, len(signal.columns))
    assert np.isfinite(scores).all()


def test_a_score_does_not_depend_on_the_other_films_asked_about(signal):
    few = np.array([200, 47, 90])
    together = signal.score(FAN, EVERYTHING)[:, few]
    np.testing.assert_allclose(signal.score(FAN, few), together, atol=2e-3)


def test_a_version_scores_as_that_history_would_alone(signal):
    versions = signal.score(FAN.without_each(np.array([1, 8])), EVERYTHING)
    for scores, left_out in zip(versions, (1, 8), strict=True):
        alone = History.of(*(np.delete(part, left_out) for part in (FILMS, FAN.stars, FAN.times)))
        np.testing.assert_allclose(scores, signal.score(alone, EVERYTHING)[0], atol=2e-3)


def test_read_only_copies_of_its_arrays_are_all_that_it_needs(signal, name):
    copies = {key: np.array(array) for key, array in signal.arrays.items()}
    for array in copies.values():
        assert array.dtype != object
        array.flags.writeable = False
    rebuilt = PARTS[name].build("signals", copies)
    np.testing.assert_allclose(rebuilt.score(FAN, EVERYTHING), signal.score(FAN, EVERYTHING))


def test_evidence_links_each_own_film_to_each_film_asked_about(signal):
    evidence = signal.evidence(FAN, EVERYTHING[:5])
    assert evidence is None or evidence.shape == (len(FAN), 5)


def test_a_personal_signal_finds_the_planted_taste(signal, name):
    scores = signal.score(FAN, EVERYTHING)[0, :, 0]
    assert name in IMPERSONAL or scores[HORROR[6:]].mean() > scores[COMEDY[6:]].mean()


def test_a_rating_with_no_time_scores_as_when_no_times_are_given(signal):
    undated = signal.score(FAN, EVERYTHING, np.full(240, np.nan))
    np.testing.assert_array_equal(undated, signal.score(FAN, EVERYTHING))


def test_members_are_never_kept_as_neighbours(data):
    public = np.arange(data.shape[0]) >= 50
    fitted = PARTS["kindred"].build("signals").fit(replace(data, public=public))
    assert fitted.arrays["tastes.shape"][1] == public.sum()


def test_a_sweep_orders_the_catalogue_as_scoring_it_would(signal):
    scores = signal.score(FAN, EVERYTHING)[0]
    for number, column in enumerate(signal.columns):
        assert np.ptp(signal.sweep(FAN, column, 240)[0] - scores[:, number]) < 2e-3
