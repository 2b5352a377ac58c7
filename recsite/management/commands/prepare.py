from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from kombu.exceptions import OperationalError as BrokerError

from catalog.importing.starter import load_starter_if_empty
from jobs.queueing import nudge_all
from recommender.training.scheduling import train_if_untrained
from recsite.ops import broker, database


class Command(BaseCommand):
    help = "Readies the site: tables, static files, first films, first training. Safe to repeat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--no-static", dest="static", action="store_false", help="for a host with no web server"
        )

    def handle(self, *args: Any, static: bool, **options: Any) -> None:
        try:
            connection.ensure_connection()
        except OperationalError as error:
            fix = "MATINEE_HOME" if connection.vendor == "sqlite" else "DATABASE_URL"
            raise CommandError(f"The database cannot be opened; check {fix}. {error}") from error
        try:
            broker.declare_queues()
        except BrokerError as error:
            fix = f"delete {settings.BROKER_FILE}" if settings.BROKER_FILE else "check REDIS_URL"
            raise CommandError(f"The broker does not answer; {fix}. {error}") from error
        try:
            if settings.FILES_ON_S3:
                default_storage.listdir("")
        except Exception as error:  # boto3 is optional, so its errors cannot be named here.
            raise CommandError(f"The bucket cannot be read; check S3_URL. {error}") from error

        with database.one_host_at_a_time():
            call_command("migrate", interactive=False, verbosity=0)
            load_starter_if_empty()
        if static:
            # Ninja's other docs page is unused, and 4 MB to compress at every start.
            call_command("collectstatic", "--ignore=redoc.*", interactive=False, verbosity=0)
        nudge_all()
        train_if_untrained()
