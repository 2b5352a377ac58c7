import os
import signal
import subprocess
from contextlib import contextmanager

from jobs.queueing import MOST_STALLS
from tests.faults.gates import STEP, Gate
from tests.faults.helpers import (
    RUN,
    STEPS,
    films,
    has_ended,
    kill_in_every_stage,
    live_run,
    newest,
    skip_the_silence,
)
from tests.servers import family
from tests.visitors import RUNS
from tests.waiting import require_program, unavailable, wait_until


def test_a_run_killed_in_every_stage_resumes_while_the_old_model_serves(site, admin):
    old, unrated = live_run(site), iter(films(site))
    wait_until(lambda: admin.is_served_by(old), "the old model")

    def carry_on():
        admin.rate(next(unrated), 4)
        assert "/why/" in admin.get("/")
        assert live_run(site) == old

    stages = kill_in_every_stage(site, RUN, admin.retrain, carry_on)

    assert {"Reading", "Fitting:", "Learning", "Saving"} <= {stage.split()[0] for stage in stages}
    assert newest(site, RUN, "state, attempts, is_live") == ("done", len(stages) + 1, 1)
    wait_until(lambda: not site.query(f"SELECT 1 FROM {STEPS}"), "the steps to be cleared")
    wait_until(lambda: not any((site.home / "files" / "steps").iterdir()), "their files too")


def test_a_killed_trainer_is_restarted_and_keeps_the_steps_that_were_done(site, admin):
    with Gate(site.home, RUN) as gate:
        admin.retrain()
        while not (stage := wait_until(gate.held, "a stage")[1]).startswith("Learning"):
            gate.let_through(stage)
        os.killpg(site.child("--queues=long"), signal.SIGKILL)
    # A step that was fitted again would wait here for ever.
    with Gate(site.home, STEP) as steps:
        skip_the_silence(site, RUN)
        wait_until(lambda: steps.held() or has_ended(site, RUN), "the run to resume")
        assert not steps.held()
    assert newest(site, RUN, "state, attempts") == ("done", 2)
    assert "The trainer ended with status -9; restarting it" in site.output


def test_a_run_that_always_kills_its_worker_fails_visibly(site, admin):
    old = live_run(site)
    with Gate(site.home, RUN) as gate:
        admin.retrain()
        for _ in range(MOST_STALLS):
            os.kill(wait_until(gate.held, "an attempt")[0], signal.SIGKILL)
            gate.forget()
            skip_the_silence(site, RUN)
        wait_until(lambda: has_ended(site, RUN), "the run to be given up")
    assert "died or stopped answering" in admin.get(RUNS)
    assert "died or stopped answering" in admin.get("/admin/status/")
    assert live_run(site) == old
    admin.retrain()


@contextmanager
def tiny_disk(folder):
    mount = [require_program("mount"), "-t", "tmpfs", "-o", "size=4k", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        unavailable("Mounting a small disk needs root on Linux")
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_disk_that_fills_while_publishing_fails_the_run_and_nothing_else(site, admin):
    old, models = live_run(site), site.home / "files" / "models"
    wait_until(lambda: admin.is_served_by(old), "the old model")
    with tiny_disk(models):
        admin.retrain()
        wait_until(lambda: has_ended(site, RUN), "the run to fail")
        assert list(models.iterdir()) == []
        admin.rate(2, 3)
        assert "The disk is full" in admin.get(RUNS)
        assert live_run(site) == old
    run = admin.retrain()
    wait_until(lambda: admin.is_served_by(run), "a model on the emptied disk")


def test_a_truncated_live_bundle_gives_way_to_the_last_good_one_and_is_retrained(site, admin):
    good, doomed = live_run(site), admin.retrain()
    wait_until(lambda: admin.is_served_by(doomed), "the new model")
    os.truncate(site.home / "files" / newest(site, RUN, "bundle")[0], 2000)
    assert "/why/" in admin.get("/")

    with Gate(site.home, RUN):
        # Only a process that has to read the files again can notice.
        for copy in (site.home / "cache" / "models").iterdir():
            copy.unlink()
        for pid in family(web := site.child("gunicorn")) - {web}:
            os.kill(pid, signal.SIGKILL)
        wait_until(lambda: live_run(site) == good, "the fall back")
        wait_until(site.answers, "the web server")
        wait_until(lambda: admin.is_served_by(good), "the last good model")
        assert "Unreadable" in admin.get(RUNS)
    site.wait_for_training()
    assert newest(site, RUN, "trigger, is_live") == ("repair", 1)
