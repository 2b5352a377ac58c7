from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from django.db import transaction

from catalog.admin.source_forms import SourcesForm
from catalog.management.foreground import amended
from catalog.models import Sources
from catalog.posters.addresses import WIKIPEDIA_LIMITS
from jobs.commands import DatabaseCommand

OPTIONS: dict[str, dict[str, Any]] = {
    "contact": {"metavar": "EMAIL_OR_URL"},
    "releases_since": {"metavar": "YEAR"},
    "poster_hosts": {"metavar": "HOST", "nargs": "*"},
}


class Command(DatabaseCommand):
    help = "Show or change where the catalogue fetches details, new films and posters from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        for field in SourcesForm():
            how = OPTIONS.get(field.name, {"action": BooleanOptionalAction})
            parser.add_argument(f"--{field.name.replace('_', '-')}", help=str(field.label), **how)

    @transaction.atomic
    def handle(self, *args: Any, **options: Any) -> None:
        form = amended(SourcesForm, Sources.lock(), options)
        sources = form.save() if form.has_changed() else form.instance
        for name in form.fields:
            value = getattr(sources, name)
            if isinstance(value, bool):
                value = "on" if value else "off"
            shown = " ".join(value) if isinstance(value, list) else value
            self.stdout.write(f"{name.replace('_', '-'):18} {shown or '-'}")
        if sources.wikipedia_posters:
            self.stdout.write(WIKIPEDIA_LIMITS)
