"""Holds a job at each new stage, so that a fault lands exactly there on a machine of any speed."""

import os
import shutil
import time
from contextlib import suppress
from urllib.parse import quote, unquote

STEP = "step"


class Gate:
    """For one kind of job, named by its table, on one host. It holds nothing outside `with`."""

    def __init__(self, home, kind):
        self.folder = home / "gates" / kind

    def __enter__(self):
        self.folder.mkdir(parents=True)
        return self

    def __exit__(self, *error):
        shutil.rmtree(self.folder.rename(self.folder.with_name("opened")))

    def arrive(self, stage):
        """Called by the worker."""
        name = quote(stage, safe="")
        with suppress(FileNotFoundError):
            (self.folder / f"{os.getpid()}@{name}").touch()
        while self.folder.exists() and not (self.folder / name).exists():
            time.sleep(0.05)

    def held(self):
        """The process and the stage that are waiting, if any is."""
        for path in self.folder.glob("*@*"):
            pid, name = path.name.split("@")
            if not (self.folder / name).exists():
                return int(pid), unquote(name)
        return None

    def forget(self):
        for path in self.folder.glob("*@*"):
            path.unlink()

    def let_through(self, stage):
        (self.folder / quote(stage, safe="")).touch()
