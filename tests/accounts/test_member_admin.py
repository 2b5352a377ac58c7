import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.contrib.auth.models import Group, Permission
from django.db import connection
from django.db.models.signals import pre_delete, pre_save
from django.test import Client

from accounts.models import Member
from tests.conftest import PASSWORD
from tests.forms import form_in

MEMBERS = "/admin/accounts/member/"
BOXES = ["is_active", "is_staff", "is_superuser"]


def edit(client, member, **changes):
    """Saves the member's form. A change to None unticks a box."""
    form = {"username": member.username, "date_joined_0": "2020-01-01", "date_joined_1": "12:00"}
    form |= {box: "on" for box in BOXES if getattr(member, box)} | changes
    sent = {name: value for name, value in form.items() if value is not None}
    return client.post(f"{MEMBERS}{member.pk}/change/", sent)


def demote(client, member):
    return edit(client, member, is_superuser=None)


def delete(client, member):
    return client.post(f"{MEMBERS}{member.pk}/delete/", {"post": "yes"})


def delete_in_bulk(client, *members):
    form = {"action": "delete_selected", "_selected_action": [each.pk for each in members]}
    return client.post(MEMBERS, form | {"post": "yes"})


def leave(client, member):
    return client.post("/account/delete/", {"proof": PASSWORD})


@pytest.fixture
def clerk(client, member):
    """A browser logged in as staff who may manage members, but is no admin."""
    member.is_staff = True
    member.save()
    member.user_permissions.set(Permission.objects.filter(codename__endswith="_member"))
    client.force_login(member)
    return client


def test_staff_can_edit_a_member_but_not_give_them_powers(clerk, other_member):
    form = {"username": "renamed", "date_joined_0": "2020-01-01", "date_joined_1": "12:00"}
    form |= {"is_staff": "on", "is_superuser": "on"}
    clerk.post(f"/admin/accounts/member/{other_member.pk}/change/", form)
    other_member.refresh_from_db()
    assert other_member.username == "renamed"
    assert not other_member.is_staff
    assert not other_member.is_superuser


@pytest.mark.parametrize("page", ["change", "password", "delete"])
def test_staff_cannot_touch_an_admin(clerk, admin_user, page):
    assert clerk.post(f"/admin/accounts/member/{admin_user.pk}/{page}/").status_code == 403


@pytest.mark.parametrize("box", BOXES)
def test_an_admin_can_step_down_only_if_another_remains(admin_client, admin_user, box):
    Member.objects.create_user("no-way-into-admin", is_superuser=True)
    assert "only admin" in edit(admin_client, admin_user, **{box: None}).text
    assert Member.objects.admins().get() == admin_user
    successor = Member.objects.create_superuser("successor")
    edit(admin_client, admin_user, **{box: None})
    assert Member.objects.admins().get() == successor


def test_the_last_admins_cannot_be_deleted(admin_client, admin_user, member):
    assert "last admin" in admin_client.get(f"{MEMBERS}{admin_user.pk}/delete/").text
    assert delete(admin_client, admin_user).status_code == 403
    second = Member.objects.create_superuser("second")
    assert delete_in_bulk(admin_client, admin_user, second, member).status_code == 403
    assert Member.objects.count() == 3
    delete_in_bulk(admin_client, second, member)
    assert Member.objects.get() == admin_user


@pytest.mark.parametrize("remove", [demote, delete, delete_in_bulk, leave])
def test_two_admins_who_remove_each_other_at_once_leave_one(transactional_db, remove):
    admins = [Member.objects.create_superuser(name, password=PASSWORD) for name in ("a", "b")]
    clients, both_checked = [Client(), Client()], threading.Barrier(2)
    for client, admin in zip(clients, admins, strict=True):
        client.force_login(admin)

    def wait_for_the_other(**details):
        with suppress(threading.BrokenBarrierError):
            both_checked.wait(1)

    def act(client, other):
        try:
            remove(client, other)
        finally:
            connection.close()

    # Receivers are weak references, so these end with the test.
    pre_save.connect(wait_for_the_other, Member)
    pre_delete.connect(wait_for_the_other, Member)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(act, clients, reversed(admins)))
    assert Member.objects.admins().count() == 1


def test_an_old_form_does_not_give_back_what_another_tab_took_away(admin_client, member):
    group, page = Group.objects.create(name="Inviters"), f"{MEMBERS}{member.pk}/change/"
    member.groups.add(group)
    Member.objects.filter(pk=member.pk).update(is_staff=True)
    old = form_in(admin_client.get(page), "username")
    member.groups.clear()
    Member.objects.filter(pk=member.pk).update(is_staff=False, is_active=False, email="a@b.org")
    assert admin_client.post(page, old | {"first_name": "Ada"}).status_code == 302
    member.refresh_from_db()
    assert (member.first_name, member.email) == ("Ada", "a@b.org")
    assert not (member.is_staff or member.is_active or member.groups.exists())
    assert member.check_password(PASSWORD)


def test_staff_who_may_edit_groups_cannot_give_them_permissions(clerk, member):
    member.user_permissions.add(Permission.objects.get(codename="change_group"))
    group = Group.objects.create(name="Clerks")
    form = {"name": "Renamed", "permissions": Permission.objects.get(codename="invite").pk}
    clerk.post(f"/admin/auth/group/{group.pk}/change/", form)
    assert not Group.objects.get(name="Renamed").permissions.exists()


def test_an_admins_only_way_in_cannot_be_disabled(admin_client, admin_user, member):
    def disable_password(of):
        form = {"usable_password": "false", "unset-password": "1"}
        response = admin_client.post(f"{MEMBERS}{of.pk}/password/", form)
        of.refresh_from_db()
        return response

    assert "would be locked out" in disable_password(admin_user).text
    disable_password(member)
    assert admin_user.has_usable_password() and not member.has_usable_password()
    admin_user.socialaccount_set.create(provider="sso", uid="1")
    disable_password(admin_user)
    assert not admin_user.has_usable_password()
