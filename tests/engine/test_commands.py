"""`recommend`, `predict` and `similar`."""

import csv
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from catalog.models import Film
from tests.site.helpers import shown
from tests.world import genre_of

HEADER = "userId,movieId,rating,timestamp\n"
HISTORIES = HEADER + "fan,41,5,100\nfan,42,4.5,200\nfan,81,1,\nother,81,5,100\nother,82,5,160\n"


@pytest.fixture
def run(tmp_path):
    def run(command, *arguments, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.csv").write_text(text)
            arguments += (f"--{name}", str(tmp_path / f"{name}.csv"))
        out = StringIO()
        call_command(command, *arguments, stdout=out, stderr=StringIO())
        return list(csv.DictReader(StringIO(out.getvalue())))

    return run


def test_each_history_gets_its_own_explained_picks(trained, run):
    rows = run("recommend", "--top", "3", histories=HISTORIES)
    got = [(row["userId"], row["rank"], genre_of(int(row["movieId"]))) for row in rows]
    tastes = [("fan", "Horror"), ("other", "Comedy")]
    assert got == [(label, rank, genre) for label, genre in tastes for rank in "123"]
    titles = {"41": "Silent Cellar", "42": "Crimson Cellar"}
    assert titles[rows[0]["because"]] in rows[0]["reason"]


def test_genres_stand_for_onboarding(trained, run):
    rows = run("recommend", "--genres", "drama", histories=HEADER + "new,1,3,\n")
    assert sum(row["reason"] == "Because you like Drama" for row in rows) >= 6


def test_predictions_follow_taste_and_keep_the_order_of_the_pairs(trained, run):
    pairs = "userId,movieId,timestamp\nfan,45,\nstranger,45,\nfan,85,300\n"
    rows = run("predict", histories=HISTORIES, pairs=pairs)
    assert [(row["userId"], row["movieId"]) for row in rows] == [
        ("fan", "45"),
        ("stranger", "45"),
        ("fan", "85"),
    ]
    assert float(rows[0]["prediction"]) > float(rows[2]["prediction"]) + 1


def test_similar_films_are_those_on_the_films_page(trained, run, client):
    rows = run("similar", "--top", "12", films="movieId\n41\n81\n41\n")
    assert [(row["movieId"], row["rank"]) for row in rows] == [
        (film, str(rank)) for film in ("41", "81") for rank in range(1, 13)
    ]
    ids = dict(Film.objects.values_list("community_id", "pk"))
    on_the_page = shown(client.get(f"/films/{ids[41]}/"))[1:]
    assert [ids[int(row["similarId"])] for row in rows[:12]] == on_the_page


def test_similar_refuses_an_unknown_film_and_an_empty_list(catalogue, run):
    with pytest.raises(CommandError, match=r"films.csv.*line 3.*film 9999 is not"):
        run("similar", films="movieId\n41\n9999\n")
    with pytest.raises(CommandError, match="--top must be from 1"):
        run("similar", "--top", "0", films="movieId\n41\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [("fan,9999,4,", "film 9999 is not in the imported set"), ("fan,41,11,", "rating 11")],
)
def test_bad_input_names_file_line_and_cause(catalogue, run, line, cause):
    with pytest.raises(CommandError, match=f"histories.csv.*line 7.*{cause}"):
        run("recommend", histories=HISTORIES + line)


def test_an_unknown_genre_is_refused_with_the_known_ones(catalogue, run):
    with pytest.raises(CommandError, match=r"Opera.*Action, Animation"):
        run("recommend", "--genres", "opera", histories=HISTORIES)
