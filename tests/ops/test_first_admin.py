from datetime import timedelta

import pytest

from accounts.models import Member
from accounts.views import first_admin
from tests.conftest import PASSWORD

pytestmark = pytest.mark.django_db


def form(username, password=PASSWORD):
    return {"username": username, "password1": password, "password2": password}


def test_the_link_creates_an_admin_and_logs_them_in(client, member, caplog):
    link = first_admin.link()
    assert "At least 12 characters" in client.get(link).text
    client.post(link, form("owner"))
    assert Member.objects.get(username="owner").is_superuser
    assert client.get("/admin/").status_code == 200
    assert "Sign-up by member" in caplog.text


def test_the_link_works_once(client):
    link = first_admin.link()
    client.post(link, form("owner"))
    response = client.post(link, form("latecomer"))
    assert response.status_code == 404
    assert "has been used" in response.text
    assert Member.objects.count() == 1
    assert first_admin.link() is None


@pytest.mark.parametrize("box", ["is_active", "is_staff", "is_superuser"])
def test_a_site_that_lost_its_admin_gives_a_new_link_and_no_old_one_works(client, box):
    earlier, used = first_admin.link(), first_admin.link()
    client.post(used, form("owner"))
    Member.objects.update(**{box: False})
    rescue = first_admin.link()
    for link in (earlier, used):
        assert client.post(link, form("stranger")).status_code == 404
    client.post(rescue, form("rescuer"))
    assert Member.objects.admins().get().username == "rescuer"


def test_a_mistyped_or_old_link_creates_nobody(client, monkeypatch):
    link = first_admin.link()
    assert client.post(link[:-3] + "/", form("owner")).status_code == 404
    monkeypatch.setattr(first_admin, "LIFETIME", timedelta(seconds=-1))
    assert "no longer works" in client.post(link, form("owner")).text
    assert not Member.objects.exists()


def test_a_weak_password_is_refused_and_the_link_still_works(client):
    assert "too common" in client.post(first_admin.link(), form("owner", "password")).text
    assert first_admin.link()
