import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.arrays import best
from recommender.engine.data.labels import Labels
from recommender.engine.serving.film_metadata import FilmMetadata

# Multiples of 64 share their low bits.
ids = st.one_of(st.integers(0, 40), st.integers(0, 9).map(lambda n: 64 * n), st.integers(0, 2**62))
names = st.lists(st.text("aZé小🎬", max_size=2), max_size=4)


@given(st.lists(st.sampled_from([-2, -1, 0, 1, 2, np.nan]), max_size=60), st.integers(0, 70))
def test_the_best_come_highest_first_and_equals_in_their_order(scores, count):
    expected = sorted(range(len(scores)), key=lambda at: -np.nan_to_num(scores[at], nan=-9))[:count]
    assert best(np.array(scores, np.float32), count).tolist() == expected


@given(st.sets(ids).map(sorted), st.lists(ids))
def test_every_id_finds_its_row_or_none(known, asked):
    metadata, asked = FilmMetadata({"ids": np.array(known, np.int64)}), asked + known
    assert metadata.rows(asked).tolist() == [known.index(n) if n in known else -1 for n in asked]


@given(st.lists(names, min_size=1, max_size=8), names.map(set))
def test_stored_labels_know_which_films_carry_which_names(films, asked):
    labels = Labels.unpack("cast", Labels.of(films).pack("cast"))
    assert labels.counts(labels.find(asked)).tolist() == [len(asked & {*own}) for own in films]
    for film, own in enumerate(films):
        assert {*map(labels.name, labels.carried_by(film))} == {*own}
