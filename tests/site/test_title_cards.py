from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.text.genres import GENRES
from recommender.web.titlecards.drawing import title_card
from recommender.web.titlecards.styles import STYLES

titles = st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), max_size=300)
years = st.none() | st.integers(1890, 2030)
genre_lists = st.lists(st.sampled_from([*GENRES, "Unheard-of"]), max_size=4).map(tuple)


def lines(card):
    return list(ElementTree.fromstring(card).iter("text"))


def luminance(colour):
    channels = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@given(titles, years, genre_lists)
def test_any_title_gives_well_formed_svg_with_its_lines_on_the_card(title, year, genres):
    for line in lines(title_card(title, year, genres)):
        assert 0 < int(line.get("y")) < 300


@pytest.mark.parametrize("genre", STYLES)
def test_every_motif_is_well_formed_and_varies_with_the_dice(genre):
    inks = STYLES[genre].palettes[0]
    for motif in STYLES[genre].motifs:
        drawings = {motif(Random(seed), inks) for seed in range(10)}
        assert len(drawings) > 1, motif
        assert all(len(ElementTree.fromstring(f"<g>{each}</g>")) for each in drawings)


def test_the_whole_title_is_lettered():
    card = title_card("The Long Way Round: Tom & Tim Return", 2001, ("Drama",))
    lettered = " ".join(line.text for line in lines(card))
    assert lettered.lower() == "the long way round tom & tim return"


def test_a_film_always_gets_the_same_card():
    film = ("Heat", 1995, ("Crime",))
    assert title_card.__wrapped__(*film) == title_card.__wrapped__(*film)


def test_twelve_films_of_one_genre_and_year_all_get_different_art():
    cards = [title_card(f"Night {number}", 1985, ("Horror",)) for number in range(12)]
    assert len({card.partition("<text")[0] for card in cards}) == 12


@pytest.mark.parametrize("genre", STYLES)
def test_lettering_stands_out_from_its_ground(genre):
    for palette in STYLES[genre].palettes:
        dark, light = sorted(map(luminance, (palette.ground, palette.ink)))
        assert (light + 0.05) / (dark + 0.05) >= 4, palette
