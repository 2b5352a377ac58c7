import re
import runpy
from concurrent.futures import ThreadPoolExecutor

import pytest

from recsite.settings import environment
from tests.servers import ROOT, manage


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
        return runpy.run_path(str(ROOT / "recsite" / "settings.py"))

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


def test_starting_together_agrees_on_one_secret(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        found = set(pool.map(lambda _: environment.secret("UNSET", tmp_path / "key"), range(8)))
    assert len(found) == 1
    assert list(tmp_path.iterdir()) == [tmp_path / "key"]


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
    with pytest.raises(environment.BadSetting, match="needs a driver: pip install"):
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
        ("MATINEE_DEBUG", "maybe", "true or false"),
        ("MATINEE_URL", "den.local:8000", "must look like http://"),
        ("MATINEE_URL", "http://den.local:port", "must look like http://"),
        ("MATINEE_URL", "https://example.org/films", "no path"),
        ("MATINEE_URL", "http://0.0.0.0:8000", "the address that people will type"),
        ("MATINEE_TIME_ZONE", "Paris", "such as Europe/Paris"),
        ("MATINEE_HOME", __file__, "a folder that you can write to"),
        ("SECRET_KEY", "short", "unset it"),
        ("REDIS_URL", "localhost:6379", "must look like redis://"),
        ("DATABASE_URL", "mysql://me:hunter2@localhost/db", "must look like postgres://"),
        ("S3_URL", "https://me:hunter2@localhost", "must look like https://key:secret@"),
        ("S3_URL", "https://localhost/bucket", "must look like https://key:secret@"),
        ("EMAIL_URL", "me:hunter2@localhost", "must look like smtp+tls://"),
    ],
)
def test_a_bad_value_names_its_variable_and_the_fix_but_no_password(load, name, value, fix):
    with pytest.raises(environment.BadSetting, match=f"{name} .*{re.escape(fix)}") as stopped:
        load(**{name: value})
    assert "hunter2" not in str(stopped.value)


def test_hosts_that_share_no_disk_must_be_given_one_secret(load):
    with pytest.raises(environment.BadSetting, match="SECRET_KEY must be set"):
        load(
            DATABASE_URL="postgres://localhost/films",
            REDIS_URL="redis://localhost",
            S3_URL="http://key:secret@localhost/films",
        )


def test_debugging_is_refused_on_an_open_site(load):
    with pytest.raises(environment.BadSetting, match="would show secrets"):
        load(MATINEE_DEBUG="true", MATINEE_URL="https://films.example.org")


def test_a_bad_value_stops_a_command_with_one_line(tmp_path):
    done = manage(tmp_path, "serve", PORT="eighty", check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("Matinee cannot start: PORT must be")
    assert done.stderr.count("\n") == 1


def test_the_manual_lists_every_variable():
    source = "".join(path.read_text() for path in ROOT.glob("recsite/settings*.py"))
    read = re.findall(r'env\.\w+\(\s*"([A-Z_3]+)"', source)
    listed = re.findall(r"^\| `([A-Z_3]+)`", (ROOT / "docs" / "configuration.md").read_text(), re.M)
    assert set(read) == set(listed) != set()
