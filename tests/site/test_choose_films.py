from collections import Counter

from catalog.models import Film
from tests.site.helpers import films_of, htmx, next_page, queries_for, shown

URL = "/welcome/films/"


def test_the_films_are_well_known_and_varied_within_the_chosen_genres(viewer):
    viewer.post("/welcome/genres/", {"genres": ["Horror", "Comedy"]})
    page = shown(viewer.get(URL))
    films = Film.objects.filter(pk__in=page)
    assert Counter(film.genres[0] for film in films) == {"Horror": 12, "Comedy": 12}
    assert {films_of("Horror")[0].pk, films_of("Comedy")[0].pk} <= set(page)
    assert len({film.year // 10 for film in films}) >= 3


def test_skipping_genres_still_offers_films_and_more_of_them(viewer):
    first = viewer.get(URL)
    assert len({*shown(first), *shown(viewer.get(next_page(first)))}) == 48


def test_the_set_holds_still_while_likes_are_counted(viewer):
    before = shown(viewer.get(URL))
    data = {"tap": "like", "layout": "tile"}
    assert "<b>1</b> liked" in viewer.post(f"/films/{before[0]}/tap/", data, headers=htmx()).text
    assert shown(viewer.get(URL)) == before


def test_a_film_that_already_has_stars_shows_them(viewer):
    viewer.post(f"/films/{shown(viewer.get(URL))[0]}/tap/", {"stars": "4.5"})
    assert "You gave 4.5" in viewer.get(URL).text


def test_search_finds_a_favourite_outside_the_set(viewer):
    obscure = films_of("Drama")[-1]
    assert shown(viewer.get(URL, {"q": obscure.title}))[0] == obscure.pk


def test_more_genres_take_no_more_queries(viewer):
    few = queries_for(viewer, URL)
    viewer.post("/welcome/genres/", {"genres": ["Horror", "Comedy", "Drama"]})
    assert queries_for(viewer, URL) == few
