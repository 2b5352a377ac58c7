import runpy
from importlib import import_module

import httpx
import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.apps import apps

import recsite.settings
from accounts.models import Invitation, Member
from tests.accounts.provider import CLIENT_ID, CLIENT_SECRET, Provider

START = "/account/oidc/sso/"


@pytest.fixture
def configure(settings, monkeypatch):
    """Reads the real settings file again, under more variables."""

    def configure(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        read = runpy.run_path(recsite.settings.__file__)
        for name in ("SOCIALACCOUNT_PROVIDERS", "OIDC_URL", "OIDC_NAME", "OIDC_ADMITS", "SIGNUP"):
            setattr(settings, name, read[name])

    return configure


@pytest.fixture
def provider(db, configure):
    provider = Provider()
    client = {"OIDC_CLIENT_ID": CLIENT_ID, "OIDC_CLIENT_SECRET": CLIENT_SECRET}
    configure(OIDC_URL=provider.url, OIDC_NAME="Home ID", NO_PROXY="127.0.0.1", **client)
    yield provider
    provider.stop()


@pytest.fixture
def next_provider():
    """Another provider, at which someone else has the same `sub`."""
    provider = Provider()
    provider.person = {"sub": "42", "preferred_username": "stranger"}
    yield provider
    provider.stop()


def way_back(client, query=""):
    address = client.post(START + query)["Refresh"].removeprefix("0; url=")
    return httpx.get(address).headers["Location"]


def sign_in(client, query=""):
    """Goes through the provider, and gives whoever is then logged in."""
    client.get(way_back(client, query))
    return Member.objects.filter(pk=client.session.get("_auth_user_id")).first()


def test_without_configuration_there_is_no_button_and_no_route(client, db):
    assert "Continue with" not in client.get("/account/login/").text
    assert client.post(START).status_code == 404


def test_a_newcomer_is_signed_up_and_later_known_by_their_subject(provider, client):
    assert "Continue with Home ID" in client.get("/account/login/").text
    assert client.get(way_back(client)).url == "/welcome/genres/"
    client.logout()
    provider.person["preferred_username"] = "renamed"
    ada = sign_in(client)
    assert (ada.username, ada.has_usable_password(), Member.objects.count()) == ("ada", False, 1)


def test_the_same_subject_at_another_provider_is_someone_else(
    provider, next_provider, client, configure
):
    ada = sign_in(client)
    configure(OIDC_URL=next_provider.url)
    assert sign_in(client).username == "stranger"
    configure(OIDC_URL=provider.url + "/")
    assert sign_in(client) == ada


def test_after_a_change_of_provider_a_member_links_again(
    provider, next_provider, client, configure
):
    ada = sign_in(client)
    configure(OIDC_URL=next_provider.url)
    page = client.get("/account/linked/").text
    assert f"at {provider.url}" in page and "Link Home ID again" in page
    sign_in(client, "?process=connect")
    client.logout()
    assert sign_in(client) == ada


def test_a_link_stored_without_its_issuer_works_only_for_the_provider_that_made_it(
    provider, next_provider, client, member, configure
):
    claims = {"userinfo": provider.person, "id_token": {"iss": provider.url, "sub": "42"}}
    SocialAccount.objects.create(user=member, provider="sso", uid="42", extra_data=claims)
    configure(OIDC_URL=next_provider.url)
    import_module("accounts.migrations.0005_sign_in").bind_logins_to_issuers(apps, None)
    assert sign_in(client).username == "stranger"
    configure(OIDC_URL=provider.url)
    assert sign_in(client) == member


def test_the_provider_sends_people_back_to_the_sites_own_address(provider, client, settings):
    settings.MATINEE_URL = settings.SITE_URL = "https://films.example.org:8443"
    back = way_back(client)
    assert back.startswith("https://films.example.org:8443/account/oidc/sso/callback/?")
    assert client.get(back.removeprefix(settings.SITE_URL)).url == "/welcome/genres/"


def test_a_newcomer_whose_name_is_taken_in_another_case_gets_another(provider, client):
    Member.objects.create_user("émile")
    provider.person["preferred_username"] = "ÉMILE"
    assert sign_in(client).username == "ada"


def test_only_its_proven_owner_learns_that_an_address_is_a_members(provider, client, member):
    EmailAddress.objects.create(user=member, email="ada@example.org", verified=True)
    assert sign_in(client).username == "ada"
    client.logout()
    provider.person |= {"sub": "43", "email_verified": True}
    assert client.get(way_back(client)).url == "/account/linked/signup/"
    form = {"username": "second", "email": "ada@example.org"}
    assert client.post("/account/linked/signup/", form).url == "/welcome/genres/"


def test_a_members_name_or_address_does_not_open_their_account(provider, client, member):
    EmailAddress.objects.create(user=member, email="ada@example.org", verified=True)
    provider.person |= {"preferred_username": "member", "email_verified": True}
    assert "Is this you already?" in client.get(way_back(client), follow=True).text
    assert "_auth_user_id" not in client.session
    provider.person["email"] = "other@example.org"
    assert sign_in(client) not in (None, member)


def test_a_member_links_their_account_even_on_a_closed_site(provider, client, member, configure):
    configure(MATINEE_SIGNUP="closed")
    client.force_login(member)
    assert "Link Home ID" in client.get("/account/linked/").text
    sign_in(client, "?process=connect")
    assert "Unlink" in client.get("/account/linked/").text
    client.logout()
    assert sign_in(client) == member


def test_a_closed_site_admits_newcomers_only_if_told_to(provider, client, configure):
    configure(MATINEE_SIGNUP="closed")
    assert sign_in(client) is None
    configure(OIDC_ADMITS="true")
    assert sign_in(client).username == "ada"


def test_an_invitation_is_used_up_through_the_provider_too(provider, client, member, configure):
    configure(MATINEE_SIGNUP="invitation")
    client.get(f"/account/invited/{Invitation(member=member, label='Ada').issue()}/")
    assert sign_in(client).username == "ada"
    assert not Invitation.objects.exists()


@pytest.mark.parametrize("claim", [{"aud": "other"}, {"iss": "other"}, {"exp": 1}])
def test_a_token_for_another_site_from_another_issuer_or_expired_is_refused(
    provider, client, claim
):
    provider.claims = claim
    assert sign_in(client) is None


def test_an_answer_meant_for_another_browser_is_refused(provider, client):
    back = way_back(client)
    client.cookies.clear()
    assert "did not work" in client.get(back).text
    assert not Member.objects.exists()


def test_a_provider_that_is_down_gets_a_plain_message(provider, client):
    provider.stop()
    assert "could not reach Home ID" in client.post(START).text
