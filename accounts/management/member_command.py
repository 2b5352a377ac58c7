from argparse import ArgumentParser

from django.core.management import CommandError

from accounts.models import Member
from jobs.commands import DatabaseCommand


class MemberCommand(DatabaseCommand):
    """A command whose first argument is a member."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def member(self, username: str) -> Member:
        if member := Member.objects.named(username):
            return member
        raise CommandError(f"There is no member named {username!r}.")
