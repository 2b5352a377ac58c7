from celery import shared_task

from recommender.serving import explanation_log
from recommender.training import publishing, scheduling


@shared_task
def retrain_if_changed() -> None:
    scheduling.retrain_if_changed()
    publishing.prune()  # There may be models to forget, and no run to end and do it.


@shared_task
def join_training(run_id: int) -> None:
    # Only a trainer's child process should hold the engine's libraries.
    from recommender.training import steps

    steps.join(run_id)


@shared_task
def prune_explanation_log() -> None:
    explanation_log.prune()
