from dataclasses import asdict
from datetime import UTC, datetime
from importlib import import_module
from itertools import pairwise, permutations

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.urls import reverse

from accounts.feedback import Feedback
from accounts.models import Opinion
from catalog import signals
from catalog.community import load_ratings
from catalog.merging import merge_films
from catalog.models import OWN_POSTER, Film
from tests.site.helpers import feedback_on

LIST = reverse("admin:catalog_film_changelist")
MOVIES = "1,Seven (1995),Crime,\n2,Se7en (1995),,42\n"
RATINGS = "a,1,2,10\na,2,5,20\nb,2,5,30\n"


@pytest.fixture
def twins(load):
    load(MOVIES, RATINGS, details="2,Sins.,Dee Finch,,,https://example.org/sins")
    return tuple(Film.objects.order_by("community_id"))


def merge(twins):
    return merge_films(kept_id=twins[0].pk, duplicate_id=twins[1].pk)


def test_the_kept_film_takes_opinions_ratings_and_what_it_lacks(twins, member, command):
    kept, duplicate = twins
    opinion = Opinion.objects.create(member=member, film=duplicate, stars=4)
    command("merge_films", duplicate.pk, "--into", kept.pk)
    film = Film.objects.get()
    assert (film.title, film.other_titles, film.imdb_id) == ("Seven", ["Se7en"], 42)
    assert (film.genres, film.overview_source) == (["Crime"], "https://example.org/sins")
    assert Opinion.objects.values_list("film", "updated_at").get() == (kept.pk, opinion.updated_at)
    assert load_ratings()[["film_id", "stars"]].to_numpy().tolist() == [[kept.pk, 5]] * 2


@pytest.mark.parametrize("later_is_on_kept", [True, False])
@pytest.mark.parametrize(
    ("earlier", "later", "combined"),
    [
        (Feedback(stars=4.5), Feedback(thumb=1), Feedback(thumb=1, stars=4.5)),
        (Feedback(stars=4.5), Feedback(thumb=-1), Feedback(thumb=-1)),
        (Feedback(thumb=1), Feedback(stars=1), Feedback(stars=1)),
        (Feedback(stars=2, seen=True), Feedback(watchlist=True), Feedback(0, 2, True, True)),
        (Feedback(watchlist=True), Feedback(dismissed=True), Feedback(dismissed=True)),
        (Feedback(dismissed=True), Feedback(watchlist=True), Feedback(watchlist=True)),
    ],
)
def test_two_opinions_become_one_and_the_later_settles_any_conflict(
    db, member, earlier, later, combined, later_is_on_kept
):
    twins = [Film.objects.create(title="Seven") for _ in range(2)]
    films = twins[::-1] if later_is_on_kept else twins
    for year, film, feedback in zip((2001, 2002), films, (earlier, later), strict=True):
        rated_at = datetime(year, 1, 1, tzinfo=UTC) if feedback.rated else None
        Opinion.objects.create(member=member, film=film, rated_at=rated_at, **asdict(feedback))
    merge(twins)
    assert feedback_on(member, twins[0].pk) == combined
    assert bool(Opinion.objects.get().rated_at) == combined.rated


def test_other_tables_follow_and_a_collision_that_nobody_settles_stops_the_merge(
    twins, member, admin_client, monkeypatch
):
    monkeypatch.setattr(signals.merging_films, "receivers", [])
    first, _ = (Opinion.objects.create(member=member, film=film, stars=4) for film in twins)
    chosen = {"action": "merge", "_selected_action": [film.pk for film in twins]}
    refusal = admin_client.post(LIST, chosen | {"kept": twins[0].pk}, follow=True)
    assert "could not be combined" in refusal.text
    assert Opinion.objects.count() == Film.objects.count() == 2
    first.delete()
    merge(twins)
    assert Opinion.objects.get().film == twins[0]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_rater_of_several_entries_counts_once_through_any_chain_of_merges(load, order):
    movies = "1,Seven (1995),,\n2,Se7en (1995),,\n3,Sieben (1995),,\n"
    ratings = "a,1,2,30\na,2,5,20\na,3,5,10\nb,2,1,10\nb,3,4,20\nc,1,3,\n"
    load(movies, ratings)
    pks = [Film.objects.get(community_id=place + 1).pk for place in order]
    for duplicate_id, kept_id in pairwise(pks):
        kept = merge_films(duplicate_id=duplicate_id, kept_id=kept_id)
        stars = load_ratings().query("film_id == @kept_id")["stars"]
        assert (kept.rating_count, kept.rating_mean) == pytest.approx(
            (len(stars), stars.mean()), abs=1e-4
        )
    assert (kept.rating_count, kept.rating_mean) == (3, 3)
    load(movies, ratings)
    assert Film.objects.values_list("rating_count", "rating_mean").get() == (3, 3)


def test_an_upgrade_recounts_films_whose_shared_raters_the_first_release_counted_twice(twins):
    merge(twins)
    Film.objects.update(rating_count=3, rating_mean=4)
    import_module("catalog.migrations.0003_recount_merged_films").recount(apps, None)
    assert Film.objects.values_list("rating_count", "rating_mean").get() == (2, 5)


def test_an_admins_work_on_the_duplicate_outranks_what_was_imported(twins, load, command):
    kept, duplicate = twins
    Film.objects.filter(pk=kept.pk).note(poster="fetched", poster_source="https://example.org/7")
    Film.objects.filter(pk=duplicate.pk).note(poster="uploaded", poster_source=OWN_POSTER)
    command("edit_film", kept.pk, "--runtime", 127)
    command("edit_film", duplicate.pk, "--genres", "Horror", "--tags", "rain", "--runtime", 1)
    merge(twins)
    load(MOVIES, RATINGS, details="1,,,,sin,")
    film = Film.objects.get()
    assert (film.poster, film.runtime) == ("uploaded", 127)
    assert (film.genres, film.tags) == (["Horror"], ["rain"])


@pytest.mark.parametrize(
    ("movies", "ratings", "count"),
    [
        (MOVIES, RATINGS, 2),
        ("8,Se7en (1995),,42\n9,Seven (1995),,\n", "a,8,1,\nb,9,2,\n", 2),
        ("2,Se7en (1995),,\n", "a,2,1,\n", 1),
    ],
)
def test_no_later_import_undoes_a_merge(twins, load, movies, ratings, count):
    kept = merge(twins)
    for _ in range(2):
        load(movies, ratings)
        assert Film.objects.values_list("pk", "rating_count").get() == (kept.pk, count)
        assert load_ratings()["film_id"].tolist() == [kept.pk] * count


def test_a_merge_does_not_swallow_a_later_sets_namesake(load):
    load("1,Emma (1996),,\n2,Emma (1996),,\n")
    merge(tuple(Film.objects.all()))
    load("1,Emma (1996),,42\n2,Emma (1996),,43\n")
    assert Film.objects.count() == 2


def test_a_duplicates_old_id_is_not_lent_to_another_sets_film(twins, load):
    merge(twins)
    load("2,Up (2009),,\n", "a,2,3,\n")
    assert load_ratings()["film_id"].tolist() == [Film.objects.get(title="Up").pk]


def test_admin_asks_which_film_stays(twins, admin_client):
    chosen = {"action": "merge", "_selected_action": [film.pk for film in twins]}
    assert "Which one stays?" in admin_client.post(LIST, chosen).text
    assert Film.objects.count() == 2
    admin_client.post(LIST, chosen | {"kept": twins[0].pk})
    assert Film.objects.get() == twins[0]
    again = admin_client.post(LIST, chosen | {"kept": twins[0].pk}, follow=True)
    assert "merged into Seven (1995) already" in again.text
    assert "Select 2 to 5" in admin_client.post(LIST, chosen, follow=True).text


def test_the_command_refuses_a_missing_film_and_a_film_with_itself(twins, command):
    for into, cause in ((twins[0].pk, "itself"), (10**9, "no film")):
        with pytest.raises(CommandError, match=cause):
            command("merge_films", twins[0].pk, "--into", into)
    merge(twins)
    with pytest.raises(CommandError, match=f"was merged into film {twins[0].pk}"):
        command("merge_films", twins[1].pk, "--into", twins[0].pk)


def test_an_old_address_leads_to_the_film_that_stayed(twins, client):
    old, last = twins[1].get_absolute_url(), Film.objects.create(title="Seven")
    assert client.get(old).status_code == 200
    merge_films(duplicate_id=merge(twins).pk, kept_id=last.pk)
    assert client.get(old, follow=True).redirect_chain == [(last.get_absolute_url(), 301)]
    assert client.get(reverse("film", args=[last.pk + 1])).status_code == 404
