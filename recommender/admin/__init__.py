from recommender.admin.explanations import ExplanationAdmin
from recommender.admin.runs import TrainingRunAdmin

__all__ = ["ExplanationAdmin", "TrainingRunAdmin"]
