import re
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.servers import MANAGE, ROOT, environment
from tests.waiting import PATIENCE_SECONDS, free_port

SETTINGS = ROOT / "recsite" / "settings" / "__init__.py"


@pytest.fixture
def load(monkeypatch, tmp_path):
    """Evaluates the settings module afresh under the given variables."""

    def evaluate(**variables):
        for name, value in {
            "MATINEE_HOME": tmp_path / "home",
            "SECRET_KEY": "",
            **variables,
        }.items():
            monkeypatch.setenv(name, str(value))
        return runpy.run_path(str(SETTINGS))

    return evaluate


def test_by_default_the_site_is_private(load):
    settings = load()
    assert (settings["BIND"], settings["PORT"], settings["DEBUG"]) == ("127.0.0.1", 8000, False)
    assert settings["ALLOWED_HOSTS"] == ["localhost", "127.0.0.1", "[::1]"]
    assert not settings["MAIL_CONFIGURED"]


def test_each_home_keeps_a_private_secret_of_its_own(load, tmp_path):
    first = load()["SECRET_KEY"]
    assert load()["SECRET_KEY"] == first
    assert load(MATINEE_HOME=tmp_path / "another")["SECRET_KEY"] != first
    assert (tmp_path / "home" / "secret-key").stat().st_mode & 0o077 == 0


def test_starting_together_agrees_on_one_secret(monkeypatch, tmp_path):
    monkeypatch.setenv("MATINEE_HOME", str(tmp_path))
    monkeypatch.delenv("SECRET_KEY", raising=False)

    def start(_):
        exec(SETTINGS.read_text(), settings := {})
        return settings["SECRET_KEY"]

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(start, range(8)))) == 1
    assert {path.name for path in tmp_path.iterdir()} == {"secret-key", "cache"}


def test_a_damaged_secret_says_what_to_delete(load, tmp_path):
    (tmp_path / "secret-key").write_text("short")
    with pytest.raises(SystemExit, match=r"delete .*secret-key"):
        load(MATINEE_HOME=tmp_path)


def test_a_blank_variable_counts_as_unset(load):
    blank = load(**dict.fromkeys(documented() - {"MATINEE_HOME"}, " "))
    assert (blank["PORT"], blank["SIGNUP"], blank["TIME_ZONE"]) == (8000, "open", "UTC")
    assert not (blank["MAIL_CONFIGURED"] or blank["FILES_ON_S3"] or blank["OIDC_NAME"])


@pytest.mark.parametrize("secret", ["$HOME" + "x" * 50, r"a\$b$$" + "x" * 50])
def test_a_secret_is_taken_to_the_letter(load, secret):
    assert load(SECRET_KEY=secret)["SECRET_KEY"] == secret


@pytest.mark.parametrize(
    ("name", "value", "setting", "expected"),
    [
        ("MATINEE_DEBUG", "True", "DEBUG", True),
        ("MATINEE_DEBUG", "0", "DEBUG", False),
        ("MATINEE_SIGNUP", "Closed", "SIGNUP", "closed"),
        ("MATINEE_PROXIES", " 2 ", "ALLAUTH_TRUSTED_PROXY_COUNT", 2),
        ("MATINEE_URL", "http://[::1]:8080", "SITE_URL", "http://[::1]:8080"),
        ("MATINEE_URL", "https://example.org:8443/", "SECURE_SSL_HOST", "example.org:8443"),
        ("EMAIL_URL", "smtp+ssl://me:pa$s@localhost", "EMAIL_HOST_PASSWORD", "pa$s"),
        ("EMAIL_URL", "smtp://localhost", "EMAIL_PORT", 25),
        ("REDIS_URL", "rediss://:pw@localhost", "CELERY_BROKER_URL", "rediss://:pw@localhost"),
        ("S3_URL", "http://key:a%2Fb@localhost:9000/films/", "FILES_ON_S3", True),
    ],
)
def test_each_spelling_is_understood(load, name, value, setting, expected):
    assert load(**{name: value})[setting] == expected


def test_a_home_network_address_opens_the_site_on_its_port(load):
    settings = load(MATINEE_URL="http://Den.local:8080/")
    assert (settings["BIND"], settings["PORT"]) == ("0.0.0.0", 8080)
    assert "den.local" in settings["ALLOWED_HOSTS"]
    assert "SECURE_PROXY_SSL_HEADER" not in settings


def test_a_public_address_stays_behind_its_proxy_with_secure_cookies(load):
    settings = load(MATINEE_URL="https://films.example.org")
    assert (settings["BIND"], settings["PORT"]) == ("127.0.0.1", 8000)
    assert settings["SESSION_COOKIE_SECURE"]
    assert settings["CSRF_TRUSTED_ORIGINS"] == ["https://films.example.org"]


def test_postgresql_without_its_driver_says_what_to_install(load, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(SystemExit, match="needs a driver: pip install"):
        load(DATABASE_URL="postgres://localhost/films")


def test_services_are_configured_by_their_urls(load, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: True)
    settings = load(
        REDIS_URL="redis://localhost:6380/2",
        DATABASE_URL="postgres://matinee:p%40ss@localhost/films",
        EMAIL_URL="smtp+tls://me%40example.org:secret@localhost",
    )
    assert settings["CELERY_BROKER_URL"] == settings["CACHES"]["default"]["LOCATION"]
    assert settings["DATABASES"]["default"]["PASSWORD"] == "p@ss"
    assert (settings["EMAIL_HOST_USER"], settings["EMAIL_PORT"]) == ("me@example.org", 587)
    assert settings["EMAIL_USE_TLS"]
    assert settings["EMAIL_BACKEND"] == "recsite.backends.mail.QueueingBackend"


@pytest.mark.parametrize(
    ("name", "value", "fix"),
    [
        ("PORT", "eighty", "whole number from 1 to 65535"),
        ("PORT", "70000", "whole number from 1 to 65535"),
        ("MATINEE_DEBUG", "maybe", "true, false, 1 or 0"),
        ("MATINEE_URL", "den.local:8000", "must look like http://"),
        ("MATINEE_URL", "http://den.local:port", "must look like http://"),
        ("MATINEE_URL", "https://example.org/films", "no path"),
        ("MATINEE_URL", "http://0.0.0.0:8000", "as people will type it"),
        ("MATINEE_TIME_ZONE", "Paris", "such as Europe/Paris"),
        ("MATINEE_HOME", __file__, "a folder that you can write to"),
        ("SECRET_KEY", "short", "left unset"),
        ("MATINEE_SIGNUP", "maybe", "open, invitation or closed"),
        ("OIDC_URL", "http://id.example.org", "begin with https://"),
        ("OIDC_URL", "http://localhost:80@id.example.org", "begin with https://"),
        ("OIDC_URL", "https://id.example.org", "OIDC_CLIENT_ID must be set"),
        ("REDIS_URL", "redis://me:hunter2/x@localhost", "must look like redis://"),
        ("REDIS_URL", "localhost:6379", "must look like redis://"),
        ("DATABASE_URL", "mysql://me:hunter2@localhost/db", "must look like postgres://"),
        ("S3_URL", "https://me:hunter2@localhost", "must look like https://key:secret@"),
        ("S3_URL", "https://localhost/bucket", "must look like https://key:secret@"),
        ("EMAIL_URL", "me:hunter2@localhost", "must look like smtp+tls://"),
    ],
)
def test_a_bad_value_names_its_variable_and_the_fix_but_no_password(load, name, value, fix):
    with pytest.raises(SystemExit, match=f"{name} .*{re.escape(fix)}") as stopped:
        load(**{name: value})
    assert "hunter2" not in str(stopped.value)


def test_hosts_that_share_no_disk_must_be_given_one_secret(load):
    with pytest.raises(SystemExit, match="SECRET_KEY must be set"):
        load(
            DATABASE_URL="postgres://localhost/films",
            REDIS_URL="redis://localhost",
            S3_URL="http://key:secret@localhost/films",
        )


def test_debugging_is_refused_on_an_open_site(load):
    with pytest.raises(SystemExit, match="would show secrets"):
        load(MATINEE_DEBUG="true", MATINEE_URL="https://films.example.org")


@pytest.mark.parametrize("program", ["serve", "gunicorn", "celery"])
def test_bad_values_stop_every_program_with_a_line_for_each(tmp_path, program):
    gunicorn = ["gunicorn", "recsite.wsgi", f"-b127.0.0.1:{free_port()}", "--no-control-socket"]
    command = {
        "serve": [*MANAGE, "serve"],
        "gunicorn": [sys.executable, "-m", *gunicorn],
        "celery": [sys.executable, "-m", "celery", "--app=recsite", "worker"],
    }[program]
    bad = environment(tmp_path, PORT="eighty", DATABASE_URL="mysql://me:hunter2@localhost/db")
    done = subprocess.run(
        command, env=bad, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert done.returncode
    assert re.findall(r"Matinee cannot start: (\w+) must", done.stderr) == ["PORT", "DATABASE_URL"]
    assert "Traceback" not in done.stderr and "hunter2" not in done.stderr


def documented():
    manual = (ROOT / "docs" / "configuration.md").read_text()
    return set(re.findall(r"^\| `([A-Z_3]+)`", manual, re.M))


def test_the_manual_lists_every_variable():
    read = re.findall(r'env\.\w+\(\s*"([A-Z_3]+)"', SETTINGS.read_text())
    assert {*read, "MATINEE_HOME"} == documented()
