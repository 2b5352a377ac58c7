"""The Celery application. Its settings are the CELERY_ names in `recsite.settings`."""

import os
import sys

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recsite.settings")

_path = list(sys.path)
app = Celery("matinee")
# Celery has put the current folder first, where any stray module would shadow an installed one.
sys.path[:] = _path
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
