"""Decides whether a new model is sound enough to replace the live one.

Each run is measured on ratings held out from its own data. So a worse figure than the live
model's may mean a worse model, or only harder ratings, such as members' random taps. A model is
held back only where something else does much better on the very same ratings.
"""

import logging
from dataclasses import dataclass

import numpy as np
from django.conf import settings

from jobs import array_store
from recommender.engine.data.scale import LIKED
from recommender.engine.dataset import Dataset
from recommender.engine.history import Viewer
from recommender.engine.numerics.metrics import TOP, ndcg, rmse
from recommender.engine.serving.bundle import from_bundle
from recommender.engine.serving.model import Model
from recommender.engine.training.report import ENSEMBLE, POPULARITY
from recommender.models import TrainingRun

logger = logging.getLogger(__name__)

# A smaller gap never counts: on noise every NDCG is near zero, and they differ widely by chance.
CHANCE = 0.01
LEAST_COVERAGE = 0.5  # A live model that knows the films of fewer ratings is not worth keeping.
COMPARED_VIEWERS = 200


@dataclass(frozen=True)
class Measure:
    name: str
    better: int  # 1 if a higher figure is better, -1 if a lower one is

    def shortfall(self, figure: float | None, baselines: dict[str, float]) -> str:
        """Says so, if the figure is much worse than the best of the baselines."""
        if figure is None or not baselines:
            return ""
        label, best = max(baselines.items(), key=lambda item: self.better * item[1])
        if self.better * (best - figure) <= max(best * settings.HOLD_BACK_PERCENT / 100, CHANCE):
            return ""
        return (
            f"{self.name.upper()}, {figure:.3f}, is more than {settings.HOLD_BACK_PERCENT}% worse "
            f"than the {best:.3f} of “{label}”"
        )


NDCG, RMSE = Measure("ndcg", better=1), Measure("rmse", better=-1)


def reason_to_hold_back(
    run: TrainingRun, live: TrainingRun | None, model: Model, data: Dataset
) -> str:
    """Empty if the run's model may go live."""
    if live is None:
        return ""
    fallen = [measure for measure in (NDCG, RMSE) if _has_fallen(measure, run, live)]
    if not fallen:
        return ""
    live_model = _model_of(live)
    if live_model and _coverage(live_model, data) < LEAST_COVERAGE:
        return ""

    for measure in fallen:
        baselines = run.figures(measure.name)
        own = baselines.pop(ENSEMBLE)
        if run.recipe == live.recipe:
            before = live.figures(measure.name)
            # Boosts give up some accuracy on purpose, so a signal may always have been ahead.
            for label, figure in before.items():
                if measure.better * (figure - before[ENSEMBLE]) > 0:
                    baselines.pop(label, None)
            if run.has_data_of(live):
                baselines[str(live)] = before[ENSEMBLE]
        if shortfall := measure.shortfall(own, baselines):
            return f"Its {shortfall} on the same ratings."

    # A fault may spoil every signal alike, and popularity with them. It cannot reach the old model.
    if live_model:
        new, old = _figures_on(model, data), _figures_on(live_model, data)
        for measure in fallen:
            if shortfall := measure.shortfall(new[measure], {str(live): old[measure]}):
                return f"Tried on the same viewers, its {shortfall}."
    return ""


def _has_fallen(measure: Measure, run: TrainingRun, live: TrainingRun) -> bool:
    """Another recipe is not always chosen for its figures, so it need only match popularity."""
    source, label = (live, ENSEMBLE) if run.recipe == live.recipe else (run, POPULARITY)
    own, bar = run.figures(measure.name).get(ENSEMBLE), source.figures(measure.name).get(label)
    return bar is not None and bool(measure.shortfall(own, {label: bar}))


def _model_of(live: TrainingRun) -> Model | None:
    try:
        model = from_bundle(array_store.load(str(live.bundle)))
        model.warm_up()
    except Exception:  # Whatever the cause, the new model is still judged by its figures.
        logger.exception("The model of %s could not be loaded for comparison.", live)
        return None
    return model


def _coverage(model: Model, data: Dataset) -> float:
    """The share of the ratings that are of films for which the model had ratings too."""
    learned = model.metadata.ids[model.metadata.counts > 0]
    return float(data.counts[np.isin(data.catalogue.ids, learned)].sum()) / len(data)


def _figures_on(model: Model, data: Dataset) -> dict[Measure, float]:
    """How well it foretells some viewers' latest ratings from their earlier ones.

    The model may have learned from those very ratings, so the figures serve only to compare two.
    """
    gains, predicted, given = [], [], []
    rows = np.random.default_rng(0).permutation(np.flatnonzero(data.per_viewer()))
    for viewer in map(data.viewer, rows[:COMPARED_VIEWERS]):
        cut = max(len(viewer.stars) - TOP, len(viewer.stars) // 2)
        earlier = Viewer(viewer.film_ids[:cut], viewer.stars[:cut], viewer.times[:cut])
        recommender = model.recommender_for(earlier)
        predicted.append(recommender.stars(viewer.film_ids[cut:]))
        given.append(viewer.stars[cut:])
        if len(liked := viewer.film_ids[cut:][viewer.stars[cut:] >= LIKED]):
            picks = recommender.top(TOP, among=data.catalogue.ids)
            gains.append(ndcg(np.isin(picks, liked), len(liked)))
    return {
        NDCG: sum(gains) / max(len(gains), 1),
        RMSE: rmse(np.concatenate(predicted), np.concatenate(given)),
    }
