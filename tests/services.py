"""Real services for tests, each on loopback, on a free port, with a folder of its own."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.waiting import free_port, require_program, wait_until


@dataclass
class Service:
    url: str
    port: int
    command: list[str]
    folder: str
    user: str | None = None
    process: subprocess.Popen | None = None

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command, cwd=self.folder, user=self.user, **quiet)
        wait_until(self.listens, self.command[0])

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def listens(self):
        assert self.process.poll() is None, f"{self.command} ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()


@contextmanager
def running_redis():
    """A Redis that forgets everything when it stops."""
    program, port = require_program("redis-server"), free_port()
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    url = f"redis://127.0.0.1:{port}/0"
    with tempfile.TemporaryDirectory() as folder, Service(url, port, command, folder) as redis:
        yield redis


@contextmanager
def running_postgres():
    # Debian keeps the server's programs off the path.
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
    programs = Path(require_program("initdb", *debian)).resolve().parent
    # PostgreSQL refuses to run as root.
    user, port = "nobody" if os.geteuid() == 0 else None, free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        initdb = [
            programs / "initdb",
            "-Atrust",
            "-Umatinee",
            "-EUTF8",
            "--no-locale",
            "-N",
            "data",
        ]
        subprocess.run(initdb, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)
        command = [programs / "postgres", "-Ddata", "-F", "-h127.0.0.1", f"-p{port}", "-k", ""]
        url = f"postgres://matinee@127.0.0.1:{port}/postgres"
        with Service(url, port, command, folder, user) as postgres:
            ready = [programs / "pg_isready", "-qd", url]
            wait_until(lambda: subprocess.run(ready).returncode == 0, "PostgreSQL")
            yield postgres


@contextmanager
def running_s3():
    """Moto's S3 server, with an empty bucket."""
    import boto3

    port = free_port()
    command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
    url = f"http://key:secret@127.0.0.1:{port}/matinee"
    with tempfile.TemporaryDirectory() as folder, Service(url, port, command, folder) as s3:
        client = boto3.client(
            "s3",
            endpoint_url=f"http://127.0.0.1:{port}",
            aws_access_key_id="key",
            aws_secret_access_key="secret",
            region_name="us-east-1",
        )
        client.create_bucket(Bucket="matinee")
        yield s3
