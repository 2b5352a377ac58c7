"""One suite for every signal in every recipe."""

from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.history import History
from recommender.engine.parts import use
from recommender.engine.recipes import RECIPES
from recommender.engine.signals.base import Signal
from tests.engine import planted

BLENDS = [blend for recipe in RECIPES.values() for blend in (recipe.stars, recipe.order) if blend]
PARTS = {part.name: part for blend in BLENDS for part in blend.signals} | {"basics": use("basics")}
# On so few raters, the usual noise would make its tests a matter of luck.
PARTS["private_neighbours"] = PARTS["private_neighbours"].changed(epsilon=1000)
# By design, their first column is blind to genre.
IMPERSONAL = {"popularity", "debuts", "habits", "means", "strengths", "people_clusters", "basics"}

EVERYTHING = np.arange(240)
HORROR, COMEDY = (np.array(planted.ids_of(genre)) - 1 for genre in ("Horror", "Comedy"))
FILMS = np.concatenate([COMEDY[:3], HORROR[:6]])
FAN = History.of(FILMS, np.array([2, 1.5, 2.5, 5, 4.5, 4, 5, 4.5, 5]), 60.0 * np.arange(9))
COMEDY_FAN = replace(FAN, films=np.concatenate([HORROR[:3], COMEDY[:6]]))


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
    ids=["dated", "empty", "undated", "unrated"],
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


def horror_above_comedy(per_film):
    """The share of pairs of an unseen horror film and an unseen comedy in which horror leads."""
    return (per_film[HORROR[6:], None] > per_film[COMEDY[6:]]).mean()


def test_a_signal_tells_a_horror_fan_from_a_comedy_fan_unless_it_is_impersonal(signal, name):
    # The difference cancels whatever a film would score for anyone.
    lift = (signal.score(FAN, EVERYTHING) - signal.score(COMEDY_FAN, EVERYTHING))[0, :, 0]
    assert (horror_above_comedy(lift) > 0.8) == (name not in IMPERSONAL)


def test_evidence_links_a_liked_film_to_its_own_kind(signal, name):
    if type(signal).evidence is Signal.evidence:
        pytest.skip("It gives no evidence.")
    evidence = signal.evidence(FAN, EVERYTHING)
    assert evidence.shape == (len(FAN), 240)
    assert horror_above_comedy(evidence[FAN.liked].sum(axis=0)) > 0.8 or name in IMPERSONAL


def test_a_rating_with_no_time_scores_as_when_no_times_are_given(signal):
    undated = signal.score(FAN, EVERYTHING, np.full(240, np.nan))
    np.testing.assert_array_equal(undated, signal.score(FAN, EVERYTHING))


def test_members_are_never_kept_as_neighbours(data):
    public = np.arange(data.shape[0]) >= 50
    fitted = PARTS["kindred"].build("signals").fit(replace(data, public=public))
    turned = replace(data, public=public, stars=np.where(public[data.viewers], data.stars, 1))
    assert fitted.arrays["tastes.shape"][1] == public.sum()
    np.testing.assert_equal(PARTS["kindred"].build("signals").fit(turned).arrays, fitted.arrays)


def test_a_retriever_orders_the_catalogue_as_scoring_it_would(signal):
    scores = signal.score(FAN, EVERYTHING)[0]
    for number, column in enumerate(signal.columns):
        assert np.ptp(signal.score_all(FAN, column, 240)[0] - scores[:, number]) < 2e-3
