"""Top tens on the real starter catalogue, for viewers whose right answers anyone can judge."""

from collections import Counter

import numpy as np
import pytest

HORROR = ["The Shining", "Halloween", "The Exorcist", "The Ring", "A Nightmare on Elm Street"]
FAMILY = ["Toy Story", "Finding Nemo", "The Lion King", "Shrek", "Aladdin"]
ART = ["Persona", "8 1/2", "The Seventh Seal", "Three Colors: Blue", "In the Mood For Love"]
LOUD = ["Armageddon", "Transformers", "Independence Day", "Twister", "The Rock"]
WIZARDS = [f"Harry Potter and the {name}" for name in ("Sorcerer's Stone", "Chamber of Secrets")]


def test_a_horror_fan_gets_horror(starter):
    assert starter.count(starter.top_ten(HORROR), "Horror") >= 6


def test_choosing_only_horror_gives_mostly_horror(starter):
    assert starter.count(starter.top_ten(genres=("Horror",)), "Horror") >= 7


def test_a_chosen_genre_outlasts_five_other_likes(starter):
    likes = ["Heat", "Casino", "Toy Story", "Amelie", "Fargo"]
    assert starter.count(starter.top_ten(likes, genres=("Horror",)), "Horror") >= 3


def test_a_parent_gets_family_films_and_no_horror(starter):
    picks = starter.top_ten(FAMILY)
    assert starter.count(picks, "Children") >= 7
    assert starter.count(picks, "Horror") == 0


def test_an_art_house_viewer_gets_admired_films_that_few_have_seen(starter):
    picks = starter.top_ten(ART)
    assert np.median(starter.data.counts[picks]) < 50
    assert starter.data.damped_means[picks].mean() > 3.8


def test_someone_who_disliked_blockbusters_gets_good_films_of_other_kinds(starter):
    picks = starter.top_ten(LOUD, stars=1.5)
    assert starter.count(picks, "Action") <= 3
    assert starter.data.damped_means[picks].mean() > 3.9


@pytest.mark.parametrize("likes", [HORROR, FAMILY, ART, WIZARDS, []])
def test_no_list_is_mostly_one_series_or_opens_on_a_sequel_out_of_turn(starter, likes):
    picks, firsts = starter.top_ten(likes), starter.films.first_parts
    assert max(Counter(firsts[picks]).values()) <= 3
    assert firsts[picks[0]] in [picks[0], *starter.rows(likes)]
