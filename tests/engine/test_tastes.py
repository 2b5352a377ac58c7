import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.serving.tastes import Taste, shared_out
from tests.engine.planted import ids_of, viewer

HORROR, COMEDY = map(ids_of, ("Horror", "Comedy"))


def taste(rows, share):
    return Taste(np.isin(np.arange(30), rows), share)


def test_a_taste_that_falls_behind_puts_in_its_own_films():
    tastes = [taste([0, 1, 2, 3], 0.4), taste([26, 27, 28, 29], 0.4)]
    rows = list(shared_out(range(30), tastes, [iter([0, 1, 2, 3]), iter([29, 28, 27, 26])]))
    assert rows[:10] == [0, 29, 1, 28, 2, 3, 27, 4, 26, 5]


@given(st.lists(st.lists(st.integers(0, 29), unique=True), max_size=3))
def test_sharing_out_neither_loses_nor_repeats_a_film(kinds):
    rows = shared_out(range(30), [taste(own, 0.25) for own in kinds], [*map(iter, kinds)])
    assert sorted(rows) == list(range(30))


@pytest.mark.parametrize(("earlier", "later"), [(HORROR, COMEDY), (COMEDY, HORROR)])
def test_an_earlier_taste_keeps_its_share_beside_a_later_one(model, earlier, later):
    picks = model.recommender_for(viewer([*earlier[:12], *later[:12]])).top(10)
    assert min(np.isin(picks, own).sum() for own in (earlier, later)) >= 4


def test_a_taste_brings_in_nothing_that_is_filtered_out(model):
    picks = model.recommender_for(viewer([*HORROR[:4], *COMEDY[:4]])).top(10, among=COMEDY)
    assert len(set(picks) & set(COMEDY)) == 10
