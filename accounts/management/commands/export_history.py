from argparse import ArgumentParser
from typing import Any

from accounts.history import rematching
from accounts.history.exporting import FORMATS, export
from accounts.management.member_command import MemberCommand


class Command(MemberCommand):
    help = "Prints a member's opinions, and their unmatched imported films, as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--layout", choices=FORMATS, default="matinee")

    def handle(self, *, username: str, layout: str, **options: Any) -> None:
        member = self.member(username)
        rematching.catch_up()
        self.stdout.write(export(member, FORMATS[layout]), ending="")
