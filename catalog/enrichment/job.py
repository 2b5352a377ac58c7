"""The work of an `Update`, in a worker or in the foreground."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from catalog import scheduling
from catalog.enrichment.steps import Steps
from catalog.models import Sources, Update
from catalog.posters.addresses import poster_hosts
from catalog.posters.fetching import fetch_posters
from catalog.services.http import FetchError, HttpClient, UnavailableError
from catalog.services.wikimedia import client
from catalog.services.wikimedia.films import FilmLookup
from jobs.attempt import Attempt, JobFailedError

Step = Update.Step

SWITCHED_OFF = (
    "Wikidata and Wikipedia are switched off. Switch them on in admin, or run: "
    f"{settings.COMMAND} catalogue_sources --wikimedia --contact YOUR_ADDRESS"
)
LONGEST_QUIET = timedelta(days=7)


class LastProgress:
    """Remembers the last progress, so that each request can check that the job is still wanted."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt, self._last = attempt, ("Starting", 0.0)

    def report(self, stage: str, fraction: float) -> None:
        self._last = stage, fraction
        self.repeat()

    def repeat(self) -> None:
        self._attempt.progress(*self._last)


def perform(job: Update, attempt: Attempt) -> None:
    """A step that fails does not keep the next from its turn, unless a pause was asked for."""
    sources, progress = Sources.current(), LastProgress(attempt)
    if sources.quiet_until and sources.quiet_until > timezone.now():
        until = timezone.localtime(sources.quiet_until)
        raise JobFailedError(f"A host asked not to be contacted until {until:%Y-%m-%d %H:%M}.")
    if not sources.wikimedia and set(job.steps) - {Step.POSTERS}:
        raise JobFailedError(SWITCHED_OFF)
    lines, failures = [], 0
    for step in job.steps:
        try:
            lines.append(_take(step, sources, progress, job.limit))
        except FetchError as error:
            lines.append(f"{Step(step).label} stopped, because {error}.")
            failures += 1
            if isinstance(error, UnavailableError) and error.retry_after:
                pause = min(error.retry_after, LONGEST_QUIET.total_seconds())
                Sources.note(quiet_until=timezone.now() + timedelta(seconds=pause))
                break
    if failures:
        attempt.fail("\n".join([*lines, "The next update carries on from there."]))
    else:
        attempt.finish(report="\n".join(lines))
    # When nothing worked, the next try is left to the hourly schedule.
    if job.follow_up and failures < len(lines):
        scheduling.request_update()


def _take(step: str, sources: Sources, progress: LastProgress, limit: int | None) -> str:
    apis = (client.WIKIDATA, client.WIKIPEDIA, client.SPARQL)
    with HttpClient(
        poster_hosts(sources) if step == Step.POSTERS else apis, sources.contact
    ) as http:
        paced = client.Client(http, progress.repeat)
        if step == Step.POSTERS:
            return fetch_posters(paced, sources, progress.report, limit)
        steps = Steps(FilmLookup(paced), progress.report, limit)
        if step == Step.WANTED:
            return steps.wanted()
        return steps.releases() if step == Step.RELEASES else steps.details()
