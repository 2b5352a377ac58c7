import re

from accounts.feedback import Feedback
from accounts.opinions import stance_of
from tests.site.helpers import htmx


def tap(client, film, **data):
    """Taps, and gives the form data of the Undo button that comes back."""
    text = client.post(f"/films/{film.pk}/tap/", data, headers=htmx()).text
    return {"token": re.search(r'name="token" value="(.*?)"', text)[1]}


def test_undo_brings_back_what_the_tap_displaced_even_when_sent_twice(viewer, member, film):
    tap(viewer, film, stars="4.5")
    tap(viewer, film, tap="watchlist")
    rated_at = member.opinions.get().rated_at
    undo = tap(viewer, film, tap="dislike")
    assert stance_of(member, film.pk) == Feedback(thumb=-1)
    for _ in range(2):
        viewer.post(f"/films/{film.pk}/undo/", undo)
        assert stance_of(member, film.pk) == Feedback(stars=4.5, watchlist=True)
        assert member.opinions.get().rated_at == rated_at


def test_undoing_a_first_tap_leaves_no_trace(viewer, member, film):
    viewer.post(f"/films/{film.pk}/undo/", tap(viewer, film, tap="dismiss"))
    assert not member.opinions.exists()


def test_an_undo_works_only_for_its_own_member_and_film(viewer, other_member, film):
    undo = tap(viewer, film, tap="like")
    assert viewer.post(f"/films/{film.pk + 1}/undo/", undo).status_code == 400
    viewer.force_login(other_member)
    assert viewer.post(f"/films/{film.pk}/undo/", undo).status_code == 400
