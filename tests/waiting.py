"""What tests of real processes share."""

import os
import shutil
import socket
import time

import pytest

# Only a bound on a hang: nothing is judged by how long it takes.
PATIENCE_SECONDS = 300


def require_program(name, *other_folders):
    """The program's path. Without it the test is skipped, or fails when CI is set."""
    if path := shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *other_folders])):
        return path
    return unavailable(f"{name} is not installed")


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return result
