"""Times pages for members with 5, 500 and 5,000 opinions, on a copy of MATINEE_HOME.

    python -m benchmarks.pages [--repeats N] [--only PAGE...] [--opinions N...] [--profile FILE]

Requests pass through all the middleware, gzip included, but through no web server. The movie night
seats all the members, so its columns differ only in who is looking.
"""

import argparse
import cProfile
import csv
from contextlib import nullcontext, redirect_stderr
from importlib import import_module
from io import StringIO
from pathlib import Path
from random import Random

from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from threadpoolctl import threadpool_limits

from accounts.models import ApiToken, Member
from benchmarks.scene import copied_site, logged_in, new_member, some_films
from benchmarks.timing import spread, timed
from benchmarks.visits import VISITS, Visit, some_subjects
from catalog.models import Film
from recommender.serving import explanation_log, live
from recommender.web.nights import seating

IMPORT, IMPORTED_ROWS = "import", 5000


def send(client: Client, visit: Visit) -> None:
    request = visit.method, visit.path, visit.body, visit.content_type
    response = client.generic(*request, headers=visit.headers)
    if response.status_code != 200:
        raise SystemExit(f"{visit.path} answered {response.status_code}.")


def measure(member: Member, page: str, repeats: int, profile: cProfile.Profile | None) -> str:
    """After each tap the member is put back as they were."""
    client, dice = logged_in(member), Random(0)
    token = ApiToken(member=member, may_write=True).issue()
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    films = dice.choices(some_subjects(), k=2 + repeats)
    first, second, *rest = (VISITS[page](film, dice) for film in films)
    held = list(member.opinions.all())
    send(client, first)
    with CaptureQueriesContext(connection) as queries:
        send(client, second)
    count = len(queries)
    with profile or nullcontext():
        seconds = [timed(send, client, visit)[0] for visit in rest]
    explanation_log.flush()
    if first.method != "GET":
        with transaction.atomic():
            member.opinions.all().delete()
            member.opinions.bulk_create(held)
    return f"{spread(seconds)} {count:3} q"


def time_import(file: Path) -> None:
    """A Letterboxd file, whose films have to be matched by title and year."""
    films = Film.objects.filter(pk__in=some_films(IMPORTED_ROWS, seed=1))
    with file.open("w", encoding="utf-8", newline="") as stream:
        rows = (("2024-03-15", *film, 4) for film in films.values_list("title", "year"))
        csv.writer(stream).writerows([("Date", "Name", "Year", "Rating"), *rows])
    member = Member.objects.create(username="benchmark-importer")
    with redirect_stderr(StringIO()):
        seconds, _ = timed(
            lambda: call_command("import_history", member.username, file, stdout=StringIO())
        )
    print(f"Import of {len(films):,} rows: {seconds:.1f} s, {member.opinions.count():,} matched")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--only", nargs="+", choices=[*VISITS, IMPORT], default=[*VISITS, IMPORT])
    parser.add_argument("--opinions", nargs="+", type=int, default=[5, 500, 5000])
    parser.add_argument("--profile", help="write cProfile's statistics here; slows every page")
    options = parser.parse_args()
    profile = cProfile.Profile() if options.profile else None

    with copied_site() as home, threadpool_limits(1):
        import_module("recsite.wsgi")  # Starts up as a web process does.
        model = "trained" if live.live_model().run_id else "untrained"
        members = [new_member(count) for count in options.opinions]
        night = seating.start(host=members[0], name="Benchmark")
        for member in members:
            seating.join(night=night, member=member)
        print(f"{Film.objects.count():,} films, {model} model. Median / p95 in ms, and queries.")
        print(f"{'opinions':12}", *(f"{count:20,}" for count in options.opinions), sep=" | ")
        for page in (page for page in options.only if page != IMPORT):
            cells = (measure(member, page, options.repeats, profile) for member in members)
            print(f"{page:12}", *cells, sep=" | ", flush=True)
        if IMPORT in options.only:
            time_import(home / "ratings.csv")
    if profile:
        profile.dump_stats(options.profile)


if __name__ == "__main__":
    main()
