from recommender.models.explanations import Explanation
from recommender.models.lab import Findings, Tuning
from recommender.models.nights import Night, Seat
from recommender.models.pages import Preview, Reception, Survey
from recommender.models.runs import TrainingRun
from recommender.models.steps import TrainingStep

__all__ = [
    "Explanation",
    "Findings",
    "Night",
    "Preview",
    "Reception",
    "Seat",
    "Survey",
    "TrainingRun",
    "TrainingStep",
    "Tuning",
]
