import pytest

from accounts import opinions
from accounts.feedback import Feedback
from accounts.models import Opinion
from catalog.merging import merge_films
from catalog.models import Film
from recommender.models import Explanation
from recommender.serving import explanation_log
from tests.site.helpers import feedback_on


@pytest.fixture
def film(catalogue):
    return Film.objects.first().pk


def test_a_change_touches_only_its_fields_and_follows_the_pages_rules(api, member, film):
    api.send("patch", f"opinions/{film}", thumb=1, story=3, watchlist=True)
    assert feedback_on(member, film) == Feedback(thumb=1, story=3, watchlist=True)
    assert api.send("patch", f"opinions/{film}", stars=1.5).json()["thumb"] == 0
    assert feedback_on(member, film) == Feedback(stars=1.5, story=3)
    api.send("delete", f"opinions/{film}")
    assert not member.opinions.exists()


@pytest.mark.parametrize(
    "body",
    [
        {"stars": 4.2},
        {"stars": 0},
        {"thumb": 2},
        {"strs": 4},
        {"seen": None},
        {"thumb": 1, "stars": 1},
    ],
)
def test_a_bad_change_is_refused_whole(api, member, film, body):
    assert api.send("patch", f"opinions/{film}", muted=True, **body).status_code == 422
    assert not member.opinions.exists()


def test_opinions_are_listed_latest_first_in_parts_and_only_ones_own(api, other_member):
    first, second, third = Film.objects.values_list("pk", flat=True)[:3]
    Opinion.objects.create(member=other_member, film_id=third, thumb=1)
    api.send("patch", f"opinions/{first}", stars=4)
    api.send("patch", f"opinions/{second}", seen=True)
    listed = api.get("opinions", limit=1, offset=1).json()
    assert listed["total"] == 2
    assert [(each["film_id"], each["opinion"]["stars"]) for each in listed["opinions"]] == [
        (first, 4)
    ]


def test_the_watchlist_can_be_added_to_twice_read_and_emptied(api, film):
    api.send("put", f"watchlist/{film}"), api.send("put", f"watchlist/{film}")
    assert [each["id"] for each in api.films("watchlist")] == [film]
    api.send("delete", f"watchlist/{film}")
    assert api.get("watchlist").json() == {"total": 0, "films": []}
    assert api.send("put", "watchlist/987654321").status_code == 404


def test_the_id_of_a_merged_film_stands_for_the_film_that_stayed(api, member, film):
    old = Film.objects.create(title="Twin").pk
    merge_films(duplicate_id=old, kept_id=film)
    api.send("patch", f"opinions/{old}", stars=4)
    assert feedback_on(member, film) == Feedback(stars=4)
    assert api.get(f"films/{old}").json()["id"] == film


@pytest.mark.parametrize(
    ("body", "logged"),
    [
        ({"dismissed": True}, "dismiss"),
        ({"watchlist": True, "seen": False}, "watchlist"),
        ({"thumb": -1, "stars": None, "seen": True}, "dislike"),
        ({"thumb": 1, "stars": 4.5}, "4.5 stars"),
        ({"story": 3}, "scored"),
        ({"muted": False}, ""),
    ],
)
def test_a_change_is_logged_in_the_pages_words(api, body, logged):
    [pick] = api.films("picks", count=1)
    api.send("patch", f"opinions/{pick['id']}", **body)
    explanation_log.flush()
    assert Explanation.objects.get().outcome == logged


def test_the_watchlist_holds_saved_films_of_a_banned_genre_as_its_page_does(api, member, film):
    api.send("put", f"watchlist/{film}")
    member.banned_genres = Film.objects.get(pk=film).genres
    member.save()
    listed = api.get("watchlist").json()
    assert (listed["total"], [each["id"] for each in listed["films"]]) == (1, [film])


def test_the_undo_of_an_earlier_tap_leaves_what_the_api_set_or_cleared(api, member, film):
    saved = opinions.change(member, film, {"stars": 2})
    muted = opinions.change(member, film, {"muted": True})
    api.send("patch", f"opinions/{film}", stars=5)
    assert opinions.undo(member, film, saved.edit_id).after == Feedback(stars=5, muted=True)
    api.send("delete", f"opinions/{film}")
    assert opinions.undo(member, film, muted.edit_id).after == Feedback()
