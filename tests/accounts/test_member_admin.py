import pytest
from django.contrib.auth.models import Permission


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
