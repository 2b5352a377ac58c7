from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import Invitation, Member
from tests.conftest import PASSWORD

PAGE = "/account/invitations/"


@pytest.fixture
def link(settings, admin_client):
    settings.SIGNUP = "invitation"
    secret = admin_client.post(PAGE, {"label": "Ada"}).context["secret"]
    assert secret not in str(Invitation.objects.values())
    return f"/account/invited/{secret}/"


def signs_up(client, name):
    client.post("/account/signup/", {"username": name, "password1": PASSWORD})
    return Member.objects.filter(username=name).exists()


@pytest.mark.parametrize(
    ("mode", "says"), [("closed", "is closed"), ("invitation", "invitation only")]
)
def test_a_stranger_cannot_sign_up_unless_the_site_is_open(client, db, settings, mode, says):
    settings.SIGNUP = mode
    assert says in client.get("/account/signup/").text
    assert "New here?" not in client.get("/account/login/").text
    assert not signs_up(client, "ada")


def test_an_invitation_lets_in_one_of_those_who_open_it(link):
    first, second = Client(), Client()
    assert first.get(link).url == second.get(link).url == "/account/signup/"
    assert signs_up(first, "ada")
    assert not signs_up(second, "bob")
    assert "no longer works" in Client().get(link).text


@pytest.mark.parametrize("ending", ["expired", "revoked", "closed"])
def test_an_invitation_ends_with_its_week_its_revoking_or_the_sites_closing(
    link, client, admin_client, settings, ending
):
    client.get(link)
    if ending == "expired":
        Invitation.objects.update(created_at=timezone.now() - timedelta(days=8))
    elif ending == "revoked":
        admin_client.post(f"{PAGE}{Invitation.objects.get().pk}/revoke/")
    else:
        settings.SIGNUP = "closed"
    assert not signs_up(client, "ada")


def test_inviting_takes_a_permission(link, client, member):
    client.force_login(member)
    assert client.post(PAGE, {"label": "Bob"}).status_code == 403
