from recommender.admin import explanations, preview, reception, runs, survey, tunings

__all__ = ["explanations", "preview", "reception", "runs", "survey", "tunings"]
