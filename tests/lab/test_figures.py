import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import ndcg_score

from recommender.engine.dataset import Dataset
from recommender.engine.evaluation.metrics import ListMetrics, averaged, star_figures
from recommender.engine.evaluation.splits import consecutive_folds
from tests.engine import planted

FILMS = st.integers(0, 29)


def test_errors_match_a_worked_example():
    figures = star_figures(np.array([1.0, 2, 3]), np.array([1.0, 3, 2]), stars_per_mark=0.5)
    rmse = (2 / 3) ** 0.5
    expected = {"rmse": rmse, "mae": 2 / 3, "own_rmse": 2 * rmse, "own_mae": 4 / 3}
    assert figures == pytest.approx({"ratings": 3, "correlation": 0.5, **expected})


def test_a_constant_guess_has_no_correlation():
    assert "correlation" not in star_figures(np.full(3, 3.5), np.array([1.0, 3, 2]))


def test_list_measures_match_a_worked_example():
    # Of four viewers, all rated the first film, and one of them the second.
    training = Dataset.of(
        planted.catalogue(),
        viewers=np.array([0, 1, 2, 3, 0]),
        film_ids=np.array([1, 1, 1, 1, 2]),
        stars=np.full(5, 4.0),
        times=np.zeros(5),
    )
    lists, liked = [np.array([0, 1]), np.array([7])], [np.array([1, 5]), np.array([], int)]
    second = 1 / np.log2(3)
    assert ListMetrics(training).figures(lists, liked) == pytest.approx(
        {
            "lists": 1,
            "precision": 0.1,
            "recall": 0.5,
            "ndcg": second / (1 + second),
            "coverage": 2 / 240,
            "novelty": (0 + 2) / 2,
            "diversity": 1 - 1 / 2,
        }
    )


@given(st.permutations(range(30)), st.sets(FILMS, min_size=1))
def test_ndcg_agrees_with_scikit_learn(source, ranked, liked):
    ours = ListMetrics(source.data).figures([np.array(ranked[:10])], [np.array([*liked])])["ndcg"]
    theirs = ndcg_score([[film in liked for film in ranked]], [range(30, 0, -1)], k=10)
    assert ours == pytest.approx(theirs)


def test_folds_are_averaged_by_their_counts():
    folds = [{"ratings": 1, "mae": 1.0}, {"ratings": 3, "mae": 2.0}, {}]
    assert averaged(folds) == {"ratings": 4, "mae": 1.75}


@given(st.integers(10, 500), st.integers(2, 10))
def test_folds_are_even_and_hide_each_rating_once(ratings, count):
    hidden = np.array([fold.hidden for fold in consecutive_folds(np.arange(ratings), count)])
    assert (hidden.sum(axis=0) == 1).all()
    assert np.ptp(hidden.sum(axis=1)) <= 1
