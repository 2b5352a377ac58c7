"""The systems that can be trained. A model joins one through a single line in its file."""

from recommender.engine.parts import Recipe
from recommender.engine.recipes import default

DEFAULT = default.RECIPE.name
RECIPES: dict[str, Recipe] = {module.RECIPE.name: module.RECIPE for module in [default]}
# Ablations, named as "mfgb:no-svdpp". They can be evaluated, but a site does not train them.
VARIANTS: dict[str, Recipe] = {}
