"""A web process. Each one imports this itself: the threads below would not survive a fork."""

import atexit
import gc
import os
import sys

from django.core.wsgi import get_wsgi_application
from gunicorn.arbiter import Arbiter

# Requests already run side by side, and their arrays are too small to repay a thread pool.
for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{library}_NUM_THREADS"] = "1"
os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recsite.settings")

try:
    application = get_wsgi_application()
except SystemExit as bad_settings:
    # With any other status, gunicorn would start this process again, for ever.
    print(bad_settings, file=sys.stderr)
    sys.exit(Arbiter.APP_LOAD_ERROR)


def _start_background_work() -> None:
    from django.db import connection
    from django.urls import get_resolver

    from catalog.search import search
    from jobs.background import do_safely, every
    from recommender.serving import explanation_log, live
    from recsite.ops import database

    # Views, search index and model are loaded now, so that no visitor waits for them.
    get_resolver().check()
    do_safely(lambda: search("matinee", 1))
    live.follow()
    every(explanation_log.FLUSH_SECONDS, explanation_log.flush_settled)
    atexit.register(explanation_log.flush)
    if connection.vendor == "sqlite":
        every(database.CHECKPOINT_SECONDS, database.checkpoint)


_start_background_work()
# What is loaded by now stays. Left to the collector, it would stall a request now and then.
gc.collect()
gc.freeze()
