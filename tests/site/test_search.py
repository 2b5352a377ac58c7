import pytest

from accounts.feedback import Tap
from catalog.models import Film
from catalog.search import search
from tests.site.helpers import films_of, give, queries_for, shown


def found(client, query):
    return [Film.objects.get(pk=pk) for pk in shown(client.get("/search/", {"q": query}))]


def test_a_guest_gets_the_order_of_content_alone(client, trained):
    assert shown(client.get("/search/?q=silent")) == list(search("silent", 48).ids)


def test_before_a_search_the_genres_that_are_not_banned_lead_to_browse(viewer):
    viewer.post("/genres/never/", {"genres": ["Horror"]})
    page = viewer.get("/search/").text
    assert 'href="/browse/?genre=Drama"' in page
    assert "genre=Horror" not in page


def test_plots_are_searched(client, catalogue):
    assert {film.genres[0] for film in found(client, "dinosaur")} == {"Animation"}


@pytest.mark.parametrize("genre", ["Horror", "Romance"])
def test_taste_orders_equally_good_matches(viewer, member, trained, genre):
    give(member, Tap.LIKE, [film for film in films_of(genre) if "Crimson" not in film.title][:6])
    assert found(viewer, "crimson")[0].genres == [genre]


def test_an_exact_title_is_first_even_when_disliked(viewer, member, trained, film):
    give(member, Tap.LIKE, films_of("Horror")[:6])
    give(member, Tap.DISLIKE, [film])
    assert found(viewer, film.title)[0] == film


def test_the_query_stays_text(client, catalogue):
    response = client.get("/search/", {"q": '"><qqq>\x00'})
    assert "&quot;&gt;&lt;qqq&gt;" in response.text


def test_an_overlong_query_is_refused_with_the_limit(client, catalogue):
    assert "at most 200 characters" in client.get("/search/", {"q": "a" * 201}).text


def test_more_matches_take_no_more_queries(viewer):
    assert queries_for(viewer, "/search/?q=horror") == queries_for(viewer, "/search/?q=otter")
