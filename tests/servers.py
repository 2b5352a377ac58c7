"""Real servers for tests, each on loopback, on a free port, with a folder of its own."""

import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

ROOT = Path(__file__).resolve().parent.parent
MANAGE = [sys.executable, str(ROOT / "manage.py")]
# Only a bound on a hang: nothing is judged by how long it takes.
PATIENCE_SECONDS = 300


def require_program(name):
    """The program's path. Without it the test is skipped, or fails when CI is set."""
    if path := shutil.which(name):
        return path
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return stop(f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.2)
    return result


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


@dataclass
class Site:
    url: str
    home: Path
    process: subprocess.Popen
    log: Path

    @property
    def output(self):
        return self.log.read_text()

    @property
    def admin_link(self):
        found = re.search(r"http\S+/first-admin/\S+", self.output)
        return found and found[0]

    def query(self, sql, *parameters):
        database = sqlite3.connect(self.home / "matinee.sqlite3", timeout=30)
        with closing(database), database:
            return database.execute(sql, parameters).fetchall()

    def answers(self):
        assert self.process.poll() is None, self.output
        try:
            with build_opener(ProxyHandler({})).open(f"{self.url}/healthz", timeout=5):
                return True
        except OSError:
            return False

    def wait_for_training(self):
        """Returns when no run is unfinished, and fails if the newest one did."""
        unfinished = "SELECT 1 FROM recommender_trainingrun WHERE state IN ('queued', 'running')"
        wait_until(lambda: not self.query(unfinished), "training")
        [(error,)] = self.query("SELECT error FROM recommender_trainingrun ORDER BY -id LIMIT 1")
        assert not error

    def stop(self):
        """Presses Ctrl-C."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(PATIENCE_SECONDS)


@contextmanager
def running_site(home=None, *, dataset=None, **variables):
    """The site as `make run` starts it. A new home gets `dataset`, or else the small world."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="matinee-site-")))
        home = Path(home or scratch / "home")
        if not (home / "matinee.sqlite3").exists():
            from tests.world import write_dataset

            manage(home, "migrate", "--noinput")
            manage(home, "import_dataset", dataset or write_dataset(scratch / "world"))
        port, log = free_port(), scratch / "output.txt"
        process = subprocess.Popen(
            [*MANAGE, "serve"],
            env=environment(home, PORT=port, **variables),
            stdout=stack.enter_context(log.open("a")),
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        site = Site(f"http://127.0.0.1:{port}", home, process, log)
        # pytest shows this when the test fails.
        stack.callback(lambda: print(site.output))
        stack.callback(site.stop)
        wait_until(site.answers, "the site")
        yield site


@contextmanager
def running_redis():
    """Yields the URL of an empty Redis."""
    program, port = require_program("redis-server"), free_port()

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with tempfile.TemporaryDirectory() as folder:
        command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
            try:
                wait_until(listens, "Redis")
                yield f"redis://127.0.0.1:{port}/0"
            finally:
                server.terminate()
