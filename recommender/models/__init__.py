from recommender.models.explanations import Explanation
from recommender.models.runs import TrainingRun

__all__ = ["Explanation", "TrainingRun"]
