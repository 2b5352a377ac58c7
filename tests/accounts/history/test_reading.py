import json
import zipfile
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.history import files
from accounts.history.dated_feedback import DatedFeedback
from accounts.history.entries import TELEVISION, Name, Unreadable
from accounts.history.reading import read
from tests.accounts.history.helpers import IMDB, PLAIN, RATINGS, zipped

DAY = datetime(2023, 2, 25, tzinfo=UTC)
RATED = DatedFeedback.watched(DAY, 4.5)
AMELIE = "2023-02-25,Amélie,2001,u,4.5\n"


def feedback(content, name="export.csv"):
    content = content.encode() if isinstance(content, str) else content
    return {entry.name.title: entry.feedback for entry in read(name, content).entries}


def trakt(title, **fields):
    return {"movie": {"title": title, "year": None, "ids": {"imdb": None, "tmdb": 5}}, **fields}


@pytest.mark.parametrize(
    "content",
    [
        RATINGS + AMELIE,
        (RATINGS + AMELIE).encode("cp1252"),
        (RATINGS + AMELIE).encode("utf-16"),
        "\ufeffMy films\r\n\r\nDATE;NAME;YEAR;RATING\r\n;;;\r\n25.02.2023;Amélie;2001;4,5\r\n",
        IMDB + "tt0211915,9,25/2/2023,Amélie,,Film,2001\n",
        'position,const,created,Title,You rated\n1,tt0211915,"Sat Feb 25 00:00:00 2023",Amélie,9\n',
        "imdbID,Title,Year,Rating,WatchedDate\n,Amélie,2001,4.5,2023-02-25\n",
        "Title,Rating10,Year,WatchedDate\nAmélie,9,2001,2023-02-25\n",
        json.dumps([trakt("Amélie", rating=9, rated_at="2023-02-25T00:00:00.000Z")]),
        zipped({"export/ratings.csv": RATINGS + AMELIE, "__MACOSX/._ratings.csv": "\0\1"}),
    ],
    ids=range(10),
)
def test_every_layout_is_recognised_from_its_content(content):
    assert feedback(content) == {"Amélie": RATED}


def test_movielens_titles_are_taken_apart_and_have_no_date():
    content = b'movie_id,imdb_id,tmdb_id,rating,title\n7,0133093,603,0.5,"Matrix, The (1999)"\n'
    (entry,) = read("x.csv", content).entries
    assert entry.name == Name("The Matrix", 1999, 133093, 603, 7)
    assert entry.feedback == DatedFeedback(stars=0.5, seen=True)


def test_a_letterboxd_archive_gives_one_opinion_a_film_with_the_current_stars():
    diary = "Date,Name,Year,Rating,Watched Date\n"
    archive = zipped(
        {
            "ratings.csv": RATINGS + AMELIE,
            "diary.csv": diary + '2021-01-01,Amélie,2001,1,\n2024-01-01,Amélie,2001,2,"a\nb"\n',
            "likes/films.csv": PLAIN + "2024-05-05,Amélie,2001,u\n",
            "watched.csv": PLAIN + "2023-02-25,Fargo,1996,u\n",
            "watchlist.csv": PLAIN + "2020-01-01,Heat,1995,u\n2020-01-01,Fargo,1996,u\n",
            "deleted/diary.csv": diary + "2020-01-01,Jumanji,1995,1,\n",
            "profile.csv": "Username\nada\n",
        }
    )
    films = feedback(archive)
    assert {title: each.undated for title, each in films.items()} == {
        "Amélie": DatedFeedback(thumb=1, stars=4.5, seen=True),
        "Fargo": DatedFeedback(seen=True, watchlist=True),
        "Heat": DatedFeedback(watchlist=True),
    }
    assert films["Amélie"].rated_at == DAY
    assert read("x.zip", archive).left_out == ["deleted/diary.csv", "profile.csv"]


def test_a_diary_alone_gives_its_latest_stars():
    rows = "2023-02-25,Heat,1995,4.5,\n2020-01-01,Heat,1995,2,\n"
    assert feedback("Date,Name,Year,Rating,Watched Date\n" + rows) == {"Heat": RATED}


def test_an_imdb_watchlist_keeps_any_ratings_that_it_carries():
    rows = "1,tt1,2020-01-01,Heat,,\n2,tt2,2020-01-01,Fargo,9,2023-02-25\n"
    films = feedback("Position,Const,Created,Title,Your Rating,Date Rated\n" + rows)
    assert films["Heat"].undated == DatedFeedback(watchlist=True)
    assert (films["Fargo"].stars, films["Fargo"].watchlist) == (4.5, True)


def test_a_trakt_archive_is_read_over_all_its_files_and_each_show_is_skipped_once():
    when, episode = "2023-02-25T00:00:00Z", {"show": {"title": "Lost"}, "watched_at": None}
    lists = {
        "ratings-movies-1.json": [trakt("A", rating=1, rated_at=when)],
        "ratings-movies-2.json": [trakt("B", rating="high"), 7],
        "watched/watched-movies.json": [trakt("C", last_watched_at=when)],
        "watched-history-1.json": [episode, episode],
        "lists/watchlist.json": [trakt("D", listed_at=when)],
        "lists/list-horror.json": [trakt("E", listed_at=when)],
        "hidden-recommendations.json": [trakt("F", hidden_at=when)],
        "user-settings.json": {"user": 1},
    }
    archive = zipped({name: json.dumps(items) for name, items in lists.items()})
    assert {title: each.undated for title, each in feedback(archive).items()} == {
        "A": DatedFeedback(stars=0.5, seen=True),
        "C": DatedFeedback(seen=True),
        "D": DatedFeedback(watchlist=True),
        "F": DatedFeedback(dismissed=True),
    }
    assert [each.reason for each in read("x.zip", archive).skipped] == [
        "Item 1 of ratings-movies-2.json: rating 'high' is not a number.",
        "Item 2 of ratings-movies-2.json: it has no rating.",
        TELEVISION,
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2023-01-01,Heat,1995,u,great", "'great' is not a number"),
        ("2023-01-01,Heat,1995,u,8", "not on the scale of 0.5 to 5"),
        ("2023-01-01,,1995,u,4", "names no film"),
        ('2023-01-01,"Heat,1995,u,4', "quotation mark is out of place"),
        ("2023-01-01,I, Tonya,2017,u,4", "more cells than"),
    ],
)
def test_a_bad_row_is_skipped_with_its_line_and_cause_and_the_rest_is_read(row, cause):
    reading = read("ratings.csv", f"{RATINGS}{row}\n{AMELIE}".encode())
    assert [entry.feedback for entry in reading.entries] == [RATED]
    (skipped,) = reading.skipped
    assert skipped.reason.startswith("Line 2 of ratings.csv") and cause in skipped.reason


@pytest.mark.parametrize(
    ("date", "cause"),
    [
        ("soon", "Date 'soon' is neither"),
        ("2023-03-02 20:00-24:00", "is neither"),
        ("2199-01-01", "in the future"),
        ("9" * 30, "in the future"),
        ("2019", "too long ago"),
        ("01/02/2023", "day first or month first"),
    ],
)
def test_a_date_that_cannot_be_read_costs_only_that_date(date, cause):
    upload = read("ratings.csv", f"{RATINGS}{date},Heat,1995,u,4\n{AMELIE}".encode())
    heat, amelie = upload.entries
    assert (heat.feedback, amelie.feedback) == (DatedFeedback.watched(None, 4), RATED)
    assert heat.note.startswith("Line 2 of ratings.csv") and cause in heat.note
    assert not (amelie.note or upload.skipped)


def test_bad_dates_do_not_hide_the_one_that_shows_the_order_of_the_rest():
    bad = "".join(f"{n}/{n}/2023,Film {n},1995,u,4\n" for n in range(13, 99))
    films = feedback(f"{RATINGS}{bad}25/2/2023,Heat,1995,u,4\n2/3/2023,Up,2009,u,4\n")
    assert len(films) == 88 and films["Up"].rated_at == datetime(2023, 3, 2, tzinfo=UTC)


def test_trakts_unknown_dates_cost_only_themselves():
    dates = ["unknown", "1970-01-01T01:00:00.000Z", "1970-01-01T00:00:00.000Z", None]
    items = [trakt(f"Film {n}", watched_at=date) for n, date in enumerate(dates)]
    entries = read("history.json", json.dumps(items).encode()).entries
    assert [entry.feedback for entry in entries] == [DatedFeedback(seen=True)] * 4
    assert [bool(entry.note) for entry in entries] == [True, True, False, False]


@pytest.mark.parametrize(("imdb", "year"), [("tt?", "95"), ("9" * 12, "TBA")])
def test_a_bad_year_or_id_costs_only_itself(imdb, year):
    (entry,) = read("x.csv", f"{IMDB}{imdb},9,2023-02-25,Heat,,,{year}".encode()).entries
    assert (entry.name, entry.feedback) == (Name("Heat"), RATED) and entry.note


def test_a_letterboxd_list_is_the_watchlist_unless_it_comes_with_a_whole_export():
    listed = (
        "Letterboxd list export v7\nDate,Name,Tags,URL,Description\n2024-01-02,Soon,,l,\n\n"
        "Position,Name,Year,URL,Description\n1,Up,2009,u,\n"
    )
    assert feedback(listed) == {"Up": DatedFeedback(watchlist=True)}
    archive = zipped({"ratings.csv": RATINGS + AMELIE, "lists/soon.csv": listed})
    assert feedback(archive) == {"Amélie": RATED}


def test_two_addresses_are_two_films_and_a_diarys_are_not_films():
    diary = "2020-01-01,Emma,1996,d1,2,\n2020-01-01,Heat,1995,d2,2,\n2020-01-01,Up,2009,d3,3,\n"
    ratings = "2021-01-01,Emma,1996,a,4\n2021-01-01,Emma,1996,b,1\n2021-01-01,Heat,1995,c,5\n"
    diary_header = RATINGS.replace("\n", ",Watched Date\n")
    archive = zipped({"diary.csv": diary_header + diary, "ratings.csv": RATINGS + ratings})
    stars = {(e.name.title, e.name.address): e.feedback.stars for e in read("x", archive).entries}
    assert stars == {("Emma", "a"): 4, ("Emma", "b"): 1, ("Heat", "c"): 5, ("Up", ""): 3}


def test_our_own_layout_passes_on_a_heart_beside_any_stars():
    films = feedback("title,stars,seen,watchlist,liked\nHeat,3,1,0,1\n")
    assert films == {"Heat": DatedFeedback(thumb=1, stars=3, seen=True)}


def test_hundreds_of_bad_rows_do_not_stop_a_good_one():
    bad = "".join(f"2023-01-01,Film {n},1995,u,bad{n}\n" for n in range(200))
    assert feedback(RATINGS + bad + AMELIE) == {"Amélie": RATED}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"name,price\ntea,2\n", "not an export"),
        (b"Title,Year,Score\nHeat,1995,4\n", "“Score” is not a known heading"),
        (RATINGS.encode("utf-16")[:-1], "cut short"),
        (RATINGS.encode(), "lists no films"),
        (f"{PLAIN}2023-01-01,Heat,1995,u\n".encode(), "Call it watched.csv"),
        (b"Date,Name,Year,Rating,Rating\n", "two columns are called Rating"),
        (b'[{"rating": 3,', "broken at line 1"),
        (b"[" * 100_000, "not a list of films"),
        (zipped({"ratings.csv": RATINGS + AMELIE})[:-30], "damaged"),
        (zipped({"xl/workbook.xml": ""}), "save it as CSV"),
        (zipped({"ratings.csv": RATINGS}, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({f"{n}.csv": "" for n in range(files.MOST_FILES + 1)}), "more than 2,000 files"),
        (RATINGS.encode() + b"\n" * (files.MOST_ROWS + 1), "more than 250,000 rows"),
    ],
    ids=range(14),
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        read("export.csv", content)


def test_an_archive_that_would_swell_is_refused_unopened_and_one_that_lies_is_damaged():
    size = files.LARGEST_FILE + 1
    bomb = zipped({"ratings.csv": b" " * size})
    with pytest.raises(Unreadable, match="Unpacked, the archive is larger"):
        files.check(bomb)
    with pytest.raises(Unreadable, match="damaged"):
        read("x.zip", bomb.replace(size.to_bytes(4, "little"), (99).to_bytes(4, "little")))


@given(st.sampled_from(["", RATINGS, IMDB, "[{"]), st.text('",;\n\0é1-tT:{}[] ') | st.text())
def test_any_text_is_read_or_refused_and_never_crashes(start, rest):
    with suppress(Unreadable):
        assert all("\0" not in e.name.title for e in read("x", (start + rest).encode()).entries)


def test_a_table_of_marks_out_of_ten_is_not_read_as_stars():
    table = "imdbID,Title,Year,{}\n,Heat,1995,4\n,Fargo,1996,8\n"
    with pytest.raises(Unreadable, match="call the column Rating10"):
        feedback(table.format("Rating"))
    assert [each.stars for each in feedback(table.format("Rating10")).values()] == [2, 4]
    one_slip = table.format("Rating") + ",Up,2009,5\n,Jaws,1975,3\n"
    assert list(feedback(one_slip)) == ["Heat", "Up", "Jaws"]
