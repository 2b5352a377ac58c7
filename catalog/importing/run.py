"""Imports a set that has been read, wholly or not at all."""

from dataclasses import dataclass, replace

from django.db import transaction

from catalog import community, signals
from catalog.datasets import RatingSet
from catalog.importing.consent import Consent
from catalog.importing.plan import ImportPlan, make_plan
from catalog.importing.writes import Writes
from catalog.models import CommunitySet, Edition
from catalog.search.storage import refresh_index
from catalog.tables import BadInput
from jobs.progress import Progress, silent

ATTEMPTS = 5


@dataclass(frozen=True)
class ImportReport:
    ratings: str  # what became of them
    added: int
    merged: int  # already in the catalogue
    kept: int  # not in the set
    removed: int

    def __str__(self) -> str:
        return (
            f"{self.ratings}\nFilms: {self.added:,} added, {self.merged:,} already here, "
            f"{self.kept:,} others kept, {self.removed:,} removed."
        )


def import_dataset(
    dataset: RatingSet, progress: Progress = silent, consent: Consent | None = None
) -> ImportReport:
    """Add a set's films, and let any ratings that it has replace the community's.

    Raises `ConsentNeededError` where that would remove more than `consent` allows.
    """
    consent = consent or Consent()
    if dataset.evaluation_only:
        cause = f"this set can be evaluated but not imported, because {dataset.evaluation_only}"
        raise BadInput(dataset.name, cause)
    if not dataset.films:
        raise BadInput(dataset.name, "the set lists no films")
    if consent.films_only:
        dataset = replace(dataset, ratings=dataset.ratings[:0])
    progress("Storing ratings", 0)
    incoming = community.store(dataset)
    try:
        progress("Storing ratings", 1)
        report = _merge(dataset, incoming, consent, progress)
    finally:
        if not CommunitySet.objects.filter(file=incoming.file.name).exists():
            incoming.file.delete(save=False)
    refresh_index(progress)
    return report


def _merge(
    dataset: RatingSet, incoming: CommunitySet, consent: Consent, progress: Progress
) -> ImportReport:
    """Plan without a lock, then write in one transaction; plan again if a film was edited."""
    for _ in range(ATTEMPTS):
        progress("Merging films", 0)
        plan = make_plan(dataset)
        consent.check(plan, incoming)
        writes = Writes(plan)
        progress("Merging films", 0.8)
        with transaction.atomic():
            if Edition.lock().revision != plan.revision:
                continue
            removed = writes.apply(remove_others=consent.most_removed > 0)
            Edition.advance()
            if plan.replaces_set:
                _replace_community_set(plan.community, incoming)
            signals.send_on_commit(signals.catalogue_grew)
        progress("Merging films", 1)
        kept = len(plan.others) - removed
        return ImportReport(_of_ratings(plan, incoming), len(plan.new), plan.merged, kept, removed)
    raise BadInput(dataset.name, "the catalogue kept changing meanwhile; import it again later")


def _replace_community_set(outgoing: CommunitySet | None, incoming: CommunitySet) -> None:
    if outgoing:
        transaction.on_commit(lambda: outgoing.file.delete(save=False), robust=True)
        outgoing.delete()
    incoming.save()


def _of_ratings(plan: ImportPlan, incoming: CommunitySet) -> str:
    old = plan.community
    if old and not plan.replaces_set:
        return f"Imported the films of {incoming}. The {old.rating_count:,} ratings of {old} stay."
    size = f"{incoming.rating_count:,} ratings by {incoming.rater_count:,} raters"
    if old and old.rating_count and old.fingerprint != incoming.fingerprint:
        return f"Imported {incoming}: {size}, in place of the {old.rating_count:,} of {old}."
    return f"Imported {incoming}: {size}."
