"""A real site that trains and sweeps quickly, and whose jobs a test can hold at a gate."""

from recsite.settings import *  # noqa: F403
from recsite.settings import CELERY_BEAT_SCHEDULE, INSTALLED_APPS

INSTALLED_APPS.append("tests.faults.apps.FaultsConfig")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# On so few ratings the figures are noisy, and these tests need every model to go live.
HOLD_BACK_PERCENT = 100
CELERY_BEAT_SCHEDULE["jobs.tasks.sweep"] |= {"schedule": 2, "options": {"expires": 4}}
