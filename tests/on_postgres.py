"""Runs the tests that use Django's database on a new PostgreSQL: python -m tests.on_postgres"""

import os
import subprocess
import sys

from tests.services import running_postgres

if __name__ == "__main__":
    with running_postgres() as postgres:
        variables = os.environ | {"TEST_DATABASE_URL": postgres.url}
        sys.exit(subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=variables))
