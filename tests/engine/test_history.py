import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.history import History

moments = st.lists(st.integers(0, 5), min_size=1, max_size=30).map(sorted)


def history(times):
    return History.of(np.arange(len(times)), np.full(len(times), 4.0), np.array(times, float))


def test_weights_halve_with_each_half_life():
    np.testing.assert_allclose(history([1, 2, 3]).recency(1), [[0.25, 0.5, 1]])


@given(moments)
def test_films_of_one_moment_weigh_the_same_and_later_ones_more(times):
    steps = np.diff(history(times).recency(3)[0])
    assert (np.sign(steps) == np.sign(np.diff(times))).all()


def test_an_undated_history_has_no_latest_film():
    assert np.ptp(history([np.nan] * 50).recency(3)) == 0


@given(moments, st.integers(1, 8))
def test_each_version_reads_its_own_last_films(times, count):
    cuts = np.arange(len(times) + 1)
    positions, lengths, runs = history(times).up_to(np.tile(cuts, 2)).latest_runs(count)
    assert len(positions) == len(cuts)
    for cut, run in zip(np.tile(cuts, 2), runs, strict=True):
        assert positions[run, : lengths[run]].tolist() == list(range(cut))[-count:]


@given(moments, st.sampled_from([2, 15, 100]), st.integers(0, 29))
def test_a_moment_shares_out_what_its_films_would_weigh_apart(times, half_life, left_out):
    kept = np.arange(len(times)) != left_out
    apart = 0.5 ** (np.arange(kept.sum())[::-1] / half_life)
    moments = np.array(times)[kept]
    weights = history(times).without_each(np.array([left_out])).recency(half_life)[0]
    expected = [apart[moments == moment].mean() for moment in moments]
    np.testing.assert_allclose(weights[kept], expected, rtol=1e-4)
    assert not weights[~kept].any()
