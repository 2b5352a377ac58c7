from dataclasses import dataclass

from recommender.engine.arrays import Arrays
from recommender.engine.dataset import Dataset
from recommender.engine.signals.ease import Ease


@dataclass(frozen=True, kw_only=True)
class Runs(Ease):
    """EASE over short stretches of history: films that are liked around the same time."""

    label = "Films liked around the same time"

    stretch: int = 30

    def learn(self, data: Dataset) -> Arrays:
        return super().learn(data.in_stretches(self.stretch))
