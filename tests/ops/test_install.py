"""Matinee as an installed package, in a clean environment outside the checkout."""

import os
import re
import subprocess
import sys
import venv

import pytest
from django.core.management import get_commands

from tests.servers import ROOT, environment, serving
from tests.visitors import first_admin
from tests.waiting import wait_until

pytestmark = pytest.mark.install

APPS = ("accounts", "catalog", "jobs", "recommender", "recsite")


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """Installs a wheel built here or, if INSTALL_FROM is set, that: git+file:///path, say."""
    folder = tmp_path_factory.mktemp("installed")
    if not (source := os.environ.get("INSTALL_FROM")):
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
        [source] = folder.glob("*.whl")
    venv.create(folder / "venv", with_pip=True)
    pip = folder / "venv" / "bin" / "pip"
    run(pip, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", source)
    return pip.with_name("matinee")


@pytest.fixture
def matinee(program, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    # With no MATINEE_HOME, an installed site keeps its data under the user's own folder.
    variables = environment("", HOME=tmp_path)
    return lambda *arguments: run(program, *arguments, cwd=tmp_path, env=variables)


def test_every_command_is_there(matinee):
    ours = [name for name, app in get_commands().items() if app in APPS]
    assert {"serve", "train", "backup"} < set(ours)
    for name in ours:
        assert f"usage: matinee {name}" in matinee(name, "--help")


def test_the_command_runs_the_whole_site(program, matinee, world_folder, tmp_path):
    matinee("migrate")
    matinee("makemigrations", "--check", "--dry-run")
    matinee("import_dataset", world_folder)
    with serving(tmp_path / ".matinee", program=[program]) as site:
        wait_until(site.answers, "the site")
        admin = first_admin(site)
        site.wait_for_training()
        admin.rate(1, 5)
        wait_until(lambda: admin.is_served_by(1), "the trained model")
        for page in ("/", "/films/1/", "/api/v1/docs", "/admin/status/", "/admin/catalog/sources/"):
            files = re.findall(r'"(/static/[^"]+\.(?:css|js))"', admin.get(page))
            assert files
            assert all(map(admin.get, files))
        matinee("backup", "saved.zip")
        matinee("restore", "saved.zip", "--replace")
        assert admin.has_lost_nothing()
        assert "Traceback" not in site.output
