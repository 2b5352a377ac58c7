from __future__ import annotations

from dataclasses import dataclass

from django.db import transaction

from catalog import community, signals
from catalog.datasets import Dataset
from catalog.importing.plan import make_plan
from catalog.importing.writes import Writes
from catalog.models import CommunitySet, Edition
from catalog.search.storage import refresh_index
from catalog.tables import BadInput
from jobs.progress import Progress, silent

ATTEMPTS = 5


@dataclass(frozen=True)
class Outcome:
    community: CommunitySet
    added: int
    merged: int  # already in the catalogue
    kept: int  # only in the old set, but in use or edited
    removed: int

    def __str__(self) -> str:
        return (
            f"Imported {self.community.name}: {self.community.rating_count:,} ratings "
            f"by {self.community.rater_count:,} raters.\n"
            f"Films: {self.added:,} added, {self.merged:,} already here, "
            f"{self.removed:,} removed, {self.kept:,} kept from the old set."
        )


def import_dataset(dataset: Dataset, progress: Progress = silent) -> Outcome:
    """Replace the community set and merge its films into the catalogue, wholly or not at all."""
    if dataset.evaluation_only:
        cause = f"this set can be evaluated but not imported, because {dataset.evaluation_only}"
        raise BadInput(dataset.name, cause)
    if not dataset.films:
        raise BadInput(dataset.name, "the set lists no films")
    progress("Storing ratings", 0)
    incoming = community.store(dataset)
    progress("Storing ratings", 1)
    try:
        outcome = _switch(dataset, incoming, progress)
    except BaseException:
        if not CommunitySet.objects.filter(file=incoming.file.name).exists():
            incoming.file.delete(save=False)
        raise
    refresh_index(progress)
    return outcome


def _switch(dataset: Dataset, incoming: CommunitySet, progress: Progress) -> Outcome:
    """Plan without a lock, then write in one transaction; plan again if a film was edited."""
    for _ in range(ATTEMPTS):
        progress("Merging films", 0)
        plan = make_plan(dataset)
        writes = Writes(plan)
        progress("Merging films", 0.8)
        with transaction.atomic():
            if Edition.lock().revision != plan.revision:
                continue
            removed = writes.apply()
            Edition.advance()
            _replace_community_set(incoming)
            signals.send_on_commit(signals.catalogue_grew)
        progress("Merging films", 1)
        return Outcome(incoming, len(plan.new), plan.merged, len(plan.dropped) - removed, removed)
    raise BadInput(dataset.name, "the catalogue kept changing meanwhile; import it again later")


def _replace_community_set(incoming: CommunitySet) -> None:
    if outgoing := CommunitySet.current():
        transaction.on_commit(lambda: outgoing.file.delete(save=False), robust=True)
        outgoing.delete()
    incoming.save()
