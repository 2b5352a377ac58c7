from typing import Any

from django.core.management.base import CommandError

from catalog.management.foreground import update_here
from catalog.models import Sources, Update
from jobs.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Add notable new releases, and the films that members' histories lack, from Wikidata."

    def handle(self, *args: Any, **options: Any) -> None:
        sources, step = Sources.current(), Update.Step
        chosen = {step.WANTED: sources.wanted_films, step.RELEASES: sources.new_releases}
        if not any(chosen.values()):
            raise CommandError("Both kinds are switched off. catalogue_sources switches them on.")
        self.stdout.write(update_here([each for each, is_on in chosen.items() if is_on]))
