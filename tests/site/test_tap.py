import re

import pytest
from django.test import Client

from accounts.feedback import Feedback
from catalog.merging import merge_films
from catalog.models import Film
from recommender.models import Explanation
from recommender.serving import explanation_log
from tests.site.helpers import feedback_on, htmx, shown


@pytest.fixture
def url(film):
    return f"/films/{film.pk}/tap/"


@pytest.mark.parametrize(
    ("data", "feedback"),
    [
        ({"tap": "like"}, Feedback(thumb=1)),
        ({"tap": "dislike"}, Feedback(thumb=-1)),
        ({"tap": "seen"}, Feedback(seen=True)),
        ({"tap": "watchlist"}, Feedback(watchlist=True)),
        ({"tap": "dismiss"}, Feedback(dismissed=True)),
        ({"tap": "mute"}, Feedback(muted=True)),
        ({"stars": "3.5"}, Feedback(stars=3.5)),
        ({"score": "story 4"}, Feedback(story=4)),
        ({"score": "story 0"}, Feedback()),
    ],
)
def test_a_tap_is_saved_and_repeating_it_changes_nothing(viewer, member, film, url, data, feedback):
    for _ in range(2):
        viewer.post(url, data)
        assert feedback_on(member, film.pk) == feedback


def test_htmx_gets_the_pressed_button_and_an_undo(viewer, url):
    text = viewer.post(url, {"tap": "like"}, headers=htmx()).text
    assert re.search(r'value="unlike"[^>]*aria-pressed="true"', text)
    assert "Undo" in text
    assert "<html" not in text


def test_a_plain_form_returns_to_its_card(viewer, film, url):
    response = viewer.post(url, {"tap": "like"}, HTTP_REFERER="http://testserver/search/?q=a")
    assert response.url == f"http://testserver/search/?q=a#film-{film.pk}"
    assert f"Liked {film.title}." in viewer.get("/").text


def test_a_plain_form_never_returns_to_another_site(viewer, film, url):
    response = viewer.post(url, {"tap": "like"}, HTTP_REFERER="https://elsewhere.example/")
    assert response.url == f"/#film-{film.pk}"


@pytest.mark.parametrize(
    "data",
    [
        {},
        {"tap": "adore"},
        {"stars": "0"},
        {"stars": "3.3"},
        {"stars": "nan"},
        {"score": "music 4"},
        {"score": "story 6"},
        {"tap": "like", "stars": "1"},
        {"tap": "like", "layout": "stars"},
    ],
)
def test_a_garbled_tap_is_refused(viewer, member, url, data):
    assert viewer.post(url, data).status_code == 400
    assert not member.opinions.exists()


def test_an_unknown_film_is_not_found(viewer):
    for film_id in (999_999, 10**30):
        assert viewer.post(f"/films/{film_id}/tap/", {"tap": "like"}).status_code == 404


def test_a_tap_leaves_other_members_alone(viewer, other_member, url):
    viewer.post(url, {"tap": "like"})
    assert not other_member.opinions.exists()


def test_after_the_login_expires_the_viewer_is_told_that_nothing_was_saved(client, url):
    assert client.post(url, {"tap": "like"}, headers=htmx()).status_code == 401
    response = client.post(url, {"tap": "like"}, follow=True)
    assert response.request["PATH_INFO"] == "/account/login/"
    assert "not saved" in response.text


def test_a_tap_needs_the_csrf_token(member, url):
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(member)
    response = strict.post(url, {"tap": "like"})
    assert response.status_code == 403
    assert "That was not saved" in response.text


def test_the_log_learns_what_the_viewer_did(viewer):
    film_id = shown(viewer.get("/"))[0]
    viewer.post(f"/films/{film_id}/tap/", {"tap": "watchlist"})
    explanation_log.flush()
    assert Explanation.objects.get(film=film_id).outcome == "watchlist"


def test_a_tap_from_a_page_that_is_older_than_a_merge_reaches_the_kept_film(viewer, member, film):
    old = Film.objects.create(title="Twin").pk
    merge_films(duplicate_id=old, kept_id=film.pk)
    assert f"#card-{old}" in viewer.post(f"/films/{old}/tap/", {"tap": "like"}, headers=htmx()).text
    assert feedback_on(member, film.pk) == Feedback(thumb=1)
