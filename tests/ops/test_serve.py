"""The supervised site, as real processes."""

import os
import re
import signal
import socket
import subprocess
from contextlib import nullcontext
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from tests.conftest import PASSWORD
from tests.servers import manage, require_program, running_redis, running_site, wait_until

RUNS = "/admin/recommender/trainingrun/"


class Visitor:
    def __init__(self, site):
        self.site = site
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    def get(self, path, data=None):
        with self.opener.open(self.site.url + path, data, timeout=120) as response:
            return response.read().decode()

    def submit(self, page, action=None, **fields):
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.get(page))[1]
        return self.get(
            action or page, urlencode({**fields, "csrfmiddlewaretoken": token}).encode()
        )


def first_admin(site):
    admin = Visitor(site)
    link = site.admin_link.removeprefix(site.url)
    admin.submit(link, username="owner", password1=PASSWORD, password2=PASSWORD)
    return admin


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


def is_serving(site, admin, run):
    """Judged by the explanation log, so this also sees its background writer at work."""
    # The log keeps only a day's first showing, so other models' entries must make way.
    site.query("DELETE FROM recommender_explanation WHERE run_id IS NOT ?", run)
    admin.get("/")
    return site.query("SELECT 1 FROM recommender_explanation WHERE run_id = ?", run)


@pytest.fixture(params=["embedded", "redis"])
def redis_url(request):
    with running_redis() if request.param == "redis" else nullcontext("") as url:
        yield url


def test_retrain_goes_through_a_real_worker_and_live_without_a_restart(redis_url):
    with running_site(REDIS_URL=redis_url) as site:
        admin = first_admin(site)
        web = family(*children(site.process.pid, "gunicorn"))
        site.wait_for_training()

        admin.submit(RUNS, f"{RUNS}retrain/", recipe="default")
        site.wait_for_training()

        runs = site.query("SELECT id, state, attempts, is_live FROM recommender_trainingrun")
        assert sorted(runs) == [(1, "done", 1, 0), (2, "done", 1, 1)]

        wait_until(lambda: is_serving(site, admin, 2), "the new model to serve")
        assert web <= family(site.process.pid)
        assert (site.home / "cache" / "broker.sqlite3").exists() != bool(redis_url)
        assert "Traceback" not in site.output


def test_the_supervisor_restarts_the_dead_stops_everything_and_resumes(tmp_path):
    with running_site(tmp_path) as site:
        first_admin(site)
        [web] = children(site.process.pid, "gunicorn")
        os.kill(web, signal.SIGKILL)
        wait_until(lambda: children(site.process.pid, "gunicorn") - {web}, "a new web server")
        wait_until(site.answers, "the new web server to answer")
        assert "The web server ended with status -9" in site.output

        started = "SELECT 1 FROM recommender_trainingrun WHERE state != 'queued'"
        wait_until(lambda: site.query(started), "training to start")
        everything = family(site.process.pid)
        assert site.stop() == 0
        wait_until(lambda: not everything & processes().keys(), "every process to end")

    with running_site(tmp_path) as site:
        assert site.admin_link is None
        site.wait_for_training()
        assert site.query("SELECT id, is_live FROM recommender_trainingrun") == [(1, 1)]


def test_a_taken_port_gets_a_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = manage(tmp_path, "serve", PORT=port, check=False)
    assert done.returncode == 1
    assert f"Port {port} is already in use" in done.stderr


def test_a_redis_that_is_down_gets_a_clear_message(tmp_path):
    with running_redis() as url:
        pass
    done = manage(tmp_path, "prepare", REDIS_URL=url, check=False)
    assert done.returncode == 1
    assert "The broker does not answer; check REDIS_URL" in done.stderr
