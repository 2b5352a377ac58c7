import pytest

from accounts.feedback import Tap
from tests.site.helpers import films_of, give, next_page, queries_for, shown


def test_it_lists_the_members_own_films_latest_first(viewer, member, other_member):
    first, second, theirs = films_of("Drama")[:3]
    assert "Nothing saved yet" in viewer.get("/watchlist/").text
    give(member, Tap.WATCHLIST, [first, second])
    give(other_member, Tap.WATCHLIST, [theirs])
    assert shown(viewer.get("/watchlist/")) == [second.pk, first.pk]


def test_removing_films_between_pages_skips_nothing(viewer, member):
    films = films_of("Drama")
    give(member, Tap.WATCHLIST, films)
    member.opinions.update(updated_at="2020-01-01T00:00Z")
    page = viewer.get("/watchlist/")
    give(member, Tap.SEEN, films[-5:])
    rest = viewer.get(next_page(page))
    assert shown(page) + shown(rest) == [film.pk for film in reversed(films)]
    assert next_page(rest) is None


@pytest.mark.parametrize("path", ["/watchlist/", "/history/"])
def test_a_garbled_position_is_refused(viewer, path):
    for after in ("yesterday", "0001-01-01T00:00:00+14:00_1", "9999-12-31T23:59:59-14:00_1", "_"):
        assert viewer.get(path, {"after": after}).status_code == 400
    for after in ("2020-01-01_1", f"2020-01-01T00:00Z_{10**30}", f"2020-01-01T00:00Z_{-(10**30)}"):
        assert viewer.get(path, {"after": after}).status_code == 200


def test_more_films_take_no_more_queries(viewer, member):
    give(member, Tap.WATCHLIST, films_of("Drama")[:1])
    few = queries_for(viewer, "/watchlist/")
    give(member, Tap.WATCHLIST, films_of("Comedy"))
    assert queries_for(viewer, "/watchlist/") == few
