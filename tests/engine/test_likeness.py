from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.data.films import Films
from recommender.engine.data.franchises import first_parts
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.reasons import Kind
from recommender.engine.serving.untrained import untrained_model
from tests.engine import planted
from tests.engine.planted import ids_of, viewer


def with_films(*films):
    """The made-up catalogue, then these: each a title, genres, overview and directors."""
    titles, genres, overviews, directors = zip(*films, strict=True)
    old, nothing = planted.catalogue(), [[]] * len(films)
    return Films(
        np.arange(1, len(old) + len(films) + 1),
        [*old.titles, *titles],
        np.append(old.years, 2000 + np.arange(len(films))),
        [*old.genres, *genres],
        [*old.overviews, *overviews],
        [*old.directors, *directors],
        [*old.cast, *nothing],
        [*old.tags, *nothing],
    )


def likeness_of_last_two(films):
    metadata = FilmMetadata.from_totals(films, np.ones(len(films)), np.full(len(films), 3.5))
    return metadata.likeness.between(np.array([-2]), np.array([-1])).item()


@pytest.mark.parametrize(
    "titles",
    [
        ("Lost in Translation", "Home Alone 2: Lost in New York"),
        ("Winter Light", "Dying of the Light"),
        ("Black Swan", "Black Widow"),
    ],
)
def test_shared_title_words_are_not_likeness(titles):
    def likeness(titles):
        films = [(title, ["Drama"], f"{title} is a tale of grief.", []) for title in titles]
        return likeness_of_last_two(with_films(*films))

    assert likeness(titles) == pytest.approx(likeness(["Ordet", "Persona"]))


def test_a_series_is_likeness():
    def likeness(*titles):
        return likeness_of_last_two(with_films(*[(title, ["Drama"], "", []) for title in titles]))

    assert likeness("Home Alone", "Home Alone 2") > likeness("Home Alone", "Alone at Home") + 0.3


@pytest.mark.parametrize(
    ("titles", "genres", "continues"),
    [
        (["Up", "Up in the Air"], [["Animation", "Drama"], ["Drama", "Romance"]], False),
        (["The Toy", "Toys"], [["Comedy"], ["Comedy", "Fantasy"]], False),
        (["Alien", "Aliens"], [["Horror", "Sci-Fi"], ["Action", "Horror", "Sci-Fi"]], True),
    ],
)
def test_a_doubtful_sequel_needs_more_than_one_genre_in_common(titles, genres, continues):
    assert first_parts(titles, np.array([2000, 2003]), genres).tolist() == [0, int(not continues)]


def test_both_ways_of_asking_agree(model):
    likeness, films = model.metadata.likeness, np.array([3, 50, 200])
    pairs = likeness.between(films, np.arange(len(model.metadata)))
    assert likeness.to_all(films) == pytest.approx(pairs.mean(axis=0), abs=1e-5)
    assert pairs[:, films] == pytest.approx(pairs[:, films].T, abs=1e-5)


def test_ratings_alone_show_which_films_are_alike():
    data = planted.dataset()
    nothing = [[]] * data.shape[1]
    bare = replace(data.catalogue, genres=nothing, directors=nothing, cast=nothing)
    metadata = FilmMetadata.of(replace(data, catalogue=replace(bare, overviews=[""] * len(bare))))
    horror, comedy = (metadata.rows(ids_of(genre)[:8]) for genre in ("Horror", "Comedy"))
    within = metadata.likeness.between(horror[:4], horror[4:]).mean()
    assert within > metadata.likeness.between(horror[:4], comedy[4:]).mean() + 0.05


@pytest.mark.parametrize(
    ("title", "directors", "kind", "detail"),
    [
        ("Outpost 2", ["Ann Lee"], Kind.SERIES, ""),
        ("Drift", ["Ann Lee"], Kind.DIRECTOR, "Ann Lee"),
        ("Drift", [], Kind.GENRE_PAIR, "Horror and Sci-Fi"),
    ],
)
def test_a_reason_says_the_most_telling_thing_that_is_shared(title, directors, kind, detail):
    genres = ["Horror", "Sci-Fi"]
    films = with_films(("Outpost", genres, "", ["Ann Lee"]), (title, genres, "", directors))
    model = untrained_model(films, np.full(len(films), 20.0), np.full(len(films), 4.0))
    liked, other = films.ids[-2:].tolist()
    (pick,) = model.recommender_for(viewer([liked])).explain([other])
    assert (pick.reason.kind, pick.reason.film_ids) == (kind, (liked,))
    assert (pick.reason.person or pick.reason.genre) == detail


def test_a_list_of_alike_films_ends_where_they_do(model):
    recommender, horror = model.recommender_for(viewer()), ids_of("Horror")
    assert len(recommender.similar(horror[:1], 100)) == 100
    alike = recommender.similar(horror[:1], 100, only_alike=True)
    assert len(alike) >= 20
    assert set(alike) <= set(horror)
    assert all(recommender.are_alike(horror[0], film) for film in alike)
    assert not recommender.are_alike(horror[0], 9999)
