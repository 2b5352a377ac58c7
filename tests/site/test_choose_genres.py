import re

from accounts.feedback import Tap
from tests.site.helpers import give

URL = "/welcome/genres/"


def test_a_newcomer_saves_genres_and_goes_on_to_films(viewer, member, other_member):
    for _ in range(2):
        assert viewer.post(URL, {"genres": ["Horror", "Drama"]}).url == "/welcome/films/"
    member.refresh_from_db()
    other_member.refresh_from_db()
    assert (member.genres, other_member.genres) == (["Drama", "Horror"], [])


def test_genres_can_be_changed_and_cleared_later(viewer, member, film):
    viewer.post(URL, {"genres": ["Horror"]})
    give(member, Tap.LIKE, [film])
    assert re.findall(r'value="(\w+)"[^>]* checked', viewer.get(URL).text) == ["Horror"]
    assert viewer.post(URL, {}).url == "/"
    member.refresh_from_db()
    assert member.genres == []


def test_an_unknown_genre_is_named_and_nothing_is_saved(viewer, member):
    assert "Opera is not one" in viewer.post(URL, {"genres": ["Horror", "Opera"]}).text
    member.refresh_from_db()
    assert member.genres == []
