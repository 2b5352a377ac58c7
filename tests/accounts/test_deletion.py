import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission

from accounts.models import ApiToken, HistoryImport, ImportedFilm, Member, Opinion
from catalog.models import Film
from recommender.models import Explanation
from recommender.serving import explanation_log
from tests.conftest import PASSWORD

URL = "/account/delete/"
BELONGINGS = [Opinion, Explanation, HistoryImport, ImportedFilm, ApiToken]


@pytest.fixture
def regular(client, member, catalogue):
    """A logged-in member who has one of everything."""
    client.force_login(member)
    Opinion.objects.create(member=member, film=Film.objects.first(), thumb=1)
    job = HistoryImport.objects.create(member=member, upload=b"private")
    job.films.create(status="waiting", named={"title": "Dune"})
    ApiToken(member=member, label="script").issue()
    client.get("/")
    explanation_log.flush()
    assert all(model.objects.exists() for model in BELONGINGS)
    return member


def test_deleting_an_account_removes_all_of_it(regular, client):
    assert "account is deleted" in client.post(URL, {"proof": PASSWORD}, follow=True).text
    assert not any(model.objects.exists() for model in [Member, *BELONGINGS])


def test_it_takes_the_password_and_guesses_are_throttled(client, member):
    client.force_login(member)
    assert "not your password" in client.post(URL, {"proof": "member"}).text
    for _ in range(5):
        client.post(URL, {"proof": "guess"})
    assert "Too many failed" in client.post(URL, {"proof": PASSWORD}).text
    assert Member.objects.exists()


def test_a_member_without_a_password_types_their_name(client, db):
    client.force_login(Member.objects.create_user("ada"))
    assert "not your username" in client.post(URL, {"proof": "bob"}).text
    client.post(URL, {"proof": "ada"})
    assert not Member.objects.exists()


def test_the_only_admin_cannot_leave(admin_client):
    assert "only admin" in admin_client.post(URL, {"proof": "password"}).text
    assert Member.objects.exists()


def test_staff_delete_as_thoroughly_and_the_name_leaves_their_log(regular, client):
    staff = Member.objects.create_user("staff", is_staff=True)
    staff.user_permissions.set(Permission.objects.filter(codename__endswith="_member"))
    client.force_login(staff)
    client.post(f"/admin/accounts/member/{regular.pk}/delete/", {"post": "yes"})
    assert not any(model.objects.exists() for model in BELONGINGS)
    assert LogEntry.objects.get().object_repr == f"member {regular.pk}"
