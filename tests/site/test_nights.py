import numpy as np
import pytest
from django.test import Client

from accounts.feedback import Tap
from recommender.engine.serving.group import Attendee, OutOfFold
from recommender.models import Night
from recommender.serving.personaliser import Personaliser
from recommender.web.nights import seating
from tests.site.helpers import films_of, give, htmx, queries_for, shown


@pytest.fixture
def night(viewer):
    viewer.post("/nights/", {"name": "Friday"})
    return Night.objects.get()


@pytest.fixture
def link(night):
    return f"/nights/join/{night.invitation}/"


@pytest.fixture
def url(night):
    return night.get_absolute_url()


@pytest.fixture
def outsider(other_member):
    client = Client()
    client.force_login(other_member)
    return client


@pytest.fixture
def friend(outsider, link):
    outsider.post(link)
    return outsider


def test_only_the_button_joins_and_pressing_it_twice_is_harmless(outsider, night, link, url):
    assert "will see" in outsider.get(link).text
    assert outsider.get(url).status_code == 404
    for _ in range(2):
        assert outsider.post(link).url == url
    assert night.seats.count() == 2
    assert outsider.get(link).url == url


def test_a_guest_is_sent_to_log_in_and_back(night, link):
    assert f"/account/login/?next={link}" in Client().get(link).text
    assert Client().post(link).url.startswith("/account/login/")
    assert night.seats.count() == 1


def test_an_outsider_can_do_nothing(outsider, night, url):
    for action in ("leave", "rewatches", "renew", f"seats/{night.seats.get().pk}/remove"):
        assert outsider.post(f"{url}{action}/").status_code == 404
    assert "Friday<" not in outsider.get("/nights/").text


def test_only_the_host_replaces_the_link_or_removes_someone(viewer, friend, night, link, url):
    host, guest = night.seats.all()
    assert friend.post(f"{url}renew/").status_code == 403
    assert friend.post(f"{url}seats/{host.pk}/remove/").status_code == 403
    viewer.post(f"{url}seats/{guest.pk}/remove/")
    assert friend.get(url).status_code == friend.post(link).status_code == 404


def test_a_replaced_link_stops_working(viewer, outsider, link, url):
    new_link = viewer.post(f"{url}renew/", follow=True).context["link"]
    assert "This invitation is over" in outsider.get(link).text
    assert outsider.get(new_link).status_code == 200


def test_the_host_hands_over_and_the_last_one_out_ends_it(viewer, friend, other_member, url):
    viewer.post(f"{url}leave/")
    assert viewer.get(url).status_code == 404
    assert Night.objects.get().host == other_member
    assert not shown(friend.get(url))
    friend.post(f"{url}leave/")
    assert not Night.objects.exists()


def test_limits_are_named(viewer, outsider, night, link, monkeypatch):
    monkeypatch.setattr(seating, "MOST_SEATS", 1)
    monkeypatch.setattr(seating, "MOST_HOSTED", 1)
    assert "is full" in outsider.post(link, follow=True).text
    assert "already host 1" in viewer.post("/nights/", {"name": "Saturday"}).text
    assert Night.objects.get().seats.count() == 1


def test_the_waiting_host_is_moved_on_when_someone_joins(viewer, outsider, link, url):
    assert viewer.get(url, headers=htmx("waiting")).status_code == 204
    outsider.post(link)
    assert url in viewer.get(url, headers=htmx("waiting"))["HX-Location"]


def test_picks_respect_the_friend_and_name_none_of_their_films(viewer, friend, other_member, url):
    liked, dismissed = films_of("Action")[:3], films_of("Drama")[:3]
    give(other_member, Tap.LIKE, liked)
    give(other_member, Tap.DISMISS, dismissed)
    friend.post("/genres/never/", {"genres": ["Comedy"]})
    response = viewer.get(url)
    assert len(shown(response)) == 13
    for film in [*liked, *dismissed, *films_of("Comedy")]:
        assert film.title not in response.text
    assert [fit.name for fit in response.context["picks"][0].fits] == ["You", "other"]
    assert 'aria-pressed="true"' not in response.text.split("<footer")[0]


def test_a_shared_watchlist_leads_and_a_private_one_is_not_named(
    viewer, member, friend, other_member, url
):
    *_, private, shared = shown(viewer.get(url))
    friend.post(f"/films/{private}/tap/", {"tap": "watchlist"})
    for client in (viewer, friend):
        client.post(f"/films/{shared}/tap/", {"tap": "watchlist"})
    notes = [pick.note for pick in viewer.get(url).context["picks"]]
    assert shown(viewer.get(url))[0] == shared
    assert notes == ["On both watchlists"] + [""] * 12


def test_a_rewatch_needs_the_consent_of_whoever_has_seen_it(viewer, friend, url):
    loved, hated = shown(viewer.get(url))[:2]
    friend.post(f"/films/{loved}/tap/", {"tap": "like"})
    friend.post(f"/films/{hated}/tap/", {"stars": "3"})
    viewer.post(f"{url}rewatches/", {"rewatches": "yes"})
    assert loved not in shown(viewer.get(url))
    friend.post(f"{url}rewatches/", {"rewatches": "yes"})
    assert loved in shown(viewer.get(url))
    assert hated not in shown(viewer.get(url))


def test_a_film_that_was_rated_and_then_dismissed_is_no_rewatch(viewer, friend, url):
    film = shown(viewer.get(url))[0]
    friend.post(f"{url}rewatches/", {"rewatches": "yes"})
    friend.post(f"/films/{film}/tap/", {"stars": "5"})
    assert film in shown(viewer.get(url))
    friend.post(f"/films/{film}/tap/", {"tap": "dismiss"})
    assert film not in shown(viewer.get(url))


def test_the_stars_and_order_of_a_rewatch_do_not_give_its_rating_away(
    trained, viewer, member, friend, other_member, url
):
    seen, twin, *others = films_of("Horror")[:8]
    for each in (member, other_member):
        give(each, Tap.LIKE, others)
    friend.post(f"{url}rewatches/", {"rewatches": "yes"})
    friend.post(f"/films/{seen.pk}/tap/", {"tap": "like"})
    predictions = set()
    for stars in (3.5, 4, 5):
        other_member.opinions.filter(film=seen).update(stars=stars)
        picks = {
            pick.card.id: pick for pick in viewer.get(f"{url}?until={seen.year}").context["picks"]
        }
        theirs = Personaliser(other_member)
        predictor = OutOfFold(theirs.live.model, Attendee(theirs.viewer, theirs.recommender))
        scores = predictor.scores(np.array([seen.pk, twin.pk]))
        assert scores[1] == pytest.approx(theirs.recommender.scores([twin.pk])[0], abs=1e-4)
        predictions.add((round(picks[seen.pk].fits[1].stars, 3), round(scores[0], 3)))
    assert len(predictions) == 1


def test_a_genre_filter_still_fills_the_page(viewer, friend, url):
    page = shown(viewer.get(f"{url}?genre=Drama"))
    assert len(page) == 13
    assert set(page) <= {film.pk for film in films_of("Drama")}


def test_names_stay_text(viewer, friend, link, url):
    Night.objects.update(name='"><qq>')
    for response in (viewer.get(url), viewer.get("/nights/"), Client().get(link)):
        assert "&lt;qq&gt;" in response.text
        assert "<qq>" not in response.text


def test_longer_histories_take_no_more_queries(viewer, friend, other_member, url):
    few = queries_for(viewer, url)
    give(other_member, Tap.LIKE, films_of("Drama")[:15])
    assert queries_for(viewer, url) == few
