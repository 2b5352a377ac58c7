from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.db import transaction
from django.forms import MultipleChoiceField

from catalog.admin.film_form import FilmForm, LinesField, numbered
from catalog.management.foreground import amended, positive
from catalog.merging import no_such_film
from catalog.models import Edition, Film
from jobs.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Change a film, or add one. Imports leave alone whatever is set here."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "film", nargs="?", type=positive, help="the number in its address; leave out to add"
        )
        for name in FilmForm.Meta.fields:
            is_list = isinstance(FilmForm.base_fields[name], LinesField | MultipleChoiceField)
            parser.add_argument(f"--{name.replace('_', '-')}", nargs="*" if is_list else None)
        parser.add_argument(
            "--namesake", action="store_true", help="it differs from a film of this title and year"
        )

    @transaction.atomic
    def handle(self, *args: Any, film: int | None, **options: Any) -> None:
        Edition.lock()
        instance = Film.objects.filter(pk=film).first() if film else None
        if film and instance is None:
            raise CommandError(no_such_film(film))
        form = amended(FilmForm, instance or Film(), options)
        saved = form.save()
        self.stdout.write(f"{'Changed' if film else 'Added'} film {saved.pk}: {saved}")
        if form.namesakes:
            self.stdout.write(f"The catalogue also has {numbered(form.namesakes)}.")
