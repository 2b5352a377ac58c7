"""The supervised site, as real processes. tests/faults breaks it."""

import socket

from tests.faults.gates import Gate
from tests.faults.helpers import LIGHT, RUN
from tests.servers import family, manage, processes, running_site
from tests.services import running_redis
from tests.visitors import first_admin
from tests.waiting import wait_until


def test_ctrl_c_stops_everything_and_the_next_start_resumes(tmp_path):
    with Gate(tmp_path, RUN) as gate, running_site(tmp_path, **LIGHT) as site:
        first_admin(site)
        wait_until(gate.held, "training to start")
        everything = family(site.process.pid)
        assert site.stop() == 0
        wait_until(lambda: not everything & processes().keys(), "every process to end")
        assert site.query(f"SELECT state, stalls FROM {RUN}") == [("queued", 0)]

    with running_site(tmp_path, **LIGHT) as site:
        assert site.admin_link is None
        site.wait_for_training()
        assert site.query(f"SELECT id, is_live FROM {RUN}") == [(1, 1)]
        assert "Traceback" not in site.output


def test_a_taken_port_gets_a_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = manage(tmp_path, "serve", PORT=port, check=False)
    assert done.returncode == 1
    assert f"Port {port} is already in use" in done.stderr


def test_a_redis_that_is_down_gets_a_clear_message(tmp_path):
    with running_redis() as redis:
        pass
    done = manage(tmp_path, "prepare", REDIS_URL=redis.url, check=False)
    assert done.returncode == 1
    assert "The broker does not answer; check REDIS_URL" in done.stderr
