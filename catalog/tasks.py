from datetime import timedelta
from typing import Any

from celery import shared_task
from celery.signals import worker_ready

from catalog import scheduling
from catalog.models import Sources
from catalog.posters.addresses import remove_wikipedias
from catalog.posters.stored import discard_unused
from catalog.search.storage import refresh_index
from jobs.models import SHORT
from jobs.queueing import send


@shared_task(time_limit=900)
def refresh_search_index() -> None:
    """Fold edited films into the stored index, or rebuild one that has been lost."""
    refresh_index()


@worker_ready.connect
def check_search_index(sender: Any, **details: Any) -> None:
    """After an upgrade or a restore, search should not have to wait for the schedule."""
    if SHORT in sender.app.amqp.queues.consume_from:
        send(refresh_search_index.name, [], SHORT, timedelta(minutes=10))


@shared_task
def keep_current() -> None:
    """Fetch whatever is due, and clear away what earlier work left behind."""
    scheduling.request_update()
    scheduling.forget_old_jobs()
    remove_wikipedias(Sources.current())  # a fetch may have landed just as they were declined
    discard_unused()
