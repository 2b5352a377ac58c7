from celery import shared_task
from django.core.management import call_command

from recsite import broker


@shared_task
def tidy() -> None:
    broker.delete_consumed_messages()
    call_command("clearsessions")
