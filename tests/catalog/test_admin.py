import pytest
from django.urls import reverse
from django.utils import timezone

from accounts.models import Opinion
from catalog.models import CommunitySet, Film
from catalog.search import search
from recommender.models import Explanation

LIST, ADD = reverse("admin:catalog_film_changelist"), reverse("admin:catalog_film_add")
MOVIES = "1,Heat (1995),Crime|Giallo,42\n2,Fargo (1996),Comedy,\n"
HEAT = {"title": "Heat", "year": 1995, "genres": ["Crime", "Giallo"], "imdb_id": "tt0000042"}


@pytest.fixture
def heat_page(load):
    load(MOVIES)
    return reverse("admin:catalog_film_change", args=[Film.objects.get(title="Heat").pk])


def test_an_added_film_is_found_at_once(admin_client, heat_page):
    form = {
        "title": "Club Premiere",
        "genres": ["Drama"],
        "cast": "Bo Day, Jr.\r\n\r\n Cy Orr \r\ncy orr",
        "imdb_id": "https://www.imdb.com/title/tt0000077/",
    }
    assert admin_client.post(ADD, form).status_code == 302
    film = Film.objects.get(pk=search("cy orr", 1).ids[0])
    assert (film.cast, film.genres, film.imdb_id) == (["Bo Day, Jr.", "Cy Orr"], ["Drama"], 77)


def test_lists_are_shown_as_plain_lines(admin_client):
    film = Film.objects.create(title="Fog", cast=["Ann Lee", "Cy Orr"])
    page = admin_client.get(reverse("admin:catalog_film_change", args=[film.pk]))
    assert "Ann Lee\nCy Orr</textarea>" in page.text


def test_saving_a_film_untouched_counts_as_no_edit(admin_client, heat_page):
    assert admin_client.post(heat_page, HEAT).status_code == 302
    assert Film.objects.get(title="Heat").edits == {}


def test_edits_survive_an_import_which_still_knows_the_film(admin_client, heat_page, load):
    admin_client.post(heat_page, HEAT | {"title": "Warmth", "year": 2001, "genres": []})
    report = load("7,Heat (1995),Drama,\n", details="7,A heist.,,,,")
    film = Film.objects.get(community_id=7)
    assert (film.title, film.year, film.genres, film.overview) == ("Warmth", 2001, [], "A heist.")
    assert report.added == 0


def test_a_later_set_adopts_an_added_film(admin_client, load):
    admin_client.post(ADD, {"title": "Fog", "year": 2026, "overview": "Ours."})
    load("1,Fog (2026),Drama,\n", details="1,Theirs.,,,,https://example.org/")
    film = Film.objects.get()
    assert (film.overview, film.overview_source, film.genres) == ("Ours.", "", ["Drama"])


def test_an_imdb_id_is_not_given_twice(admin_client, heat_page):
    page = admin_client.post(ADD, {"title": "Other", "imdb_id": "42"})
    assert "Heat (1995) already has this id." in page.text


@pytest.mark.parametrize("query", [{"q": "fagro"}, {"genre": "Comedy"}])
def test_the_list_can_be_searched_and_filtered(admin_client, heat_page, query):
    films = admin_client.get(LIST, query).context["cl"].result_list
    assert [film.title for film in films] == ["Fargo"]


def test_the_list_can_be_filtered_by_a_genre_with_an_accent(admin_client, load):
    load("1,Heat (1995),Crime,\n2,Playtime (1967),Comédie,\n")
    films = admin_client.get(LIST, {"genre": "Comédie"}).context["cl"].result_list
    assert [film.title for film in films] == ["Playtime"]


def test_search_results_stand_in_order_of_relevance(admin_client, load):
    load("1,Fog Warning (1990),,\n2,Fog (2026),,\n", "a,1,5,\n")
    films = admin_client.get(LIST, {"q": "fog"}).context["cl"].result_list
    assert [film.title for film in films] == ["Fog", "Fog Warning"]


def test_the_community_set_can_be_read_but_not_deleted(admin_client, heat_page):
    pk = CommunitySet.current().pk
    page = admin_client.get(reverse("admin:catalog_communityset_change", args=[pk]))
    assert "0.5 to 5" in page.text
    refusal = admin_client.post(reverse("admin:catalog_communityset_delete", args=[pk]))
    assert refusal.status_code == 403


def test_deleting_a_film_tells_nothing_of_members(admin_client, heat_page, other_member):
    heat, now = Film.objects.get(title="Heat"), timezone.now()
    page = reverse("admin:catalog_film_delete", args=[heat.pk])
    shown = {"evidence": {}, "score": 1, "shown_at": now, "day": now.date()}
    Explanation.objects.create(member=other_member, film=heat, wording="You liked Up", **shown)
    assert "You liked Up" not in admin_client.get(page).text
    opinion = Opinion.objects.create(member=other_member, film=heat, stars=1)
    refusal = admin_client.post(page, {"post": "yes"}).text
    assert "Merge the film instead" in refusal and str(opinion) not in refusal
    opinion.delete()
    admin_client.post(page, {"post": "yes"})
    assert not Film.objects.filter(title="Heat")


def test_deleting_a_film_first_says_what_goes_with_it(admin_client, load):
    load(MOVIES, "a,1,5,\nb,1,3,\n")
    page = reverse("admin:catalog_film_delete", args=[Film.objects.get(title="Heat").pk])
    warning = admin_client.get(page).text
    assert "Community ratings: 2" in warning and "log entries, flagged or not" in warning
