import csv
import io
import math
import unicodedata
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.datasets import read_pairs, read_ratings
from catalog.tables import BadInput, Column, cells, kinds, read_table, reader

HEADER = "userId,movieId,rating,timestamp\n"
CLEAN = HEADER + "Zoë,1203,4.5,1579910400\n007,2,3,\n"


@pytest.fixture
def ratings_in(make_folder):
    return lambda content: read_ratings(make_folder({"r.csv": content}) / "r.csv")


def test_ratings_keep_their_labels_order_and_line_numbers(ratings_in):
    table = ratings_in(CLEAN)
    assert table["rater"].tolist() == ["Zoë", "007"]
    assert table["movie_id"].tolist() == [1203, 2]
    assert table["stars"].tolist() == [4.5, 3]
    assert table["time"].iloc[0] == 1579910400 and math.isnan(table["time"].iloc[1])
    assert table.index.tolist() == [2, 3]


SAVED_OTHERWISE = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "accents as macOS writes them": unicodedata.normalize("NFD", CLEAN),
    "exponents as R writes them": CLEAN.replace("1203", "1.203e+03"),
    "a title above the header": 'Our "club", 2020\n\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "other headings": CLEAN.replace(HEADER, "User ID, MOVIE_ID ,Stars,Date\n"),
    "columns moved": "note,date,rating,movieId,userId\nx,2020-01-25,4.5,1203,Zoë\n,,3,2,007",
    "trailing cells dropped or added": HEADER + "Zoë,1203,4.5,1579910400,,\n007,2,3\n",
    "quoted and grouped": HEADER + '"Zoë","1,203","4.5","1,579,910,400"\n"007","2.0","3","NA"\n',
    **{
        date: CLEAN.replace("1579910400", date)
        for date in (
            *("2020-01-25", "2020-01-25T01:00:00+01:00", "25/01/2020", "1/25/20", "25.01.2020"),
            *("25 Jan 2020", "25-Jan-20", "Sat Jan 25 00:00:00 2020", "25/1/2020 0:00"),
            *("2020/01/25", "1579910400000", "43855", "20200125"),
        )
    },
}


@pytest.mark.parametrize("form", SAVED_OTHERWISE)
def test_a_file_saved_another_way_reads_the_same(ratings_in, form):
    saved, clean = ratings_in(SAVED_OTHERWISE[form]), ratings_in(CLEAN)
    assert saved.reset_index(drop=True).equals(clean.reset_index(drop=True))


def test_one_plain_date_settles_the_order_of_the_others(ratings_in):
    assert ratings_in(HEADER + "a,1,4,02/01/1970\na,2,4,13/01/1970")["time"].iloc[0] == 86400


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "a,1,4,\n\na,x,4,", "line 4: movieId 'x' is not a whole number"),
        (HEADER + '"a\nb",1,4,\na,2,good,', "line 4: rating 'good' is not a number"),
        (HEADER + "a,1,inf,", "line 2: rating 'inf' is not a number"),
        (HEADER + "a,1,7,", "line 2: rating 7 is outside 0.5 to 5"),
        (HEADER + "a,1,0,", "line 2: rating 0 is outside 0.5 to 5"),
        (HEADER + "a,1,,", "line 2: rating is empty"),
        (HEADER + ",1,4,", "line 2: userId is empty"),
        (HEADER + "a,1.203,4,", "line 2: movieId '1.203' could be thousands or a fraction"),
        (HEADER + "a,1.20E+03,4,", "line 2: movieId '1.20E+03' is not a whole number"),
        (HEADER + "a,1,4,20241341", "line 2: timestamp '20241341' is neither Unix time nor a"),
        (HEADER + "a,1,4,01/02/2024", "line 2: timestamp '01/02/2024' could be day first"),
        (HEADER + "a,1,4,March", "line 2: timestamp 'March' is neither Unix time nor a date"),
        *(
            (f"{HEADER}a,1,4,{date}", f"line 2: timestamp '{date}' is neither")
            for date in ("now", "20:15", "15 March", "NaT", "31/02/2024", "2024-03-02 20:00-24:00")
        ),
        (HEADER + "a,1,4,\na\0,2,4,", "line 3: this is not text"),
        (HEADER.encode("utf-16")[:-1], "cut short"),
        (HEADER + "a,1,4,5,1579910400", "line 2: more cells than the header's 4"),
        (HEADER + 'a,1,4,\n"a,2,4,\na,3,4,', "line 3: a quotation mark is out of place"),
        ("notes\nuserId,movieId\na,1", "line 2: no rating column"),
        ("userId,movieId,rating,Rating\n", "line 1: two columns are called rating"),
        ("", "line 1: no userId or movieId or rating column"),
        (b"PK\x03\x04\x14\x00", "this is not text"),
    ],
)
def test_bad_input_names_file_line_and_cause(ratings_in, content, message):
    with pytest.raises(BadInput, match=r"r\.csv") as error:
        ratings_in(content)
    assert message in str(error.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadInput, match=r"absent\.csv: No such file"):
        read_ratings(tmp_path / "absent.csv")


def test_an_oversized_file_is_refused(ratings_in, monkeypatch):
    monkeypatch.setattr(reader, "LARGEST_FILE", 10)
    with pytest.raises(BadInput, match="the file is larger than"):
        ratings_in(CLEAN)


def test_a_header_alone_is_an_empty_table(ratings_in, make_folder):
    assert list(ratings_in(HEADER)) == ["rater", "movie_id", "stars", "time"]
    assert read_pairs(make_folder({"p.csv": "userId,movieId,timestamp"}) / "p.csv").empty


def test_line_numbers_run_on_across_blocks_and_into_quoted_text(ratings_in, monkeypatch):
    monkeypatch.setattr(cells, "BLOCK_CHARACTERS", 20)
    rows = [f"r{n},{n},4," for n in range(2, 20)] + [f'"r{n}",{n},4,' for n in range(20, 30)]
    rows[5] = "r7,7,4"
    table = ratings_in(HEADER + "\n".join(rows))
    assert table.index.tolist() == table["movie_id"].tolist() == list(range(2, 30))
    assert table["rater"].tolist() == [f"r{n}" for n in range(2, 30)]


@settings(derandomize=True)
@given(
    text=st.text("Déjà Vu한\n😀")
    | st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff")),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    sample=st.sampled_from([2, 4, 6, 1000]),
)
def test_unicode_is_never_misread_wherever_the_sample_ends(text, encoding, sample):
    with patch.object(cells, "ENCODING_SAMPLE", sample):
        assert cells.open_text(io.BytesIO(text.encode(encoding))).read() == text


def test_an_encoding_that_changes_after_the_sample_is_refused(ratings_in, monkeypatch):
    monkeypatch.setattr(cells, "ENCODING_SAMPLE", 10)
    with pytest.raises(BadInput, match="mixed encodings"):
        ratings_in(CLEAN.encode("cp1252"))


@settings(max_examples=60, derandomize=True)
@given(
    rows=st.lists(st.tuples(st.integers(0, 10**12), st.text('ab é,;|"\t\n').map(str.strip))),
    separator=st.sampled_from(",;\t|"),
    block=st.sampled_from([1, 10, 1000]),
)
def test_whatever_a_csv_writer_writes_is_read_back(tmp_path_factory, rows, separator, block):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("id", "note"), *rows])
    path = tmp_path_factory.mktemp("table") / "t.csv"
    path.write_bytes(text.getvalue().encode())
    with patch.object(cells, "BLOCK_CHARACTERS", block):
        table = read_table(path, [Column("id", kinds.whole), Column("note", optional=True)])
    assert list(table.itertuples(index=False, name=None)) == rows
