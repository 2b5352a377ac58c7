import re

import pytest

from accounts.feedback import Tap
from catalog.models import Film
from tests.site.helpers import films_of, give, next_page, shown


@pytest.fixture
def horror(viewer, member, trained):
    """A lover of horror bans it, so that every list would otherwise be full of it."""
    films = films_of("Horror")
    viewer.post("/welcome/genres/", {"genres": ["Horror", "Drama"]})
    give(member, Tap.LIKE, films[:5])
    give(member, Tap.WATCHLIST, films[5:7])
    viewer.post("/genres/never/", {"genres": ["Horror"]})
    return films


def suggested(client, typed):
    text = client.get("/search/suggestions/", {"q": typed}).text
    return [int(film_id) for film_id in re.findall(r'id="suggestion-(\d+)"', text)]


def test_no_list_shows_a_banned_genre(viewer, horror):
    banned, first = {film.pk for film in horror}, horror[0].pk
    for url in ["/", "/browse/", "/browse/?dial=2", "/welcome/films/", "/search/?q=crimson"]:
        page = set(shown(viewer.get(url)))
        assert page
        assert not page & banned, url
    for url in [
        "/browse/?genre=Horror",
        "/browse/?watchlist=1",
        f"/browse/?like={first}",
        "/shuffle/?shuffle=Horror",
        "/search/?q=haunted",
        "/welcome/films/?q=haunted",
    ]:
        assert not set(shown(viewer.get(url))) & banned, url
    assert not set(shown(viewer.get(f"/films/{first}/"))[1:]) & banned
    assert not {*suggested(viewer, "haunt"), *suggested(viewer, "s")} & banned


def test_one_banned_genre_among_several_is_enough(viewer, horror):
    mixed = Film.objects.filter(pk=shown(viewer.get("/browse/"))[0])
    mixed.update(genres=["Comedy", "Horror"])
    assert mixed.get().pk not in shown(viewer.get("/browse/?genre=Comedy"))


def test_a_page_remembered_from_before_a_ban_is_not_shown_again(viewer):
    second = next_page(viewer.get("/browse/?genre=Drama"))
    assert shown(viewer.get(second))
    assert viewer.post("/genres/never/", {"genres": ["Drama"]}).url == "/welcome/genres/"
    assert not shown(viewer.get(second, follow=True))


def test_a_title_still_finds_its_film(viewer, horror):
    film = Film.objects.get(title="Golden Cellar")
    for query in ("golden cellar", "golden celar"):
        assert shown(viewer.get("/search/", {"q": query}))[0] == film.pk
    assert suggested(viewer, "golden cel")[0] == film.pk


def test_a_ban_replaces_a_preference_and_can_be_lifted(viewer, member, horror):
    member.refresh_from_db()
    assert (member.genres, member.banned_genres) == (["Drama"], ["Horror"])
    assert "Horror" not in viewer.get("/welcome/genres/").context["form"]["genres"].as_widget()
    viewer.post("/genres/never/", {})
    assert len(shown(viewer.get("/browse/?genre=Horror"))) == 24


def test_an_unknown_genre_is_named_and_the_ban_stands(viewer, member, horror):
    assert "Opera is not one" in viewer.post("/genres/never/", {"genres": ["Opera"]}).text
    member.refresh_from_db()
    assert member.banned_genres == ["Horror"]
