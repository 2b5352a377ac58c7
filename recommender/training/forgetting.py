"""Takes a deleted member's influence out of the models that can be served.

A run notes whose ratings it reads. Deleting a member marks those runs, and their models go as soon
as a sound one that is not marked is live.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from accounts.models import Member
from jobs.attempt import Attempt
from recommender.engine_inputs import training_opinions
from recommender.models import TrainingRun


@contextmanager
def noting_members(run: TrainingRun, attempt: Attempt) -> Iterator[None]:
    """Goes round the reading of ratings, during which members may rate, clear or leave."""
    with transaction.atomic():
        attempt.note(knows_deleted_member=False)
        run.members.set(_members_with_ratings())
    yield
    with transaction.atomic():
        run.members.add(*_members_with_ratings())


def mark_runs(instance: Member, **details: Any) -> None:
    """Receives `pre_delete`, while the runs still list the member."""
    TrainingRun.objects.filter(members=instance).update(knows_deleted_member=True)


def drop_marked_models() -> None:
    """A model that was held back, and made live all the same, is no reason to give up the rest."""
    live = TrainingRun.live()
    if live and not live.knows_deleted_member and not live.held_back:
        TrainingRun.kept().filter(knows_deleted_member=True).update(bundle="")


def _members_with_ratings() -> list[int]:
    """Locked, so that none is deleted between being found and being noted."""
    members = Member.objects.filter(pk__in=training_opinions().values("member"))
    return list(members.select_for_update(no_key=True).values_list("pk", flat=True))
