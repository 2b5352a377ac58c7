"""The site as a whole: how it is configured, started and kept running."""

import os

# Idle OpenMP threads spin by default, which starves the other processes of a small machine.
# The runtime reads this once, when it loads, so it is set before anything numerical is imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

from recsite.celery import app as celery_app

__all__ = ["celery_app"]
