from dataclasses import dataclass

from recommender.engine.arrays import Arrays
from recommender.engine.dataset import Dataset
from recommender.engine.signals.kindred import Kindred


@dataclass(frozen=True, kw_only=True)
class Sittings(Kindred):
    """Viewer neighbours over short stretches of history: who was in the same mood, and when."""

    label = "Viewers in the same mood"

    stretch: int = 40
    sharpness: float = 1.5
    memory: float = 5

    def learn(self, data: Dataset) -> Arrays:
        return super().learn(data.in_stretches(self.stretch))
