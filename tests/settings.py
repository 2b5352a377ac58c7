"""The real settings, pointed at a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["MATINEE_HOME"] = tempfile.mkdtemp(prefix="matinee-tests-")
atexit.register(shutil.rmtree, os.environ["MATINEE_HOME"], ignore_errors=True)

from recsite.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
