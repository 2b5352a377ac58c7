"""The systems that can be trained. Importing them loads neither torch, XGBoost nor Numba."""

from recommender.engine.parts import Recipe
from recommender.engine.recipes import criteria, default, hrs, mfgb, multitask, private, sherpa

DEFAULT = default.RECIPE.name
RECIPES: dict[str, Recipe] = {
    module.RECIPE.name: module.RECIPE
    for module in [default, hrs, multitask, mfgb, sherpa, criteria, private]
}
# Ablations, named as "mfgb:no-svdpp". They can be evaluated, but a site does not train them.
VARIANTS: dict[str, Recipe] = {
    variant.name: variant
    for module in [multitask, mfgb, criteria, private]
    for variant in module.VARIANTS
}
