"""PostgreSQL, Redis and S3, with two web hosts and two worker hosts that share no folder."""

import os
import secrets
import signal
from contextlib import ExitStack
from copy import copy
from types import SimpleNamespace

import pytest

from tests.faults.gates import STEP, Gate
from tests.faults.helpers import LIGHT, RUN, STEPS, films, lock_out, newest, skip_the_silence
from tests.servers import manage, serving
from tests.services import running_postgres, running_redis, running_s3
from tests.visitors import Visitor, first_admin
from tests.waiting import wait_until

ROLES = [["web"], ["web"], ["trainer", "worker", "scheduler"], ["trainer", "worker"]]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, world_folder):
    with ExitStack() as stack:
        redis = stack.enter_context(running_redis())
        variables = LIGHT | {
            "DATABASE_URL": stack.enter_context(running_postgres()).url,
            "REDIS_URL": redis.url,
            "S3_URL": stack.enter_context(running_s3()).url,
            "SECRET_KEY": secrets.token_hex(32),
            "MATINEE_WEB_WORKERS": 1,
        }
        laptop = tmp_path_factory.mktemp("laptop")
        manage(laptop, "migrate", **variables)
        manage(laptop, "import_dataset", world_folder, **variables)
        hosts = [
            stack.enter_context(serving(tmp_path_factory.mktemp("host"), "--only", *r, **variables))
            for r in ROLES
        ]
        for host in hosts:
            # Told all at once, they stop side by side.
            stack.callback(host.process.terminate)
        for host in hosts[:2]:
            wait_until(host.answers, "a web host")
        here = first_admin(hosts[0])
        # The same browser, sent to the other host by a load balancer.
        there = copy(here)
        there.site = hosts[1]
        hosts[0].wait_for_training()
        yield SimpleNamespace(here=here, there=there, site=hosts[0], hosts=hosts, redis=redis)


def both_trainers_mid_step(cluster, gates):
    """Starts a run, and holds it once each trainer has a step in hand. Gives the run and pids."""
    held = [gates.enter_context(Gate(host.home, STEP)) for host in cluster.hosts[2:]]
    run = cluster.here.retrain()
    return run, [wait_until(gate.held, "both trainers to take steps")[0] for gate in held]


def test_a_journey_across_hosts_that_share_no_disk(cluster):
    site, here, there = cluster.site, cluster.here, cluster.there
    first, second, *_ = films(site)
    here.rate(first, 5)
    there.rate(second, 1)
    assert "Crimson Pursuit" in here.get("/history/")
    assert "Silent Cellar" in there.get("/search/?q=silent+celar")

    with ExitStack() as gates:
        run, _ = both_trainers_mid_step(cluster, gates)
    for visitor in (here, there):
        wait_until(lambda: visitor.is_served_by(run), "the new model")  # noqa: B023
        site.query("DELETE FROM recommender_explanation")

    assert newest(site, RUN, "attempts, ratings") == (1, 3602)
    assert here.has_lost_nothing()
    assert wait_until(lambda: "badge-failed" not in there.get("/admin/status/"), "a clean status")
    for host in cluster.hosts:
        assert [path.name for path in host.home.iterdir() if path.name != "gates"] == ["cache"]
        assert "Traceback" not in host.output


def test_the_steps_of_a_helper_that_is_killed_are_fitted_by_another(cluster):
    with ExitStack() as gates:
        run, pids = both_trainers_mid_step(cluster, gates)
        holds_run = [f"Run {run} began" in host.output for host in cluster.hosts[2:]]
        os.kill(pids[holds_run.index(False)], signal.SIGKILL)
    skip_the_silence(cluster.site, STEPS)
    cluster.site.wait_for_training()
    assert newest(cluster.site, RUN, "state, attempts") == ("done", 1)


def test_login_throttling_counts_across_hosts(cluster):
    assert lock_out([Visitor(host, "someone") for host in cluster.hosts[:2]]) == 5


def test_while_redis_is_down_pages_answer_and_jobs_wait(cluster):
    site, here = cluster.site, cluster.here
    cluster.redis.stop()
    try:
        here.rate(films(site)[2], 4)
        for page in ("/", "/browse/", "/search/?q=silent"):
            assert "/films/" in cluster.there.get(page)
        assert site.answers()
        assert lock_out([Visitor(site, "another")]) is not None
        run = here.retrain()
        assert "Redis: " in here.get("/admin/status/")
        assert newest(site, RUN, "state") == ("queued",)
    finally:
        cluster.redis.start()
    skip_the_silence(site, RUN)
    wait_until(lambda: here.is_served_by(run), "the run that waited")
    assert here.has_lost_nothing()
