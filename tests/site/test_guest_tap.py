from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts import guest
from accounts.models import GuestTap, Member, Opinion
from catalog.merging import merge_films
from catalog.models import Film
from recommender.models import Explanation
from recommender.serving import explanation_log
from tests.conftest import PASSWORD
from tests.site.helpers import films_of, htmx, shown


def tap(client, films, name="like"):
    return [client.post(f"/films/{film.pk}/try/", {"tap": name}, headers=htmx()) for film in films]


def sign_up(client):
    client.post("/account/signup/", {"username": "newcomer", "password1": PASSWORD})
    return Member.objects.get(username="newcomer")


@pytest.mark.parametrize("genre", ["Horror", "Romance"])
def test_a_few_taps_give_a_guest_explained_picks(client, trained, genre):
    liked = films_of(genre)[:4]
    tap(client, liked)
    home = client.get("/")
    picks = Film.objects.filter(pk__in=shown(home)[:10])
    assert sum(film.genres == [genre] for film in picks) >= 8
    assert not {film.pk for film in liked} & set(shown(home))
    assert "Because you liked" in home.text
    why = client.get(f"/films/{shown(home)[0]}/why/")
    assert set(why.context["why"].films[0].genres) == {genre}
    explanation_log.flush()
    assert not Opinion.objects.exists()
    assert not Explanation.objects.exists()


def test_signing_up_keeps_the_taps_and_the_picks(client, trained):
    first, second, third, fourth = films_of("Comedy")[:4]
    tap(client, [third, first, first, fourth])
    tap(client, [second], "dislike")
    tap(client, [fourth], "unlike")
    before = shown(client.get("/"))
    kept = sign_up(client).opinions.order_by("rated_at").values_list("film", "thumb")
    assert list(kept) == [(third.pk, 1), (first.pk, 1), (second.pk, -1)]
    assert shown(client.get("/")) == before
    assert "Step 1 of 2" in client.get("/welcome/genres/").text
    assert "Step 2 of 2" in client.get("/welcome/films/").text


def test_logging_in_takes_over_nobodys_taps(client, member, film):
    tap(client, [film])
    client.post("/account/login/", {"login": member.username, "password": PASSWORD})
    assert "Picks for member" in client.get("/").text
    assert not member.opinions.exists()
    client.post("/account/logout/")
    assert (
        'aria-pressed="true"'
        not in client.get(f"/films/{film.pk}/").text.split("<main")[1].split("</main")[0]
    )


@pytest.mark.parametrize("merged", [False, True])
def test_a_film_removed_or_merged_in_the_meantime_spoils_nothing(client, trained, merged):
    gone, kept, heir, other = films_of("Drama")[:4]
    tap(client, [kept, gone])
    merge_films(duplicate_id=gone.pk, kept_id=heir.pk) if merged else gone.delete()
    for page in ("/", "/browse/", f"/films/{other.pk}/"):
        assert gone.title not in client.get(page).text
    assert {each.film for each in sign_up(client).opinions.all()} == {
        kept,
        heir if merged else kept,
    }


def test_of_two_taps_on_films_that_are_merged_the_later_counts(client, catalogue):
    first, second = films_of("Drama")[:2]
    tap(client, [first])
    tap(client, [second], "dislike")
    merge_films(duplicate_id=second.pk, kept_id=first.pk)
    assert list(sign_up(client).opinions.values_list("film", "thumb")) == [(first.pk, -1)]


def test_taps_sent_before_the_first_is_answered_are_all_kept(client, catalogue):
    client.get("/")
    films = films_of("Drama")[:3]
    for film in films:
        unanswered = Client()
        unanswered.cookies.load(client.cookies.output(header=""))
        tap(unanswered, [film])
    assert sign_up(client).opinions.count() == len(films)


def test_guests_are_apart_and_are_forgotten_two_weeks_after_their_last_tap(client, catalogue):
    first, second, third = films_of("Drama")[:3]
    tap(client, [first])
    tap(Client(), [second])
    GuestTap.objects.update(tapped_at=timezone.now() - timedelta(days=15))
    tap(client, [third])
    guest.forget_absent_guests()
    assert {each.film for each in sign_up(client).opinions.all()} == {first, third}
    assert not GuestTap.objects.exists()


def test_a_guests_page_left_open_saves_to_the_account(viewer, member, film):
    tap(viewer, [film])
    assert member.opinions.get().thumb == 1


@pytest.mark.parametrize(
    "data", [{"tap": "seen"}, {"stars": "4"}, {"tap": "like", "layout": "full"}]
)
def test_guests_have_only_thumbs(client, film, data):
    assert client.post(f"/films/{film.pk}/try/", data).status_code == 400


def test_the_tap_past_the_limit_is_refused_and_the_rest_stay(client, catalogue, monkeypatch):
    monkeypatch.setattr(guest, "MOST_TAPS", 2)
    refused = tap(client, films_of("Drama")[:3])[-1]
    assert "Guests can tap 2 films" in refused.text
    assert 'aria-pressed="true"' not in refused.text
    assert sign_up(client).opinions.count() == 2
