"""Times admin's lists over a long explanation log, on a copy of the site's database.

    python -m benchmarks.admin_lists [--rows N] [--repeats N]

The log holds what 200 members were shown over 90 days.
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from random import Random

from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone

from accounts.models import Member
from benchmarks.pages import send
from benchmarks.scene import copied_site, logged_in, new_member, some_films
from benchmarks.timing import spread, timed
from benchmarks.visits import Visit
from catalog.models import Film
from recommender.engine.serving.reasons import Kind
from recommender.models import Explanation, TrainingRun
from recommender.models.explanations import fold

MEMBERS, DAYS = 200, 90
PLACES = ("top picks", "because you liked", "genre row", "browse", "search")
COLUMNS = (
    *("member_id", "film_id", "place", "wording", "kind", "evidence", "score", "stars"),
    *("run_id", "shown_at", "day", "outcome", "flagged", "note", "folded_wording"),
)
LISTS = {
    "log": ("recommender_explanation", ""),
    "log, page 100": ("recommender_explanation", "?p=100"),
    "log, oldest first": ("recommender_explanation", "?o=1"),
    "log, flagged": ("recommender_explanation", "?flagged__exact=1"),
    "log, by outcome": ("recommender_explanation", "?outcome=like"),
    "log, an absent outcome": ("recommender_explanation", "?outcome=xyzzy"),
    "log, a common word": ("recommender_explanation", "?q=liked"),
    "log, a member": ("recommender_explanation", "?q=benchmark-5-199"),
    "log, a rare word": ("recommender_explanation", "?q=casablanca"),
    "log, an absent word": ("recommender_explanation", "?q=xyzzy"),
    "reception": ("recommender_reception", ""),
    "training runs": ("recommender_trainingrun", ""),
    "members": ("accounts_member", ""),
    "films": ("catalog_film", ""),
}


def entries(count: int) -> Iterator[tuple[object, ...]]:
    members = [new_member(5, seed).pk for seed in range(MEMBERS)]
    films = list(Film.objects.filter(pk__in=some_films(3000, 0)).values_list("pk", "title"))
    dice, kinds, run = Random(0), [kind.value for kind in Kind], TrainingRun.live()
    start = timezone.now().replace(tzinfo=None) - timedelta(days=DAYS)
    for at in range(count):
        (film, _), (cause, title) = dice.choices(films, k=2)
        shown = start + timedelta(days=DAYS * at / count)
        outcome = dice.choice(["like", "dislike", "watchlist"]) if dice.random() < 0.03 else ""
        yield (
            *(dice.choice(members), film, dice.choice(PLACES), f"Because you liked {title}"),
            *(dice.choice(kinds), f'{{"film_ids": [{cause}]}}', dice.random(), 4.0),
            *(run and run.pk, str(shown), str(shown.date()), outcome, dice.random() < 1e-4, ""),
            fold(f"Because you liked {title}"),
        )


def fill_log(count: int) -> None:
    """In SQL, since a million model instances would take minutes."""
    table, values = Explanation._meta.db_table, ", ".join(["%s"] * len(COLUMNS))
    insert = f"INSERT INTO {table} ({', '.join(COLUMNS)}) VALUES ({values}) ON CONFLICT DO NOTHING"
    rows = list(entries(count))
    with connection.cursor() as cursor:
        with transaction.atomic():
            cursor.executemany(insert, rows)
        # What a running site does by itself.
        on_sqlite = connection.vendor == "sqlite"
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)" if on_sqlite else "VACUUM ANALYZE")


@contextmanager
def copied_postgres() -> Iterator[None]:
    """PostgreSQL copies a database only while nobody else is connected to it."""
    own, creation = connection.settings_dict["NAME"], connection.creation
    creation.clone_test_db("benchmark", verbosity=0)
    creation.setup_worker_connection("benchmark")
    try:
        yield
    finally:
        creation.destroy_test_db(own, verbosity=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    with copied_site() if connection.vendor == "sqlite" else copied_postgres():
        fill_log(options.rows)
        client = logged_in(Member.objects.create_superuser("benchmark-admin"))
        print(f"{Explanation.objects.count():,} entries. Median / p95 in ms.")
        for name, (model, query) in LISTS.items():
            visit = Visit(reverse(f"admin:{model}_changelist") + query)
            seconds = [timed(send, client, visit)[0] for _ in range(1 + options.repeats)]
            print(f"{name:23}", spread(seconds[1:]), flush=True)


if __name__ == "__main__":
    main()
