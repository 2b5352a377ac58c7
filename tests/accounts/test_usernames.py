"""Names that differ only in case are one name."""

from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.hashers import make_password
from django.core.management import CommandError, call_command
from django.test import Client

from accounts.models import Member
from accounts.views import first_admin
from tests.accounts.test_member_admin import MEMBERS, edit
from tests.conftest import PASSWORD

pytestmark = pytest.mark.django_db
pairs = pytest.mark.parametrize(
    ("name", "variant"), [("alice", "ALICE"), ("zoë", "ZOË"), ("straße", "STRASSE")]
)


def who_logs_in(name, password=PASSWORD):
    client = Client()
    client.post("/account/login/", {"login": name, "password": password})
    return Member.objects.filter(pk=client.session.get("_auth_user_id")).first()


@pairs
def test_no_way_of_naming_a_member_takes_anothers_name(client, member, name, variant):
    Member.objects.create_user(name)
    form = {"username": variant, "password1": PASSWORD, "password2": PASSWORD}
    assert "already exists" in client.post("/account/signup/", form).text
    assert "already exists" in client.post(first_admin.link(), form).text
    with pytest.raises(CommandError, match="already taken"):
        call_command("createsuperuser", username=variant, email="", interactive=False)
    client.force_login(Member.objects.create_superuser("owner"))
    assert "already exists" in client.post(f"{MEMBERS}add/", form).text
    assert "already exists" in edit(client, member, username=variant).text
    assert not Member.objects.filter(username=variant).exists()


@pairs
def test_a_member_logs_in_by_any_case_and_may_change_their_own(admin_client, name, variant):
    member = Member.objects.create_user(name, password=PASSWORD)
    assert who_logs_in(variant) == member
    edit(admin_client, member, username=variant)
    assert who_logs_in(name).username == variant


@pairs
def test_namesakes_from_before_the_rule_both_log_in_and_can_be_edited(admin_client, name, variant):
    first, second = Member.objects.bulk_create(
        Member(username=each, password=make_password(PASSWORD + each)) for each in (name, variant)
    )
    import_module("accounts.migrations.0005_sign_in").fold_usernames(apps, None)
    assert who_logs_in(name, PASSWORD + name) == first
    assert who_logs_in(name.title(), PASSWORD + name) == first
    assert who_logs_in(variant, PASSWORD + variant) == second
    assert who_logs_in(variant, PASSWORD + name) is None
    assert edit(admin_client, second, first_name="Second").status_code == 302
