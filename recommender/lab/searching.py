"""A whole tuning: search on validation ratings, then check once on ratings it never saw."""

from collections.abc import Collection

from jobs.progress import Progress
from recommender.engine.evaluation import search
from recommender.engine.evaluation.evaluator import Evaluator
from recommender.engine.evaluation.variations import with_settings
from recommender.engine.parts import Recipe
from recommender.lab import evaluating, tunings
from recommender.lab.sources import Source
from recommender.models import Tuning

LISTS = 1000


def tune(
    recipe: Recipe,
    blend: str,
    source: Source,
    *,
    names: Collection[str],
    how: str,
    folds: int,
    trials: int,
    seed: int,
    progress: Progress,
) -> Tuning | None:
    """Starts from the tunings in use. Returns an unsaved one, or None if nothing did better."""
    recipe, applied = tunings.tuned(recipe)
    start = search.starting_point(recipe, blend, names)

    def first_fold(of: Source) -> Evaluator:
        split = evaluating.split(of, how, folds, seed)[0]
        return Evaluator(of.data, split, LISTS if blend == Tuning.Blend.ORDER else 0)

    test = first_fold(source)
    validation = first_fold(source.where(~test.split.hidden))
    best = search.search(
        recipe, blend, start, validation, trials=trials, seed=seed, progress=progress
    )
    if not best.settings:
        return None
    progress("Testing", 0)
    test_before = search.score(recipe, blend, test)
    progress("Testing", 0.5)
    test_after = search.score(with_settings(recipe, best.settings), blend, test)
    progress("Testing", 1)
    earlier = {tuning.blend: settings for tuning, settings in applied.items()}
    return Tuning(
        recipe=recipe.name,
        blend=blend,
        settings=earlier.get(blend, {}) | best.settings,
        source=f"{source.name} ({len(source.data):,} ratings, {how} split)",
        trials=trials,
        validation_before=best.before,
        validation_after=best.after,
        test_before=test_before,
        test_after=test_after,
    )
