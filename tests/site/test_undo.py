import re

import pytest

from accounts.feedback import Feedback
from catalog.merging import merge_films
from catalog.models import Film
from tests.site.helpers import feedback_on, htmx


def tap(client, film, **data):
    """Taps, and gives the form data of the Undo button that comes back."""
    text = client.post(f"/films/{film.pk}/tap/", data, headers=htmx()).text
    return {"token": re.search(r'name="token" value="(.*?)"', text)[1]}


def test_undo_brings_back_what_the_tap_displaced_even_when_sent_twice(viewer, member, film):
    tap(viewer, film, stars="4.5")
    tap(viewer, film, tap="watchlist")
    rated_at = member.opinions.get().rated_at
    undo = tap(viewer, film, tap="dislike")
    assert feedback_on(member, film.pk) == Feedback(thumb=-1)
    for _ in range(2):
        viewer.post(f"/films/{film.pk}/undo/", undo)
        assert feedback_on(member, film.pk) == Feedback(stars=4.5, watchlist=True)
        assert member.opinions.get().rated_at == rated_at


def test_undoing_a_first_tap_leaves_no_trace(viewer, member, film):
    viewer.post(f"/films/{film.pk}/undo/", tap(viewer, film, tap="dismiss"))
    assert not member.opinions.exists()


def test_an_undo_works_only_for_its_own_member_and_film(viewer, member, other_member, film):
    undo = tap(viewer, film, tap="like")
    viewer.post(f"/films/{film.pk + 1}/undo/", undo)
    viewer.force_login(other_member)
    viewer.post(f"/films/{film.pk}/undo/", undo)
    assert feedback_on(member, film.pk) == Feedback(thumb=1)


@pytest.mark.parametrize(("token", "status"), [("", 400), ("old:token", 400), ("9" * 30, 302)])
def test_a_garbled_undo_is_no_error_of_the_site(viewer, film, token, status):
    assert viewer.post(f"/films/{film.pk}/undo/", {"token": token}).status_code == status


@pytest.mark.parametrize(
    ("first", "later", "left"),
    [
        ({"tap": "watchlist"}, {"stars": "4"}, Feedback(stars=4)),
        ({"stars": "2"}, {"stars": "4"}, Feedback(stars=4)),
        ({"tap": "like"}, {"tap": "watchlist"}, Feedback(watchlist=True)),
    ],
)
def test_undo_leaves_a_later_tap_from_another_tab(viewer, member, film, first, later, left):
    undo = tap(viewer, film, **first)
    tap(viewer, film, **later)
    viewer.post(f"/films/{film.pk}/undo/", undo)
    assert feedback_on(member, film.pk) == left


def test_undoing_again_leaves_the_same_tap_made_afresh_and_says_so(viewer, member, film):
    undo = tap(viewer, film, tap="like")
    viewer.post(f"/films/{film.pk}/undo/", undo)
    tap(viewer, film, tap="like")
    assert "Nothing to undo" in viewer.post(f"/films/{film.pk}/undo/", undo, headers=htmx()).text
    assert feedback_on(member, film.pk) == Feedback(thumb=1)


def test_undo_follows_a_film_into_a_merge(viewer, member, film):
    twin = Film.objects.create(title="Twin")
    tap(viewer, film, stars="4")
    undo = tap(viewer, twin, tap="like")
    merge_films(duplicate_id=twin.pk, kept_id=film.pk)
    viewer.post(f"/films/{twin.pk}/undo/", undo)
    assert feedback_on(member, film.pk) == Feedback(stars=4)
