import csv
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from accounts import opinions
from accounts.feedback import Feedback
from accounts.history.spreadsheets import guard, unguard
from accounts.models import ImportedFilm
from tests.accounts.history.helpers import IMDB, RATINGS, opinions_of, stars_of

OPINIONS = {
    "heat": Feedback(
        thumb=1, stars=4.5, watchlist=True, story=0.5, action=5, direction=3, visuals=2
    ),
    "amelie": Feedback(thumb=-1, muted=True),
    "fargo": Feedback(dismissed=True),
    "emma": Feedback(watchlist=True),
    "other emma": Feedback(seen=True),
    "formula": Feedback(stars=0.5),
}


@pytest.fixture
def history(bring, member, films):
    for key, feedback in OPINIONS.items():
        opinions.change(member, films[key].pk, vars(feedback))
    bring(IMDB + "tt6751668,10,2023-02-28,Parassita,Gisaengchung,Film,2019\n")


def download(client, layout):
    return client.get(f"/account/export/{layout}.csv").content


def test_our_export_imports_back_unchanged(history, bring, client, member, other_member):
    exported, before = download(client, "matinee"), opinions_of(member)
    bring(exported)
    assert (opinions_of(member), download(client, "matinee")) == (before, exported)
    client.force_login(other_member)
    bring(exported)
    assert (opinions_of(other_member), download(client, "matinee")) == (before, exported)


@pytest.mark.parametrize("layout", ["matinee", "letterboxd"])
def test_no_cell_can_run_as_a_formula(history, client, layout):
    cells = [c for row in csv.reader(StringIO(download(client, layout).decode())) for c in row]
    assert '\'=HYPERLINK("x");1' in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


@given(st.text("'=+-@ a"))
def test_guarding_a_cell_can_be_reversed(text):
    assert unguard(guard(text)) == text


def test_letterboxd_gets_watched_films_and_the_watchlist_apart(history, client):
    lines = download(client, "letterboxd").decode().splitlines()
    assert lines[0] == "imdbID,Title,Year,Rating,WatchedDate"
    watched = list(csv.reader(lines[1:]))
    assert watched[-1] == ["tt6751668", "Parassita", "2019", "5.0", "2023-02-28"]
    assert len(watched) == 5
    wanted = csv.DictReader(StringIO(download(client, "letterboxd-watchlist").decode()))
    assert [(row["Title"], row["Rating"]) for row in wanted] == [("Heat", ""), ("Emma", "")]


@pytest.mark.parametrize("layout", ["matinee", "letterboxd"])
@pytest.mark.parametrize("answered", [False, True])
def test_two_addresses_stay_two_films_through_an_export(
    bring, client, member, other_member, films, layout, answered
):
    bring(RATINGS + "2020-01-01,Fargo,1996,a,4\n" + "2021-01-01,Fargo,1996,b,1\n")
    if answered:
        row = ImportedFilm.objects.get(named__address="a")
        client.post(f"{row.source.get_absolute_url()}choose/{row.pk}/", {"film": films["fargo"].pk})
        assert stars_of(member) == {"Fargo": 4}
    exported = download(client, layout)
    client.force_login(other_member)
    job = bring(exported)
    assert {row.name.address: row.feedback["stars"] for row in job.films.all()} == {"a": 4, "b": 1}
    assert job.films.get(named__address="b").status == "choice"


def test_a_film_that_the_member_declined_is_not_matched_on_the_way_back(
    bring, client, other_member
):
    bring(RATINGS + "2020-01-01,Heat,1995,a,4\n" + "2021-01-01,Heat,1996,b,1\n")
    header, _, declined = download(client, "matinee").splitlines(keepends=True)
    client.force_login(other_member)
    assert bring(header + declined).films.get().status == "choice"
    assert download(client, "matinee") == header + declined


def test_a_waiting_film_is_exported_once_with_or_without_its_address(bring, client):
    bring("Title,Year,Rating,WatchedDate\nDune,2021,3,2021-01-01")
    bring(RATINGS + "2022-01-01,Dune,2021,a,5")
    (row,) = csv.DictReader(StringIO(download(client, "matinee").decode()))
    assert (row["stars"], row["address"]) == ("5.0", "a")


def test_letterboxd_gets_a_film_that_only_its_tmdb_id_names(bring, client):
    bring("Title,tmdbID,Rating\n,77,3")
    (row,) = csv.DictReader(StringIO(download(client, "letterboxd").decode()))
    assert (row["tmdbID"], row["Rating"]) == ("77", "3.0")


def test_the_commands_import_and_export_without_a_worker(member, films, tmp_path):
    file, report, table = tmp_path / "ratings.csv", StringIO(), StringIO()
    file.write_text(RATINGS + "2020-01-01,Heat,1995,u,4\n2020-01-01,Fargo,1996,u,x\n")
    call_command("import_history", "member", file, stdout=report)
    assert stars_of(member) == {"Heat": 4}
    assert "Matched: 1" in report.getvalue() and "Fargo: Line 3" in report.getvalue()
    call_command("export_history", "member", stdout=table)
    (row,) = csv.DictReader(StringIO(table.getvalue()))
    assert (row["movieId"], row["seen"], row["rated"]) == ("6", "1", "2020-01-01")


def test_the_commands_name_a_missing_member_or_file(member, tmp_path):
    with pytest.raises(CommandError, match="no member named 'nobody'"):
        call_command("export_history", "nobody")
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_history", "member", tmp_path / "missing.csv")
