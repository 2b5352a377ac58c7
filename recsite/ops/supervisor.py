"""Keeps a few processes running, and stops them all together."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from django.conf import settings

logger = logging.getLogger(__name__)

GRACE_SECONDS = 7
LONGEST_PAUSE_SECONDS = 30
PR_SET_PDEATHSIG = 1

_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


@dataclass
class Child:
    name: str
    command: Sequence[str]
    environment: dict[str, str] = field(default_factory=dict)
    inherited_files: Sequence[int] = ()
    niceness: int = 0

    _process: subprocess.Popen[bytes] | None = None
    _started_at: float = 0
    _start_after: float = 0
    _pause: float = 0

    def keep_running(self) -> None:
        now = time.monotonic()
        if self._process is None:
            if now >= self._start_after:
                self._start()
        elif (status := self._process.poll()) is not None:
            self.kill()
            # A child that dies as it starts is retried less and less often.
            was_steady = now - self._started_at > LONGEST_PAUSE_SECONDS
            self._pause = 0 if was_steady else min(self._pause * 2 or 1, LONGEST_PAUSE_SECONDS)
            self._start_after = now + self._pause
            logger.warning("The %s ended with status %s; restarting it", self.name, status)

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def wait(self, deadline: float) -> None:
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(max(deadline - time.monotonic(), 0))

    def kill(self) -> None:
        """Ends the child and whatever it started."""
        if self._process:
            # macOS answers with PermissionError when only zombies are left.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None

    def _start(self) -> None:
        self._started_at = time.monotonic()
        self._process = subprocess.Popen(
            self.command,
            # Not the caller's folder, where a stray gunicorn.conf.py or module would be run.
            cwd=settings.BASE_DIR,
            env=os.environ | {"MATINEE_HOME": str(settings.MATINEE_HOME)} | self.environment,
            stdin=subprocess.DEVNULL,
            # Logs go to standard error. Celery's own chatter about Ctrl-C would mislead here.
            stdout=subprocess.DEVNULL,
            pass_fds=self.inherited_files,
            # In a group of its own, it hears of Ctrl-C once, from the supervisor.
            process_group=0,
            preexec_fn=self._after_fork,
        )

    def _after_fork(self) -> None:
        os.nice(self.niceness)
        if _prctl:
            # Even a supervisor that is killed outright leaves nothing behind.
            _prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def supervise(children: Sequence[Child], *, on_stopping: Callable[[], object]) -> None:
    """Runs the children until Ctrl-C, SIGTERM or the terminal's closing."""
    received: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Under nohup, SIGHUP stays ignored.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, frame: received.append(number))
    try:
        while not received:
            for child in children:
                child.keep_running()
            time.sleep(0.1)
        on_stopping()
    finally:
        for child in children:
            child.ask_to_stop()
        deadline = time.monotonic() + GRACE_SECONDS
        for child in children:
            child.wait(deadline)
            child.kill()
