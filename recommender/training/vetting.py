"""Decides whether a new model is sound enough to replace the live one.

Each run is measured on ratings held out from its own data. So a worse figure than the live
model's may mean a worse model, or only harder ratings, such as members' random taps. What tells
them apart is popularity and the single signals, which were measured on the very same ratings.
"""

from dataclasses import dataclass

from django.conf import settings

from recommender.engine.training.report import ENSEMBLE
from recommender.models import TrainingRun

# A smaller gap never counts: on noise every NDCG is near zero, and they differ widely by chance.
CHANCE = 0.01


@dataclass(frozen=True)
class Measure:
    name: str
    better: int  # 1 if a higher figure is better, -1 if a lower one is

    def is_much_worse(self, figure: float, than: float) -> bool:
        margin = max(than * settings.HOLD_BACK_PERCENT / 100, CHANCE)
        return self.better * (than - figure) > margin


NDCG, RMSE = Measure("ndcg", better=1), Measure("rmse", better=-1)


def reason_to_hold_back(run: TrainingRun, live: TrainingRun | None) -> str:
    """Empty if the run may go live."""
    if live is None:
        return ""
    if run.knows_deleted_member != live.knows_deleted_member:
        return "It learned from a member since deleted." if run.knows_deleted_member else ""
    if run.recipe != live.recipe:
        return ""  # An admin has chosen another recipe, and not always for its figures.
    return _shortfall(NDCG, run, live) or _shortfall(RMSE, run, live)


def _shortfall(measure: Measure, run: TrainingRun, live: TrainingRun) -> str:
    rivals = run.figures(measure.name)
    own, before = rivals.pop(ENSEMBLE, None), live.figures(measure.name).get(ENSEMBLE)
    if own is None or before is None or not measure.is_much_worse(own, than=before):
        return ""
    if run.has_data_of(live):
        rivals[str(live)] = before
    rival = max(rivals, key=lambda label: measure.better * rivals[label], default=None)
    if rival is None or not measure.is_much_worse(own, than=rivals[rival]):
        return ""
    return (
        f"Its {measure.name.upper()}, {own:.3f}, is more than {settings.HOLD_BACK_PERCENT}% worse "
        f"than the {rivals[rival]:.3f} of “{rival}” on the same ratings."
    )
