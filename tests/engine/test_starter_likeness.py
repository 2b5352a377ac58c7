"""Similar films and reasons on the real starter catalogue, which has no plots or people."""

import numpy as np
import pytest

from recommender.engine.history import Viewer


def similar(starter, title):
    ids = starter.films.ids[starter.rows([title])]
    return starter.model.metadata.rows(starter.model.recommender_for(Viewer()).similar(ids, 10))


def cited(starter, title, liked):
    rows = starter.rows(liked)
    times = 1.8e9 + 86400.0 * np.arange(len(rows))
    viewer = Viewer(starter.films.ids[rows], np.full(len(rows), 4.5), times)
    (pick,) = starter.model.recommender_for(viewer).explain(
        starter.films.ids[starter.rows([title])]
    )
    return [starter.films.titles[row] for row in starter.model.metadata.rows(pick.reason.film_ids)]


@pytest.mark.parametrize(
    ("title", "genre"), [("Toy Story", "Animation"), ("Halloween", "Horror"), ("Platoon", "War")]
)
def test_similar_films_are_of_its_kind_and_not_obscure(starter, title, genre):
    rows = similar(starter, title)
    assert starter.count(rows, genre) >= 7
    assert starter.data.counts[rows].min() >= 3


def test_films_that_everyone_rated_at_one_time_are_not_similar_for_that(starter):
    assert {*starter.rows(["True Lies", "Dances with Wolves"])}.isdisjoint(
        similar(starter, "Apollo 13")
    )


@pytest.mark.parametrize(
    ("title", "unlike"),
    [
        ("Lost in Translation", "Home Alone 2: Lost in New York"),
        ("Black Swan", "Black Sheep"),
        ("Schindler's List", "Lars and the Real Girl"),
        ("The Silence of the Lambs", "Babe"),
    ],
)
def test_a_like_that_is_nothing_like_the_pick_is_not_cited(starter, title, unlike):
    assert cited(starter, title, [unlike]) == []
    assert unlike not in cited(starter, title, ["Fargo", "Amadeus", "Memento", unlike])
