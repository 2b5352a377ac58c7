"""The three kinds of look-up. Each saves batch by batch, and returns a line for the report."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from time import sleep
from typing import TypeVar

from django.db.models import Max
from django.utils import timezone

from catalog.enrichment import backlog, saving
from catalog.models import Film, Import, Search, Sources
from catalog.services.wikimedia.client import batches
from catalog.services.wikimedia.films import FilmLookup
from catalog.services.wikimedia.items import Item
from catalog.signals import Wanted
from jobs.models import State
from jobs.progress import Progress
from jobs.queueing import SILENCE

BATCH = 100  # films; each save makes every web process reload its catalogue
NOTABLE = 10  # Wikimedia sites with a page on the film
MOST_YEARS_BACK = 15

Thing = TypeVar("Thing")


@dataclass(frozen=True)
class Steps:
    lookup: FilmLookup
    progress: Progress
    limit: int | None

    def details(self) -> str:
        fields = ("pk", "wikidata_id", *Wanted._fields)
        rows = list(backlog.films_to_look_up().values_list(*fields)[: self.limit])
        found = 0
        for batch in self._batches("Fetching details", rows):
            linked = self.lookup.wikidata.items({item for _, item, *_ in batch if item})
            items = {pk: linked[item] for pk, item, *_ in batch if item in linked}
            asked = {pk: Wanted(*rest) for pk, _, *rest in batch}
            clues = {pk: clue for pk, clue in asked.items() if pk not in items}
            identified = self.lookup.identify(set(clues.values()))
            items |= {pk: identified[clue] for pk, clue in clues.items() if clue in identified}
            items = {pk: item for pk, item in items.items() if item.titles}
            described = self.lookup.describe(items.values())
            self._wait_for_imports()
            details = {pk: described[item.id] for pk, item in items.items()}
            saving.save_answers(details, asked)
            found += len(items)
        return f"Details: found {found:,} of {len(rows):,} films."

    def wanted(self) -> str:
        Search.objects.filter(made_at__lt=timezone.now() - backlog.ASK_AGAIN_AFTER).delete()
        films, added = backlog.wanted_films()[: self.limit], 0
        for batch in self._batches("Looking for members' missing films", films):
            items = self.lookup.identify(batch).values()
            added += self._add([item for item in items if item.is_film])
            searches = [Search(digest=backlog.digest(film)) for film in batch]
            Search.objects.bulk_create(searches, ignore_conflicts=True)
        return f"Members' missing films: added {added:,} of {len(films):,}."

    def releases(self) -> str:
        today, added = timezone.now(), 0
        first = _first_year(Sources.current(), today.year)
        for year in range(first, today.year + 1):
            stage = f"Adding releases of {year}"
            self.progress(stage, 0)
            listed = set(self.lookup.wikidata.released_in(year, NOTABLE))
            linked = Film.objects.filter(wikidata_id__in=listed).values_list("wikidata_id")
            for batch in self._batches(stage, sorted(listed - {item for (item,) in linked})):
                items = self.lookup.wikidata.items(batch).values()
                # The list also has old films shown again, and films still to come.
                span = (first - 1, 1, 1), (today.year, today.month, today.day)
                added += self._add(
                    [
                        item
                        for item in items
                        if item.titles and item.released and span[0] <= item.released <= span[1]
                    ]
                )
        Sources.note(releases_checked_at=today)
        return f"New releases: added {added:,} since {first}."

    def _add(self, items: Collection[Item]) -> int:
        described = self.lookup.describe(items)
        self._wait_for_imports()
        return saving.add_films(described) if described else 0

    def _batches(self, stage: str, things: Sequence[Thing]) -> Iterator[Sequence[Thing]]:
        for place, batch in enumerate(batches(things, BATCH)):
            self.progress(stage, place * BATCH / len(things))
            yield batch
        self.progress(stage, 1)

    def _wait_for_imports(self) -> None:
        """An import starts its merge again whenever a film changes, so none does meanwhile."""
        running = Import.objects.filter(state=State.RUNNING)
        while running.filter(heartbeat_at__gt=timezone.now() - SILENCE).exists():
            self.progress("Waiting for an import", 0)
            sleep(2)


def _first_year(sources: Sources, this_year: int) -> int:
    """The first search takes over from the community set; later ones need only look back a year."""
    if sources.releases_checked_at:
        return max(sources.releases_checked_at.year - 1, sources.releases_since or 0)
    if sources.releases_since:
        return sources.releases_since
    newest = Film.objects.exclude(community_id=None).aggregate(year=Max("year"))["year"]
    return max(min(newest or this_year, this_year - 1), this_year - MOST_YEARS_BACK)
