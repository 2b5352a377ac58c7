import os
import signal

from tests.faults.gates import Gate
from tests.servers import ROOT
from tests.waiting import wait_until

LIGHT = {"DJANGO_SETTINGS_MODULE": "tests.faults.settings", "PYTHONPATH": ROOT}
RUN, STEPS = "recommender_trainingrun", "recommender_trainingstep"


def films(site):
    return [pk for (pk,) in site.query("SELECT id FROM catalog_film ORDER BY id")]


def live_run(site):
    [(run,)] = site.query(f"SELECT id FROM {RUN} WHERE is_live")
    return run


def newest(site, table, columns):
    return site.query(f"SELECT {columns} FROM {table} ORDER BY id DESC LIMIT 1")[0]


def has_ended(site, table):
    return newest(site, table, "state")[0] in ("done", "failed")


def skip_the_silence(site, table):
    """Spares the test a minute's wait. A short limit would mistake a busy machine for a death."""
    unfinished = "state IN ('queued', 'running')"
    site.query(f"UPDATE {table} SET heartbeat_at = '2000-01-01 00:00:00' WHERE {unfinished}")


def kill_in_every_stage(site, table, start, after_each):
    """Kills the job's process once in each stage, until the job ends. Gives the stages."""
    stages = []
    with Gate(site.home, table) as gate:
        start()
        while wait_until(lambda: gate.held() or has_ended(site, table), "a stage") is not True:
            pid, stage = gate.held()
            os.kill(pid, signal.SIGKILL)
            stages.append(stage)
            gate.let_through(stage)
            after_each()
            # Otherwise the third death would be the last.
            site.query(f"UPDATE {table} SET stalls = 0")
            skip_the_silence(site, table)
    return stages


def lock_out(visitors):
    """Tries wrong passwords for one name, each visitor in turn. Gives how many were looked at."""
    for tried in range(20):
        visitor = visitors[tried % len(visitors)]
        page = visitor.submit("/account/login/", login=visitor.name, password="wrong")
        if "Too many failed" in page:
            return tried
    return None
