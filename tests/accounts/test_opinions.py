import pytest
from django.http import Http404

from accounts import opinions
from accounts.feedback import Tap
from accounts.models import Edit
from catalog.merging import merge_films
from catalog.models import Film


@pytest.fixture
def tap(member):
    film = Film.objects.create(title="Heat")

    def tap(which):
        opinions.change(member, film.pk, which)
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


@pytest.mark.django_db(transaction=True)
def test_a_tap_on_a_film_that_has_just_been_merged_reaches_the_kept_film(tap):
    duplicate, kept = Film.objects.get(), Film.objects.create(title="Heat")
    merge_films(duplicate_id=duplicate.pk, kept_id=kept.pk)
    assert tap(Tap.LIKE).film == kept


def test_endless_tapping_stores_little_and_forgets_nothing(tap, monkeypatch):
    monkeypatch.setattr(opinions, "MOST_EDITS", 4)
    liked_at = tap(Tap.LIKE).rated_at
    for which in [Tap.MUTE, Tap.UNMUTE] * 10:
        opinion = tap(which)
        assert (opinion.thumb, opinion.rated_at) == (1, liked_at)
    assert Edit.objects.count() <= 6


def test_a_tap_takes_a_few_queries(member, django_assert_max_num_queries):
    film = Film.objects.create(title="Heat")
    with django_assert_max_num_queries(8):  # two are the test's savepoint
        opinions.change(member, film.pk, Tap.LIKE)
