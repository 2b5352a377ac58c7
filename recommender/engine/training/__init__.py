"""From ratings and a recipe to a model. It starts at `pipeline`."""
