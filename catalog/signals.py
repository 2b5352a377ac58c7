"""What the catalogue tells the apps above it. They connect in their `AppConfig.ready`."""

from typing import NamedTuple

from django.db import transaction
from django.dispatch import Signal


class Wanted(NamedTuple):
    """A film that the catalogue lacks. It is sent to Wikidata, so it says nothing of who asked."""

    title: str
    year: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None


# Films were added, or gained titles or outside ids. Sent after the commit, at times in a
# request, so a receiver should only queue its work.
catalogue_grew = Signal()

# A data set was imported, so the films or the community ratings are new. Sent after the commit.
community_changed = Signal()

# Asks which films should be looked up. Each receiver returns an iterable of `Wanted`.
wanted_films = Signal()

# The film `duplicate_id` is about to be merged into the film `kept_id`, in this transaction.
# Foreign keys are moved afterwards, so a receiver need only settle ids kept outside a foreign key,
# and rows that would collide. A collision that is left stops the merge.
merging_films = Signal()


def send_on_commit(signal: Signal) -> None:
    """The change is saved by then, so a receiver's error is logged and stops nothing."""
    transaction.on_commit(lambda: signal.send(sender=None), robust=True)
