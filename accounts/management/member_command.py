from argparse import ArgumentParser

from django.core.management import CommandError

from accounts.models import Member
from jobs.commands import DatabaseCommand


class MemberCommand(DatabaseCommand):
    """A command whose first argument is a member."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def member(self, username: str) -> Member:
        members = Member.objects.filter(username=username)
        if member := members.first() or Member.objects.filter(username__iexact=username).first():
            return member
        raise CommandError(f"There is no member named {username!r}.")
