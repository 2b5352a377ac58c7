from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.history import rematching
from accounts.models import Opinion
from catalog import scheduling, signals
from catalog.models import Film, Search, Sources
from catalog.search import search
from catalog.services.wikimedia import wikidata
from catalog.signals import Wanted
from recommender.engine_inputs import training_data, viewer_of
from tests.catalog.wikimedia import claim, date

YEAR = timezone.now().year
LAST_SPRING = f"{YEAR - 1}-04-01"


@pytest.fixture
def wanted(monkeypatch):
    films = []
    monkeypatch.setattr(signals.wanted_films, "receivers", [])
    signals.wanted_films.connect(lambda **_: films, weak=False)
    return films


def titles():
    return set(Film.objects.values_list("title", flat=True))


def test_notable_releases_are_added_page_by_page(wikimedia, command, monkeypatch, growth):
    monkeypatch.setattr(wikidata, "ROWS_A_PAGE", 2)
    for title in ("One", "Two", "Three"):
        wikimedia.film(title, LAST_SPRING)
    wikimedia.film("Obscure", LAST_SPRING, links=2)
    wikimedia.film("無題", LAST_SPRING, language="ja")
    wikimedia.film("Revived", P577=[date("1950-01-01"), date(LAST_SPRING)])
    wikimedia.film("Announced", P577=[date(f"{YEAR + 1}-00-00", 9)])
    wikimedia.film("A series", LAST_SPRING, P31=[claim({"id": "Q5398426"})])
    assert "added 3" in command("add_new_films")
    assert titles() == {"One", "Two", "Three"} and growth
    assert "added 0" in command("add_new_films")


def test_a_film_announced_for_later_this_year_waits(wikimedia, command, monkeypatch):
    june = timezone.now().replace(month=6, day=1)
    monkeypatch.setattr(timezone, "now", lambda: june)
    wikimedia.film("Out", f"{YEAR}-05-01")
    wikimedia.film("Dated", f"{YEAR}-07-01")
    wikimedia.film("Vague", P577=[date(f"{YEAR}-00-00", 9)])
    command("add_new_films")
    assert titles() == {"Out"}


def test_releases_take_over_where_the_set_ends_and_add_no_twins(wikimedia, load, command):
    load(f"1,Known ({YEAR - 4}),,\n2,Retitled ({YEAR - 4}),,42\n")
    wikimedia.film("Known", f"{YEAR - 4}-01-01", plot="Already here.")
    wikimedia.film("Other Name", f"{YEAR - 3}-01-01", "tt0000042")
    wikimedia.film("Gap", f"{YEAR - 3}-01-01")
    wikimedia.film("Earlier", f"{YEAR - 5}-01-01")
    command("add_new_films")
    assert titles() == {"Known", "Retitled", "Gap"}
    assert Film.objects.get(title="Known").overview == "Already here."


def test_releases_are_due_once_a_week(wikimedia, command, wanted):
    command("add_new_films")
    assert scheduling.request_update() is None
    Sources.note(releases_checked_at=timezone.now() - timedelta(days=8))
    assert scheduling.request_update().steps == ["releases"]


def test_a_new_film_is_found_rated_trained_on_and_outlives_sets(wikimedia, load, command, member):
    load("1,Heat (1995),Crime,\n", "a,1,4,\n")
    Sources.note(releases_since=YEAR - 1)
    wikimedia.film("Fog", LAST_SPRING, plot="A lighthouse keeper.")
    command("add_new_films")
    load(f"5,Fog ({YEAR - 1}),,\n")
    load("1,Heat (1995),Crime,\n", "a,1,4,\n")
    fog = Film.objects.get(pk=search("lighthouse", 1).ids[0])
    Opinion.objects.create(member=member, film=fog, stars=5)
    assert viewer_of(member).film_ids.tolist() == [fog.pk]
    assert fog.pk in training_data().catalogue.ids


def test_members_missing_films_are_looked_for_once(wikimedia, command, wanted):
    Sources.note(new_releases=False)
    wikimedia.film("By Id", "1960-01-01", "tt0000042", links=0)
    wikimedia.film("By Tmdb", "1961-01-01", P4947=[claim("77")])
    wikimedia.film("By Title", "1962-01-01")
    wikimedia.film("A series", "1963-01-01", "tt0000043", P31=[claim({"id": "Q5398426"})])
    wanted += [
        *(Wanted("Autre", imdb_id=42), Wanted("By Id", 1960), Wanted("Anders", tmdb_id=77)),
        *(Wanted("by title", 1963), Wanted("A series", imdb_id=43), Wanted("Holiday video", 1999)),
    ]
    assert "added 3 of 6" in command("add_new_films")
    assert titles() == {"By Id", "By Tmdb", "By Title"}
    assert "added 0 of 0" in command("add_new_films")
    Search.objects.update(made_at=timezone.now() - timedelta(days=31))
    assert "added 0 of 6" in command("add_new_films")


def test_members_missing_films_are_not_sent_when_that_is_off(wikimedia, command, wanted):
    wanted.append(Wanted("Holiday video", 1999))
    command("catalogue_sources", "--no-wanted-films")
    command("add_new_films")
    assert wikimedia.server.requests and "Holiday" not in str(wikimedia.server.requests)
    assert scheduling.request_update() is None


def test_the_command_adds_and_edits_films_as_admin_does(load, command, growth):
    command("edit_film", "--title", "Fog", "--year", 2026, "--cast", "Ann Lee", "Cy Orr")
    fog = Film.objects.get()
    command("edit_film", fog.pk, "--genres", "Drama", "Horror", "--imdb-id", "tt0000042")
    assert len(growth) == 2
    load("1,Mist (2025),Comedy,42\n")
    fog = Film.objects.get()
    assert (fog.title, fog.genres, fog.cast) == ("Fog", ["Drama", "Horror"], ["Ann Lee", "Cy Orr"])


def test_an_imports_missing_films_are_looked_up_and_join_the_history(
    wikimedia, command, member, tmp_path
):
    Sources.note(new_releases=False)
    wikimedia.film("Parasite", "2019-05-30", "tt6751668")
    wikimedia.film("Dune", "2021-09-03")
    file = tmp_path / "watched.csv"
    file.write_text(
        "imdbID,Title,Year,Rating,WatchedDate\n"
        "tt6751668,Parassita,2019,5,2020-01-01\n,Dune,2021,4,2022-01-01\n,Holiday,1999,3,\n"
    )
    assert "Not in the catalogue: 3" in command("import_history", member.username, file)
    command("add_new_films")
    rematching.catch_up()
    assert dict(member.opinions.values_list("film__title", "stars")) == {"Parasite": 5, "Dune": 4}
    assert list(rematching.wanted_films()) == [Wanted("Holiday", 1999)]
    assert member.username not in str(wikimedia.server.requests)
