"""What the catalogue's commands share: running a job here, with no worker, and checking options."""

from argparse import ArgumentTypeError
from collections.abc import Mapping
from typing import Any, TypeVar

from django.core.exceptions import NON_FIELD_ERRORS
from django.core.management.base import CommandError
from django.db.models import Model
from django.forms import ModelForm

from catalog import scheduling
from catalog.models import Import, Update
from jobs import running
from jobs.models import State
from jobs.progress import progress_bars

Form = TypeVar("Form", bound=ModelForm)


def run_here(job: Import | Update) -> str:
    """See a saved job to its end, with progress bars, and give its report."""
    try:
        with progress_bars() as progress:
            running.run(type(job), job.pk, progress)
    except KeyboardInterrupt:
        raise CommandError("Interrupted. It is safe to run again.") from None
    job.refresh_from_db()
    if job.state != State.DONE:
        raise CommandError(job.error or f"{job} was handed to a worker. See it in admin.")
    return job.report


def update_here(steps: list[Update.Step], limit: int | None = None) -> str:
    """Wikimedia is asked one thing at a time, so an update in the background makes way."""
    while True:
        scheduling.stop_update("Stopped, because a command took over.")
        job, created = scheduling.open_update(steps, limit, follow_up=False)
        if created:
            return run_here(job)


def amended(kind: type[Form], instance: Model, options: Mapping[str, Any]) -> Form:
    """Fill in an admin form as it would be shown, change the options given, and validate it."""
    data = {field.name: field.value() for field in kind(instance=instance)}
    for field in kind(instance=instance):
        if options.get(field.name) is not None:
            data[field.name] = field.field.prepare_value(options[field.name])
    form = kind(data, instance=instance)
    if not form.is_valid():
        problems = (
            ("" if name == NON_FIELD_ERRORS else f"--{name.replace('_', '-')}: ")
            + " ".join(map(str, errors))
            for name, errors in form.errors.items()
        )
        raise CommandError("\n".join(problems))
    return form


def positive(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**31):
        raise ArgumentTypeError(f"{text!r} is not a whole number above nought")
    return int(text)
