from accounts.models import Member
from tests.conftest import PASSWORD

URL = "/account/signup/"


def test_a_name_and_password_are_enough_and_lead_to_onboarding(client, db, mailoutbox):
    assert client.post(URL, {"username": "ada", "password1": PASSWORD}).url == "/welcome/genres/"
    assert client.get("/account/").status_code == 200
    assert not Member.objects.get().is_staff
    assert not mailoutbox


def test_an_address_is_asked_for_only_when_the_site_can_send_mail(client, db, settings):
    assert 'name="email"' not in client.get(URL).text
    settings.MAIL_CONFIGURED = True
    assert 'name="email"' in client.get(URL).text


def test_a_taken_name_is_refused_whatever_its_case(client, member):
    assert "already exists" in client.post(URL, {"username": "MEMBER", "password1": PASSWORD}).text


def test_a_weak_password_is_refused_with_the_cause(client, db):
    assert "too common" in client.post(URL, {"username": "ada", "password1": "password"}).text
    assert not Member.objects.exists()


def test_signing_up_does_not_tell_whether_an_address_is_a_members(client, db):
    for name in ("ada", "bob"):
        form = {"username": name, "email": "ada@example.org", "password1": PASSWORD}
        assert client.post(URL, form).url == "/welcome/genres/"
        client.logout()
