from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.data.people import ANYONE, Person
from recommender.engine.history import Viewer
from recommender.engine.recipes import RECIPES, VARIANTS
from recommender.engine.serving.related import related
from recommender.engine.signals.multitask import Multitask
from recommender.engine.signals.people_clusters import PeopleClusters
from recommender.engine.signals.viewer_neighbours import ViewerNeighbours
from recommender.engine.training import plan
from recommender.engine.training.report import ENSEMBLE, POPULARITY
from tests import world
from tests.engine import planted
from tests.engine.stored import saved_and_loaded

LEARNED = ["hrs", "multitask", "mfgb", "sherpa", "criteria"]
HORROR, COMEDY = planted.ids_of("Horror"), planted.ids_of("Comedy")
FAN = planted.viewer(liked=HORROR[:6], disliked=COMEDY[:3])


@pytest.mark.parametrize("name", LEARNED)
def test_a_recipe_finds_the_planted_taste(trained, name):
    model, report = trained(name)

    picks = model.recommender_for(FAN).top(10)

    assert sum(pick in HORROR for pick in picks) >= 7
    assert report.quality[ENSEMBLE]["rmse"] < 0.85 * report.quality[POPULARITY]["rmse"]


@pytest.mark.parametrize("name", LEARNED)
def test_a_pick_scores_lower_without_the_film_that_its_reason_names(trained, name):
    model, _ = trained(name)
    recommender = model.recommender_for(FAN)

    named = [pick for pick in recommender.explain(recommender.top(5)) if pick.reason.film_ids]

    assert named
    for pick in named:
        others = [film for film in HORROR[:6] if film != pick.reason.film_ids[0]]
        assert len(others) == 5
        without = model.recommender_for(planted.viewer(liked=others, disliked=COMEDY[:3]))
        assert without.scores([pick.film_id]) < recommender.scores([pick.film_id])


@pytest.mark.parametrize("name", [*LEARNED, "private"])
def test_a_saved_recipe_serves_fans_and_newcomers_as_before(trained, name, tmp_path):
    model, _ = trained(name)
    loaded = saved_and_loaded(model, tmp_path / "model")

    for viewer in (FAN, Viewer(), Viewer(genres=("Drama",))):
        before, after = model.recommender_for(viewer), loaded.recommender_for(viewer)
        assert len(after.top(12)) == 12
        assert after.explain(after.top(12)) == before.explain(before.top(12))


@pytest.mark.parametrize("name", VARIANTS)
def test_an_ablation_differs_from_its_recipe_and_can_be_built(name):
    variant, recipe = VARIANTS[name], RECIPES[name.partition(":")[0]]

    assert variant.stars != recipe.stars
    assert variant.private == recipe.private
    assert all(part.build("signals").label for part in variant.stars.signals)


def test_the_multitask_network_without_a_viewer_says_the_same_to_everyone(data):
    network = Multitask(inputs=("film",), most_steps=5).fit(data)

    first, second = (network.score(data.history(viewer), np.arange(9)) for viewer in (0, 1))

    np.testing.assert_array_equal(first, second)


def test_demographic_clusters_take_part_only_where_the_data_has_people(data):
    def signals(data):
        return [part.name for part in plan.suited(RECIPES["mfgb"], data).stars.signals]

    assert "people_clusters" not in signals(data)
    assert "people_clusters" in signals(replace(data, people=[Person(30)] * data.shape[0]))


def test_a_cluster_speaks_for_its_people_and_gaps_take_the_usual_values(data):
    horror = data.catalogue.ids.searchsorted(HORROR)
    fans = data.per_viewer(np.isin(data.films, horror)) > 10
    young, old = Person(19, "F", "student"), Person(60, "M", "retired")
    clusters = PeopleClusters().fit(replace(data, people=[young if fan else old for fan in fans]))

    def verdict(person):
        return clusters.score(replace(data.history(0), person=person), horror)[0, :, 0].mean()

    assert verdict(young) > 0 > verdict(old)
    assert verdict(ANYONE) == verdict(old)


@pytest.mark.parametrize("community", [0, 100])
def test_members_are_never_neighbours(data, community):
    model = ViewerNeighbours().fit(replace(data, public=np.arange(data.shape[0]) < community))

    assert len(model.arrays["residuals.data"]) == data.starts[community]
    assert np.isfinite(model.score(data.history(120), np.arange(9))).all()


def test_a_new_viewers_search_goes_by_content_alone(trained):
    model, _ = trained("sherpa")

    found = related(model, Viewer(), HORROR[0], 8)

    assert {world.genre_of(film) for film in found} == {"Horror"}
    assert len(set(found) - {HORROR[0]}) == 8


def test_a_members_search_leans_to_their_taste_and_skips_what_they_have_seen(trained):
    model, _ = trained("sherpa")
    recommender = model.recommender_for(FAN)

    plain = [film for film in related(model, Viewer(), HORROR[20], 39) if film not in FAN.film_ids]
    personal = related(model, FAN, HORROR[20], 5)

    assert not set(personal) & set(FAN.film_ids)
    assert recommender.scores(personal).mean() > recommender.scores(plain[:5]).mean()


def test_nothing_is_related_without_tf_idf_or_to_a_film_newer_than_the_model(trained):
    assert related(trained("mfgb")[0], FAN, HORROR[0], 8) == []
    assert related(trained("sherpa")[0], FAN, 9999, 8) == []
