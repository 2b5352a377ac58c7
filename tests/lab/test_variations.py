import pytest

from recommender.engine.errors import BadExperiment
from recommender.engine.evaluation import search
from recommender.engine.evaluation.variations import settings_of, with_settings, without
from recommender.engine.parts import Blend, Recipe, use
from recommender.engine.recipes import RECIPES

BLEND = Blend(
    (use("basics"), use("factors")),
    use("weighted_sum"),
    retrievers={"basics.fame": 5, "factors.stars": 5},
    boosts={"factors.stars": 1},
)
BOTH = Recipe("both", "", BLEND, BLEND)


def test_a_short_name_changes_every_blend_and_a_full_name_only_one():
    settings = settings_of(with_settings(BOTH, {"factors.rank": 3, "order.combiner.ridge": 77}))
    assert settings["stars.factors.rank"] == settings["order.factors.rank"] == 3
    assert settings["order.combiner.ridge"] == 77 != settings["stars.combiner.ridge"]


def test_a_dropped_signal_takes_its_retrievers_and_boosts_with_it():
    recipe = without(BOTH, ["order.factors"])
    assert recipe.order == Blend((use("basics"),), BLEND.combiner, {"basics.fame": 5})
    assert recipe.stars == BLEND


@pytest.mark.parametrize("name", sorted(RECIPES.keys() - {"private"}))
def test_every_recipe_has_settings_to_search_around_its_own(name):
    start = search.starting_point(RECIPES[name], "stars")
    for value in start.values():
        low, high = search.bounds(value)
        assert 0 < low <= value < high
        assert value >= 1 or high < 1
    assert settings_of(with_settings(RECIPES[name], start)) == settings_of(RECIPES[name])


def test_the_private_recipe_cannot_be_tuned():
    with pytest.raises(BadExperiment, match="privacy"):
        search.starting_point(RECIPES["private"], "stars")


@pytest.mark.parametrize(
    ("recipe", "name", "value", "why"),
    [
        ("default", "order.factors.rank", 0, "greater than 0"),
        ("default", "order.factors.rank", 2.5, "valid integer"),
        ("default", "order.gru.dropout", 1, "less than 1"),
        ("default", "order.ease.half_life", 0, "greater than 0"),
        ("default", "stars.combiner.rounds", True, "valid integer"),
        ("multitask", "stars.multitask.inputs", ["flim"], "'film'"),
    ],
)
def test_a_bad_value_is_refused_by_its_full_name_with_the_cause(recipe, name, value, why):
    with pytest.raises(BadExperiment, match=f"^{name} cannot be .*{why}"):
        with_settings(RECIPES[recipe], {name: value})


@pytest.mark.parametrize("end", [0, 1], ids=["lowest", "highest"])
@pytest.mark.parametrize("name", sorted(RECIPES.keys() - {"private"}))
def test_whatever_a_run_of_tunings_can_reach_is_accepted(name, end):
    recipe = RECIPES[name]
    settings = settings_of(recipe)
    numbers = {key: own for key, own in settings.items() if type(own) in (int, float) and own > 0}
    for _ in range(10):
        numbers = {key: search.bounds(own)[end] for key, own in numbers.items()}
        assert settings_of(with_settings(recipe, numbers)) == settings | numbers
