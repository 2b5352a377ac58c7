"""The real settings, pointed at a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

from environ import Env

# A developer's shell may point at a real site, which tests must never touch.
for name in list(os.environ):
    if name.startswith(("MATINEE_", "S3_", "OIDC_", "AWS_")) or name in {
        "DATABASE_URL",
        "REDIS_URL",
        "EMAIL_URL",
        "PORT",
    }:
        del os.environ[name]
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["MATINEE_HOME"] = tempfile.mkdtemp(prefix="matinee-tests-")
atexit.register(shutil.rmtree, os.environ["MATINEE_HOME"], ignore_errors=True)

from recsite.settings import *  # noqa: E402, F403
from recsite.settings import DATABASES, MATINEE_HOME  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if url := os.environ.get("TEST_DATABASE_URL"):
    DATABASES["default"] = Env.db_url_config(url)
else:
    # A file, so that threads lock as they do on a real site.
    DATABASES["default"]["TEST"] = {"NAME": str(MATINEE_HOME / "tests.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] = (
        "PRAGMA journal_mode=WAL;PRAGMA synchronous=OFF"
    )
    DATABASES["default"]["CONN_MAX_AGE"] = 0
