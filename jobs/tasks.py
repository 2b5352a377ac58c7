from celery import shared_task
from django.apps import apps

from jobs import queueing, running


@shared_task
def run(kind: str, pk: int) -> None:
    running.run(apps.get_model(kind), pk)


@shared_task
def sweep() -> None:
    queueing.sweep()
