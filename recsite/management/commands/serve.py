import errno
import os
import socket
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connections

from accounts.views import first_admin
from recsite.ops import processes
from recsite.ops.supervisor import supervise


class Command(BaseCommand):
    help = "Runs the whole site: web server, workers and scheduler. Ctrl-C stops it."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--only",
            nargs="+",
            choices=processes.ROLES,
            default=processes.ROLES,
            metavar="ROLE",
            help=f"run only some of these on this host: {', '.join(processes.ROLES)}",
        )

    def handle(self, *args: Any, only: Sequence[str], **options: Any) -> None:
        with listen(settings.BIND, settings.PORT) if "web" in only else nullcontext() as listener:
            self.say("Preparing the site…")
            try:
                call_command("prepare", static=bool(listener))
            except KeyboardInterrupt:
                raise SystemExit("\nStopped.") from None
            where = f"at {settings.SITE_URL}/" if listener else f"running: {', '.join(only)}"
            self.say(f"\nMatinee is {where}  (Ctrl-C stops it)")
            self.say(f"Its data is in {settings.MATINEE_HOME}")
            if os.geteuid() == 0:
                self.say(
                    "It is running as root, which it does not need. An ordinary user is safer."
                )
            if listener and (link := first_admin.link()):
                self.say(f"\nCreate the first admin with this one-time link:\n{link}\n")
            connections.close_all()
            children = processes.children(only, listener)
            supervise(children, on_stopping=lambda: self.say("\nStopping."))

    def say(self, message: str) -> None:
        self.stdout.write(message + "\n")
        self.stdout.flush()


def listen(address: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        return socket.create_server((address, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = "is already in use, perhaps by another Matinee. Stop that program"
        elif error.errno == errno.EACCES:
            problem = "is reserved for root. Put a proxy in front"
        else:
            raise CommandError(f"Cannot listen on {address}; check MATINEE_BIND. {error}") from None
        other = port + 1 if 1024 <= port < 65535 else 8000
        start = "matinee serve" if settings.COMMAND == "matinee" else "make run"
        raise CommandError(
            f"Port {port} {problem}, or choose another port: PORT={other} {start}"
        ) from None
