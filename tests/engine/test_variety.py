import numpy as np
import pytest

from recommender.engine.data.films import Films
from recommender.engine.data.franchises import first_parts
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.variety import varied


@pytest.mark.parametrize(
    ("first", "second", "continues"),
    [
        ("The Godfather", "The Godfather: Part II", True),
        ("Toy Story", "Toy Story 2", True),
        ("Alien", "Aliens", True),
        ("The Terminator", "Terminator 2: Judgment Day", True),
        ("The Matrix", "The Matrix Reloaded", True),
        ("Kill Bill: Vol. 1", "Kill Bill: Vol. 2", True),
        ("Harry Potter and the Sorcerer's Stone", "Harry Potter and the Goblet of Fire", True),
        ("Solaris", "Solaris", False),
        ("Big", "Big Fish", False),
        ("Apollo", "Apollo 13", False),
    ],
)
def test_sequels_are_told_from_remakes_and_namesakes(first, second, continues):
    firsts = first_parts([second, first], np.array([2003, 2000]), [["Drama"], ["Drama"]])
    assert firsts.tolist() == [int(continues), 1]


def metadata(titles, directors=None):
    size = len(titles)
    nothing = [[]] * size
    years = 1990.0 + np.arange(size)
    films = Films(
        np.arange(size), titles, years, nothing, [""] * size, directors or nothing, nothing, nothing
    )
    return FilmMetadata.from_totals(films, np.ones(size), np.full(size, 3.5))


SAGA = ["Saw", *(f"Saw {number}" for number in range(2, 8)), *"ABCDEFGHIJ"]


def test_a_sequel_leads_only_for_someone_who_has_seen_the_first_part():
    ranked, seen = np.array([1, 7, 8, 9, 10]), np.zeros(len(SAGA), bool)
    assert varied(ranked, 5, metadata(SAGA), seen) == [7, 1, 8, 9, 10]
    seen[0] = True
    assert varied(ranked, 5, metadata(SAGA), seen) == [1, 7, 8, 9, 10]


@pytest.mark.parametrize(
    "catalogue",
    [metadata(SAGA), metadata([*"ABCDEFGHIJKLMNOPQ"], [["Prolific"]] * 7 + [[]] * 10)],
    ids=["series", "director"],
)
def test_ten_places_hold_at_most_three_of_a_kind(catalogue):
    chosen = varied(np.arange(17), 10, catalogue, np.ones(17, bool))
    assert chosen == [0, 1, 2, *range(7, 14)]


def test_the_rules_give_way_when_nothing_else_is_left():
    assert len(varied(np.arange(7), 7, metadata(SAGA), np.zeros(len(SAGA), bool))) == 7
