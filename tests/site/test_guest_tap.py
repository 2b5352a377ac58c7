import pytest

from accounts import guest
from accounts.models import Member, Opinion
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


def test_a_film_removed_in_the_meantime_spoils_nothing(client, catalogue):
    gone, kept = films_of("Drama")[:2]
    tap(client, [gone, kept])
    gone.delete()
    assert client.get("/").status_code == 200
    assert sign_up(client).opinions.get().film == kept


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
