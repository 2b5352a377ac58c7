import re

import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from tests.accounts.test_login import is_logged_in, log_in
from tests.conftest import PASSWORD

NEW = {"password1": "a-newer-longer-secret", "password2": "a-newer-longer-secret"}


def has_new_password(member):
    member.refresh_from_db()
    return member.check_password(NEW["password1"])


def link_in(text):
    found = re.search(r"http://testserver/account/password/reset/key/[\w-]+/", text)
    return found and found[0]


def issue_link(client, member):
    data = {"action": "issue_reset_link", "_selected_action": member.pk}
    return link_in(client.post("/admin/accounts/member/", data).text)


def reset_with(link):
    browser = Client()
    browser.post(browser.get(link).url, NEW)


@pytest.mark.parametrize(("old", "changed"), [(PASSWORD, True), ("wrong", False)])
def test_changing_a_password_needs_the_old_one(client, member, old, changed):
    client.force_login(member)
    client.post("/account/password/change/", {"oldpassword": old, **NEW})
    assert has_new_password(member) == changed


def test_without_mail_the_viewer_is_sent_to_an_admin_whose_link_works_once(admin_client, member):
    assert "Ask its admin" in Client().get("/account/password/reset/").text
    link = issue_link(admin_client, member)
    reset_with(link)
    assert has_new_password(member)
    assert "no longer works" in Client().get(link).text


def test_with_mail_the_link_is_sent(client, member, settings, mailoutbox):
    settings.MAIL_CONFIGURED = True
    member.email = "member@example.com"
    member.save()
    assert 'name="email"' in client.get("/account/password/reset/").text
    client.post("/account/password/reset/", {"email": member.email})
    reset_with(link_in(mailoutbox[0].body))
    assert has_new_password(member)


def test_staff_cannot_issue_a_link_for_an_admin(client, member, other_member, admin_user):
    member.is_staff = True
    member.save()
    member.user_permissions.add(Permission.objects.get(codename="change_member"))
    client.force_login(member)
    assert issue_link(client, other_member)
    assert not issue_link(client, admin_user)


def test_a_member_who_has_no_password_can_set_one(client, member):
    member.set_unusable_password()
    member.save()
    client.force_login(member)
    page = client.get("/account/password/change/", follow=True)
    assert "At least 12 characters" in page.text and "Current password" not in page.text
    client.post(page.request["PATH_INFO"], NEW)
    assert has_new_password(member)


@pytest.mark.parametrize("way", ["mail", "admin's link", "admin"])
def test_a_new_password_lifts_a_lockout(client, admin_client, member, mailoutbox, way):
    member.email = "member@example.com"
    member.save()
    for _ in range(5):
        log_in(client, "wrong")
    assert "Too many failed" in log_in(client).text
    if way == "mail":
        client.post("/account/password/reset/", {"email": member.email})
        reset_with(link_in(mailoutbox[0].body))
    elif way == "admin's link":
        reset_with(issue_link(admin_client, member))
    else:
        admin_client.post(f"/admin/accounts/member/{member.pk}/password/", NEW)
    log_in(client, NEW["password1"])
    assert is_logged_in(client)
