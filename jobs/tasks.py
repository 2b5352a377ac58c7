from typing import Any

from celery import shared_task
from celery.signals import worker_ready
from django.apps import apps

from jobs import presence, queueing, running
from jobs.background import do_safely, every


@shared_task
def run(kind: str, pk: int) -> None:
    running.run(apps.get_model(kind), pk)


@shared_task
def sweep() -> None:
    presence.announce(presence.SCHEDULER, presence.SCHEDULER)
    queueing.sweep()


@worker_ready.connect
def keep_announcing(sender: Any, **details: Any) -> None:
    def announce() -> None:
        for queue in sender.app.amqp.queues.consume_from:
            presence.announce(queue, sender.hostname)

    do_safely(announce)
    every(presence.ANNOUNCE_SECONDS, announce)
