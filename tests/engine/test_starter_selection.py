"""What is picked, passed over and promised on the real starter catalogue."""

import numpy as np
import pytest

from recommender.engine.history import Viewer
from recommender.engine.serving.verdicts import Verdict

AUSTEN = ["Sense and Sensibility", "Pride & Prejudice", "Emma", "Persuasion"]
HORROR = ["The Shining", "Halloween", "The Exorcist", "A Nightmare on Elm Street"]
CHILD = ["Babe", "Toy Story", "The Lion King", "Aladdin", "Beauty and the Beast"]
CRIME = [
    *("Pulp Fiction", "Goodfellas", "The Godfather", "Casino"),
    *("Scarface", "Fight Club", "The Departed", "Snatch"),
]


def recommender(starter, rows, stars):
    times = 1.8e9 + 30.0 * np.arange(len(rows))
    viewer = Viewer(starter.films.ids[rows], np.broadcast_to(stars, len(rows)), times)
    return starter.model.recommender_for(viewer)


def test_someone_who_has_seen_the_canon_gets_no_leftovers(starter):
    seen = np.argsort(-starter.data.counts)[:1500]
    stars = (2 * starter.data.damped_means[seen]).round() / 2
    heavy = recommender(starter, seen, stars)
    picks = heavy.top(100)
    assert len(set(picks)) == 100
    assert starter.data.counts[starter.model.metadata.rows(picks[:13])].min() > 3
    assert heavy.stars(picks[:13]).round(1).min() >= stars.mean() - 0.25


@pytest.mark.parametrize("likes", [AUSTEN + HORROR, HORROR + AUSTEN], ids=["horror last", "first"])
def test_period_dramas_and_horror_films_each_get_their_share(starter, likes):
    picks = starter.top_ten(likes)
    assert starter.count(picks, "Romance") >= 3
    assert starter.count(picks, "Horror") >= 3


def test_disliking_eight_crime_films_does_not_bring_a_ninth(starter):
    picks = starter.top_ten(CRIME, stars=1.5)
    assert starter.rows(["Reservoir Dogs"])[0] not in picks
    assert starter.count(picks, "Crime") <= 4


def test_a_childs_taste_makes_no_strong_match_of_a_serial_killer(starter):
    (film,) = starter.films.ids[starter.rows(["The Silence of the Lambs"])]
    assert recommender(starter, starter.rows(CHILD), 4.5).verdict(film) is not Verdict.STRONG
