from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


class DatabaseCommand(BaseCommand):
    """A command that refuses, in one line, to run on a database that lacks its tables."""

    requires_migrations_checks = True

    def check_migrations(self) -> None:
        if not is_migrated():
            raise CommandError(
                f"The database is new or out of date. First run: {settings.COMMAND} migrate"
            )


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())
