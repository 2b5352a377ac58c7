from recommender.models.explanations import Explanation
from recommender.models.lab import Findings, Tuning
from recommender.models.runs import TrainingRun

__all__ = ["Explanation", "Findings", "TrainingRun", "Tuning"]
