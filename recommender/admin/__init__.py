from recommender.admin.explanations import ExplanationAdmin
from recommender.admin.preview import PreviewAdmin
from recommender.admin.reception import ReceptionAdmin
from recommender.admin.runs import TrainingRunAdmin
from recommender.admin.survey import SurveyAdmin
from recommender.admin.tunings import TuningAdmin

__all__ = [
    "ExplanationAdmin",
    "PreviewAdmin",
    "ReceptionAdmin",
    "SurveyAdmin",
    "TrainingRunAdmin",
    "TuningAdmin",
]
