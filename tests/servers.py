"""The real site for tests: on loopback, on a free port, with a folder of its own."""

import atexit
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tests.waiting import PATIENCE_SECONDS, free_port, require_program, wait_until

ROOT = Path(__file__).resolve().parent.parent
MANAGE = (sys.executable, str(ROOT / "manage.py"))


def environment(home, **variables):
    real = {"DJANGO_SETTINGS_MODULE": "recsite.settings", "MATINEE_HOME": home, **variables}
    return os.environ | {name: str(value) for name, value in real.items()}


def manage(home, *arguments, check=True, **variables):
    """Runs a management command in a process of its own."""
    done = subprocess.run(
        [*MANAGE, *map(str, arguments)],
        env=environment(home, **variables),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert not (check and done.returncode), done.stderr
    return done


def processes():
    """Every living process, as {pid: (parent, command)}."""
    command = [require_program("ps"), "-A", "-ww", "-o", "pid=,ppid=,stat=,command="]
    rows = (
        line.split(None, 3) for line in subprocess.check_output(command, text=True).splitlines()
    )
    return {int(pid): (int(parent), text) for pid, parent, state, text in rows if "Z" not in state}


def children(parent, word=""):
    return {pid for pid, (up, text) in processes().items() if up == parent and word in text}


def family(parent):
    return {parent}.union(*map(family, children(parent)))


@dataclass
class Site:
    url: str
    home: Path
    process: subprocess.Popen
    log: Path
    database_url: str | None = None

    @property
    def output(self):
        return self.log.read_text()

    @property
    def admin_link(self):
        found = re.search(r"http\S+/first-admin/\S+", self.output)
        return found and found[0]

    def query(self, sql, *parameters):
        if self.database_url:
            import psycopg

            with psycopg.connect(self.database_url) as database:
                cursor = database.execute(sql.replace("?", "%s"), parameters)
                return cursor.fetchall() if cursor.description else []
        database = sqlite3.connect(self.home / "matinee.sqlite3", timeout=30)
        with closing(database), database:
            return database.execute(sql, parameters).fetchall()

    def child(self, word):
        """The supervised process with that word in its command."""
        [pid] = wait_until(lambda: children(self.process.pid, word), word)
        return pid

    def answers(self):
        assert self.process.poll() is None, self.output
        try:
            with build_opener(ProxyHandler({})).open(f"{self.url}/readyz", timeout=5):
                return True
        except OSError:
            return False

    def wait_for_training(self):
        """Returns when no run is unfinished, and fails if the newest one did."""
        unfinished = "SELECT 1 FROM recommender_trainingrun WHERE state IN ('queued', 'running')"
        wait_until(lambda: not self.query(unfinished), "training")
        [(error,)] = self.query("SELECT error FROM recommender_trainingrun ORDER BY -id LIMIT 1")
        assert not error, error

    def stop(self):
        """Presses Ctrl-C."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(PATIENCE_SECONDS)


@contextmanager
def running_site(home=None, *, dataset=None, **variables):
    """The site as `make run` starts it. A new home gets `dataset`, or else the small world."""
    with tempfile.TemporaryDirectory(prefix="matinee-site-") as scratch:
        home = Path(home or Path(scratch) / "home")
        if not (home / "matinee.sqlite3").exists():
            shutil.copytree(_home_with(dataset), home, dirs_exist_ok=True)
        with serving(home, **variables) as site:
            wait_until(site.answers, "the site")
            yield site


@contextmanager
def serving(home, *options, program=MANAGE, **variables):
    """Starts `serve`, and does not wait for it."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="matinee-log-")))
        port, log = free_port(), scratch / "output.txt"
        process = subprocess.Popen(
            [*program, "serve", *options],
            cwd=scratch,
            # A process that a test kills cannot clear up after itself.
            env=environment(home, PORT=port, TMPDIR=scratch, **variables),
            stdout=stack.enter_context(log.open("a")),
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        site = Site(f"http://127.0.0.1:{port}", home, process, log, variables.get("DATABASE_URL"))
        # pytest shows this when the test fails.
        stack.callback(lambda: print(site.output))
        stack.callback(site.stop)
        yield site


@cache
def _home_with(dataset):
    from tests.world import write_dataset

    folder = Path(tempfile.mkdtemp(prefix="matinee-template-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    manage(folder / "home", "migrate", "--noinput")
    manage(
        folder / "home",
        "import_dataset",
        "--no-retrain",
        dataset or write_dataset(folder / "world"),
    )
    # Its messages and cache were meant for this folder alone.
    shutil.rmtree(folder / "home" / "cache")
    return folder / "home"
