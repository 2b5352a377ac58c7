"""Each layout, on a few made-up rows."""

import shutil

import pytest

from catalog.datasets import FilmRecord, RatingScale, read_dataset
from catalog.tables import BadInput

CSV = {
    "movies.csv": 'movieId,title,genres\n1,"Tide, The (Marée, La) (1999)",Children|IMAX|Action\n'
    "5,Undated,(no genres listed)\n",
    "ratings.csv": "userId,movieId,rating,timestamp\n9,5,0.5,200\n4,1,4.5,\n9,1,3,100\n",
}


def rows(dataset):
    return dataset.ratings.fillna({"time": -1}).to_numpy().tolist()


def test_movielens_csv_with_every_side_file(make_folder):
    side_files = {
        "links.csv": "movieId,imdbId,tmdbId\n1,0000042,7\n5,0000043,\n99,1,1\n",
        "details.csv": "movieId,overview,director,cast,source\n"
        '1,Water rises.,Ann Lee,"Bo Day, Jr.|Cy Orr",https://example.org/tide\n'
        "5,,,,javascript:alert(1)\n",
        "tags.csv": "userId,movieId,tag,timestamp\n4,1,slow,1\n4,1,Sea,1\n9,1,sea,1\n",
        "genome-tags.csv": "tagId,tag\n1,boats\n2,space\n",
        "genome-scores.csv": "movieId,tagId,relevance\n1,1,0.9\n1,2,0.1\n",
    }
    dataset = read_dataset(make_folder(CSV | side_files))
    assert dataset.films == {
        1: FilmRecord(
            title="The Tide",
            other_titles=["La Marée"],
            year=1999,
            genres=["Action", "Children"],
            overview="Water rises.",
            overview_source="https://example.org/tide",
            directors=["Ann Lee"],
            cast=["Bo Day, Jr.", "Cy Orr"],
            tags=["sea", "slow", "boats"],
            imdb_id=42,
            tmdb_id=7,
        ),
        5: FilmRecord("Undated", imdb_id=43),
    }
    assert rows(dataset) == [[0, 5, 0.5, 200], [1, 1, 4.5, -1], [0, 1, 3, 100]]
    assert dataset.tags.to_numpy().tolist() == [[1, "sea", 2], [1, "slow", 1]]
    assert dataset.genome["tag"].tolist() == ["boats", "space"]


def test_a_zip_reads_as_its_folder_does(make_folder, tmp_path):
    folder = make_folder({f"ml-tiny/{name.upper()}": text for name, text in CSV.items()})
    zipped = read_dataset(shutil.make_archive(tmp_path / "download", "zip", folder))
    plain = read_dataset(make_folder(CSV))
    assert (zipped.films, rows(zipped)) == (plain.films, rows(plain))
    assert zipped.name == "ml-tiny" and "GroupLens" in zipped.credit and not plain.credit


def test_an_operators_own_columns_and_scale(make_folder):
    folder = make_folder(
        {
            "films.csv": "ID;Name;Year;Genre;Minutes;IMDb\n"
            "1;Fog;2021;science fiction, giallo;95;tt0000042",
            "ratings.csv": "User;Film ID;Score\nann;1;7\nbo;1;0",
            "users.csv": "id,age\nbo,30",
        }
    )
    with pytest.raises(BadInput, match=r"line 2: rating 7 is outside 0\.5 to 5.*--scale 10"):
        read_dataset(folder)
    dataset = read_dataset(folder, scale=RatingScale(1, 10))
    genres = ["Giallo", "Sci-Fi"]
    assert dataset.films[1] == FilmRecord("Fog", year=2021, genres=genres, runtime=95, imdb_id=42)
    assert dataset.ratings["stars"].tolist() == [3.5, 0.5]
    assert dataset.raters["age"].fillna(0).tolist() == [0, 30]


def test_the_latest_of_a_repeated_rating_counts(make_folder):
    ratings = "userId,movieId,rating,timestamp\na,1,5,300\na,1,1,100\nb,1,2,\nb,1,3,\n"
    dataset = read_dataset(make_folder(CSV | {"ratings.csv": ratings}))
    assert dataset.ratings["stars"].tolist() == [5, 3]


def test_ml_100k(make_folder):
    items = [
        "1|Café (1995) (V)|01-Jan-1995||http://x|0|0|0|0|1" + "|0" * 14,
        "2|unknown||||1" + "|0" * 18,
    ]
    files = {
        "u.item": "\n".join(items).encode("latin-1"),
        "u.data": "8\t1\t4\t100\n3\t2\t1\t200\n",
        "u.user": "3|24|M|writer|00000\n8|53|F|other|00000\n",
    }
    dataset = read_dataset(make_folder(files))
    assert dataset.films[1] == FilmRecord("Café", year=1995, genres=["Children"])
    assert dataset.films[2] == FilmRecord("unknown")
    assert rows(dataset) == [[0, 1, 4, 100], [1, 2, 1, 200]]
    assert dataset.raters.to_numpy().tolist() == [[53, "F", "other"], [24, "M", "writer"]]


def test_ml_1m(make_folder):
    files = {
        "movies.dat": '1::Wait&#8230; "Now" (1990)::Children\'s|Comedy\n',
        "ratings.dat": "1::1::5::\n",
        "users.dat": "1::F::25::10::00000\n",
    }
    dataset = read_dataset(make_folder(files))
    assert dataset.films[1] == FilmRecord('Wait… "Now"', year=1990, genres=["Children", "Comedy"])
    assert (rows(dataset), str(dataset.scale)) == ([[0, 1, 5, -1]], "1 to 5")
    assert dataset.raters["age"].tolist() == [25]


def test_movietweetings_is_out_of_ten_even_when_no_mark_is_high(make_folder):
    files = {"movies.dat": "0000042::Fog (2013)::\n", "ratings.dat": "1::0000042::4::100\n"}
    dataset = read_dataset(make_folder(files))
    assert dataset.films == {42: FilmRecord("Fog", year=2013, imdb_id=42)}
    assert rows(dataset) == [[0, 42, 2, 100]]


@pytest.mark.parametrize(
    "ratings",
    [
        {"combined_data_1.txt": "1:\n77,3,1970-01-02\n2:\n77,5,1970-01-03\n"},
        {
            "training_set/mv_0000001.txt": "1:\n77,3,1970-01-02\n",
            "training_set/mv_0000002.txt": "2:\n77,5,1970-01-03\n",
        },
    ],
)
def test_the_netflix_prize(make_folder, ratings):
    titles = {"movie_titles.txt": '1,2003,Here, There, Anywhere\n2,NULL,"M" Again\n'}
    dataset = read_dataset(make_folder(titles | ratings))
    assert dataset.films[1] == FilmRecord("Here, There, Anywhere", year=2003)
    assert dataset.films[2] == FilmRecord('"M" Again')
    assert rows(dataset) == [[0, 1, 3, 86400], [0, 2, 5, 172800]]


def test_yahoo_criteria_are_put_in_stars_too(make_folder):
    dataset = read_dataset(make_folder({"data_movies.txt": "1\t1\t5\t9\t13\t7\t20\t1\r\n"}))
    assert dataset.criteria.to_numpy().tolist() == [[0.5, 2, 3.5, 5]]
    assert rows(dataset) == [[0, 20, 2.75, -1]]
    assert dataset.scale.stars_per_mark == 0.375 and dataset.evaluation_only


def test_ciaodvd(make_folder):
    dataset = read_dataset(make_folder({"movie-ratings.txt": "1,6,2,1,4,1970-01-02\n"}))
    assert dataset.films == {6: FilmRecord(genres=["Genre 2"])}
    assert rows(dataset) == [[0, 6, 4, 86400]] and dataset.evaluation_only


def test_book_crossing_tidies_its_readers(make_folder):
    files = {
        "BX-Ratings.csv": "User-ID,ISBN,Book-Rating\n1,00X,8\n2,00X,6\n2,00Y,0\n",
        "BX-Books.csv": "ISBN,Book-Title,Book-Author,Year-Of-Publication\n00X,Fog,ANN LEE,0\n",
        "BX-Users.csv": 'User-ID,User-Country,User-Age\n1," peru""",244\n2,,"14"""\n',
    }
    dataset = read_dataset(make_folder(files))
    assert dataset.films == {1: FilmRecord("Fog", directors=["Ann Lee"])}
    assert dataset.ratings["stars"].tolist() == [4, 3] and dataset.evaluation_only
    assert dataset.raters["age"].fillna(0).tolist() == [0, 14]
    assert dataset.raters["country"][0] == "peru"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": ""}, "no data set here"),
        ({"movies.csv": CSV["movies.csv"]}, "ratings.csv is missing"),
        (CSV | {"movies.csv": "id,title\n1,A\n"}, "ratings.csv, line 2: film 5 is rated, but"),
        (CSV | {"movies.csv": "id,title\n1,A\n1,B\n"}, "line 3: film 1 is listed twice"),
        (CSV | {"movies.csv": "id,title\n1," + "x" * 301}, "line 2: title is longer than 300"),
        (CSV | {"details.csv": "id,runtime\n1,-5"}, "details.csv, line 2: runtime -5 is outside"),
        (
            {"movie_titles.txt": "1,2003,Fog", "combined_data_1.txt": "77,3,2005-01-01"},
            "line 1: a line such as",
        ),
    ],
)
def test_a_bad_set_is_refused_with_its_cause(make_folder, files, message):
    with pytest.raises(BadInput, match=message):
        read_dataset(make_folder(files))


def test_a_cut_off_download_is_refused(make_folder, tmp_path):
    shutil.make_archive(tmp_path / "set", "zip", make_folder(CSV))
    archive = tmp_path / "set.zip"
    archive.write_bytes(archive.read_bytes()[:100])
    with pytest.raises(BadInput, match="neither a folder nor a whole ZIP"):
        read_dataset(archive)
