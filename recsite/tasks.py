from datetime import timedelta
from typing import cast

from celery import shared_task
from django.core.cache import caches
from django.core.management import call_command
from django.utils import timezone

from accounts.guest import forget_absent_guests
from recommender.training import publishing
from recsite.backends.cache import HostCache
from recsite.models import OutgoingMail
from recsite.ops import broker


@shared_task
def tidy() -> None:
    broker.delete_consumed_messages()
    call_command("clearsessions")
    forget_absent_guests()
    cast(HostCache, caches["host"]).delete_stale()
    OutgoingMail.objects.filter(finished_at__lt=timezone.now() - timedelta(days=7)).delete()
    publishing.prune()
