from celery import shared_task

from recommender import explanation_log
from recommender.runs import scheduling


@shared_task
def retrain_if_changed() -> None:
    scheduling.retrain_if_changed()


@shared_task
def join_training(run_id: int) -> None:
    # Only a trainer's child process should hold the engine's libraries.
    from recommender.runs import steps

    steps.join(run_id)


@shared_task
def prune_explanation_log() -> None:
    explanation_log.prune()
