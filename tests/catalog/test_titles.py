import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.matching import Fit, Match, TitleIndex
from catalog.text.genres import canonical_genres
from catalog.text.titles import parse_title


@pytest.mark.parametrize(
    ("filed", "said"),
    [
        ("Matrix, The (1999)", ("The Matrix", [], 1999)),
        ("Postman, The (Postino, Il) (1994) ", ("The Postman", ["Il Postino"], 1994)),
        ("Atalante, L' (1934)", ("L'Atalante", [], 1934)),
        ("Tin Drum, The (Blechtrommel, Die)", ("The Tin Drum", ["Die Blechtrommel"], None)),
        ("Die, Monster, Die (1965)", ("Die, Monster, Die", [], 1965)),
        ("Vitelloni, I (1953)", ("I Vitelloni", [], 1953)),
        ("Me, Myself, I (1999)", ("Me, Myself, I", [], 1999)),
        ("Seven (a.k.a. Se7en) (1995)", ("Seven", ["Se7en"], 1995)),
        ("Crow, The: Wicked Prayer (2005)", ("The Crow: Wicked Prayer", [], 2005)),
        ("(500) Days of Summer (2009)", ("(500) Days of Summer", [], 2009)),
        ("Frontière(s) (2007)", ("Frontière(s)", [], 2007)),
        ("I, Robot (2004)", ("I, Robot", [], 2004)),
        ("Blade Runner 2049", ("Blade Runner 2049", [], None)),
        ("Cosmos (2006–2007)", ("Cosmos", [], 2006)),
        ("Mac&notes &amp; Co (2001)", ("Mac&notes & Co", [], 2001)),
    ],
)
def test_titles_read_as_people_say_them(filed, said):
    assert parse_title(filed) == said


@given(st.text("aThe ,():.1995").filter(str.strip))
def test_no_title_is_parsed_away_to_nothing(filed):
    assert parse_title(filed).name


def test_genres_have_one_spelling():
    names = ["Children's", "Family", "IMAX", "(no genres listed)", "unknown", "sci fi", ""]
    assert canonical_genres(names) == ["Children", "Sci-Fi"]


CATALOGUE = {
    1: "Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)",
    2: "Rocky II (1979)",
    3: "Star Wars: Episode IV - A New Hope (1977)",
    4: "Monty Python's Life of Brian (1979)",
    5: "Emma (1996)",
    6: "Emma (1996)",
    7: "Frozen (2013)",
    8: "Shawshank Redemption, The (1994)",
    9: "9 (2009)",
    10: "Ice Age 2: The Meltdown (2006)",
    11: "Paterson",
    12: "Nymphomaniac: Volume I (2013)",
    13: "Charlie Wilson's War (2007)",
}


@pytest.fixture(scope="module")
def index():
    index = TitleIndex()
    for film_id, filed in CATALOGUE.items():
        title = parse_title(filed)
        index.add(film_id, [title.name, *title.others], title.year)
    return index


@pytest.mark.parametrize(
    ("title", "year", "match"),
    [
        ("AMÉLIE", 2001, Match([1], Fit.EXACT)),
        ("Le fabuleux destin d’Amélie Poulain", 2001, Match([1], Fit.OTHER_TITLE)),
        ("Rocky 2", 1979, Match([2], Fit.OTHER_TITLE)),
        ("Amelie", 2002, Match([1], Fit.NEXT_YEAR)),
        ("Amelie", None, Match([1], Fit.UNDATED)),
        ("Paterson", 2016, Match([11], Fit.UNDATED)),
        ("Star Wars", 1977, Match([3], Fit.TRIMMED)),
        ("Life of Brian", 1979, Match([4], Fit.TRIMMED)),
        ("Ice Age: The Meltdown", 2006, Match([10], Fit.TRIMMED)),
        ("Ice Age 2", 2006, Match([10], Fit.TRIMMED)),
        ("Frozen: The Making of a Musical", 2013, Match([7], Fit.SUBTITLE)),
        ("Rocky II: Behind the Scenes", 1979, Match([2], Fit.SUBTITLE)),
        ("War", 2007, Match([13], Fit.SUBTITLE)),
        ("The Shawshank Redemtion", 1994, Match([8], Fit.SPELLING)),
        ("Emma", 1996, Match([5, 6], Fit.EXACT)),
        ("Amelie", 1980, None),
        ("Rocky III", 1979, None),
        ("Nymphomaniac: Vol. II", 2013, None),
        ("The Frozen", 2012, None),
        ("Nine", 2009, None),
    ],
)
def test_films_are_matched_by_title_and_year(index, title, year, match):
    assert index.match([title], year) == match
