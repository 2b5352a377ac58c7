"""Movie night's mathematics, on opinions that are set by hand."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.data.films import Films
from recommender.engine.history import Viewer
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.group import WEAKEST_STARS, Attendee, choose_together

IDS = np.arange(100)
NOTHING = [()] * len(IDS)
FILMS = Films(
    IDS, [f"{n}x" for n in IDS], np.full(100, 2000.0), NOTHING, [""] * 100, *[NOTHING] * 3
)
MODEL = SimpleNamespace(metadata=FilmMetadata.from_totals(FILMS, np.ones(100), np.full(100, 3.5)))


@dataclass
class Opinions:
    """Stands in for a `Recommender`."""

    order: np.ndarray
    predicted: np.ndarray

    def candidates(self, among):
        return among.tolist()

    def scores(self, ids):
        return self.order[ids]

    def stars(self, ids):
        return self.predicted[ids]


def person(order, stars=None, **more):
    return Attendee(
        Viewer(), Opinions(order, np.full(100, 4.0) if stars is None else stars), **more
    )


def picks(*people, count=5):
    return [choice.film_id for choice in choose_together(MODEL, people, count, IDS)]


def test_a_film_that_both_would_like_beats_each_ones_favourite():
    first, second = np.full((2, len(IDS)), 0.1)
    first[[1, 3]] = second[[2, 3]] = 0.9, 0.7
    assert picks(person(first), person(second))[0] == 3


def test_a_film_that_all_have_saved_beats_one_that_only_one_has():
    falling = np.linspace(0.9, 0.1, len(IDS))
    order = picks(person(falling, watchlist=[20, 30]), person(falling, watchlist=[30]), count=100)
    assert order.index(30) == 0
    assert order.index(20) < 20


@given(st.integers(0, 1000), st.integers(2, 6))
def test_every_film_is_picked_once_but_for_anyones_duds(seed, size):
    random = np.random.default_rng(seed)
    stars = random.uniform(2, 5, (size, len(IDS)))
    people = [person(random.random(len(IDS)), own, watchlist=[1, 2, 3]) for own in stars]
    assert sorted(picks(*people, count=100)) == list(IDS[(stars >= WEAKEST_STARS).all(axis=0)])


@given(st.integers(0, 1000), st.integers(2, 3))
def test_no_film_stands_above_one_that_looks_better_for_everyone(seed, size):
    random = np.random.default_rng(seed)
    people = [person(random.random(100), random.uniform(3, 4, 100)) for _ in range(size)]
    stars = np.array([choice.stars for choice in choose_together(MODEL, people, 13, IDS)]).round(1)
    for place, own in enumerate(stars):
        assert not ((stars[place:] >= own).all(axis=1) & (stars[place:] > own).any(axis=1)).any()


def test_only_a_watchlist_that_the_page_mentions_excuses_fewer_stars():
    falling, stars = np.linspace(0.9, 0.1, len(IDS)), np.where(IDS == 0, 3.5, 4)
    saver, other = person(falling, stars, watchlist=[0]), person(falling, stars)
    assert picks(saver, saver) == [0, 1, 2, 3, 4]
    assert picks(saver, other) == [1, 2, 3, 4, 0]
