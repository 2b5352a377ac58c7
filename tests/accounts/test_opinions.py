import pytest
from django.http import Http404

from accounts import opinions
from accounts.feedback import Tap
from catalog.models import Film


@pytest.fixture
def tap(member):
    film = Film.objects.create(title="Heat")

    def tap(which):
        opinions.change(member=member, film_id=film.pk, how=lambda feedback: feedback.after(which))
        return member.opinions.first()

    return tap


def test_only_a_change_of_rating_moves_its_date(tap):
    assert tap(Tap.SEEN).rated_at is None
    liked_at = tap(Tap.LIKE).rated_at
    assert tap(Tap.LIKE).rated_at == tap(Tap.MUTE).rated_at == liked_at
    assert tap(Tap.DISLIKE).rated_at > liked_at
    assert tap(Tap.UNDISLIKE).rated_at is None


def test_an_opinion_that_says_nothing_is_not_kept(tap):
    assert tap(Tap.UNLIKE) is None
    assert tap(Tap.WATCHLIST) is not None
    assert tap(Tap.UNWATCHLIST) is None


@pytest.mark.django_db(transaction=True)
def test_a_tap_on_a_film_that_has_just_been_removed_is_not_found(tap):
    Film.objects.all().delete()
    with pytest.raises(Http404):
        tap(Tap.LIKE)
