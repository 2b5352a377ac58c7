import re

from accounts.feedback import Feedback, Tap
from catalog.models import Film
from tests.site.helpers import feedback_on, films_of, give, htmx, queries_for, shown


def test_a_guest_sees_details_and_similar_films(client, trained, film):
    response = client.get(film.get_absolute_url())
    for detail in (film.title, film.overview, *film.directors, *film.cast):
        assert detail in response.text
    similar = Film.objects.filter(pk__in=shown(response)[1:]).exclude(pk=film.pk)
    assert sum(each.genres == film.genres for each in similar) >= 9
    assert "/tap/" not in response.text


def test_a_member_sees_half_stars_and_why_it_may_suit_them(viewer, member, trained, film):
    give(member, Tap.LIKE, [each for each in films_of("Action")[:4] if each != film])
    response = viewer.get(film.get_absolute_url())
    halves = re.findall(r'name="stars" value="(.*?)"', response.text)
    assert halves == ["0.5", "1", "1.5", "2", "2.5", "3", "3.5", "4", "4.5", "5"]
    assert "Is it <em>for you?" in response.text
    assert response.context["why"].films


def test_a_rated_film_shows_the_members_own_stars_and_nobody_elses(viewer, other_member, film):
    viewer.post(f"/films/{film.pk}/tap/", {"stars": "3.5"})
    assert 'aria-pressed="true" aria-label="3.5 stars"' in viewer.get(film.get_absolute_url()).text
    viewer.force_login(other_member)
    assert "Clear stars" not in viewer.get(film.get_absolute_url()).text


def test_a_film_added_since_training_has_a_page(viewer, trained):
    new = Film.objects.create(title="Just Out")
    assert "New to the catalogue" in viewer.get(new.get_absolute_url()).text


def test_an_unknown_film_gets_the_designed_page(viewer):
    response = viewer.get("/films/999999/")
    assert response.status_code == 404
    assert "Not showing here" in response.text


def test_a_longer_history_takes_no_more_queries(viewer, member, trained, film):
    others = [each for each in films_of("Action") if each != film]
    give(member, Tap.LIKE, others[:1])
    few = queries_for(viewer, film.get_absolute_url())
    give(member, Tap.LIKE, others[1:15])
    assert queries_for(viewer, film.get_absolute_url()) == few


def test_a_poster_takes_the_place_of_the_title_card(client, film):
    Film.objects.filter(pk=film.pk).note(poster="0a" * 12)
    assert '<div class="poster"><img class="title-card"' in client.get(film.get_absolute_url()).text


def test_a_score_is_shown_undone_and_leaves_a_rating_alone(viewer, member, film):
    viewer.post(f"/films/{film.pk}/tap/", {"stars": "4"})
    data = {"score": "visuals 2", "layout": "scored"}
    answer = viewer.post(f"/films/{film.pk}/tap/", data, headers=htmx())
    assert 'aria-pressed="true" aria-label="Visuals, 2 out of 5"' in answer.text
    assert feedback_on(member, film.pk) == Feedback(stars=4, visuals=2)
    viewer.post(f"/films/{film.pk}/undo/", {"token": answer.context["undo"].split()[2]})
    assert feedback_on(member, film.pk) == Feedback(stars=4)
