from recommender.models.explanations import Explanation
from recommender.models.lab import RunDiagnostics, Tuning
from recommender.models.nights import Night, Seat
from recommender.models.pages import Preview, Reception, Survey
from recommender.models.runs import TrainingRun
from recommender.models.steps import TrainingStep

__all__ = [
    "Explanation",
    "Night",
    "Preview",
    "Reception",
    "RunDiagnostics",
    "Seat",
    "Survey",
    "TrainingRun",
    "TrainingStep",
    "Tuning",
]
