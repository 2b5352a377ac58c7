from celery import shared_task

from recommender import explanation_log
from recommender.runs import scheduling


@shared_task
def retrain_if_changed() -> None:
    scheduling.retrain_if_changed()


@shared_task
def prune_explanation_log() -> None:
    explanation_log.prune()
