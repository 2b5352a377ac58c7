import re

from accounts.models import ApiToken
from recommender.api.urls import api as site_api
from recommender.api.urls import throttle
from tests.api.conftest import Api

PAGE = "/account/tokens/"


def operations():
    paths = site_api.get_openapi_schema()["paths"]
    return [(method, path) for path, methods in paths.items() for method in methods]


def test_a_token_is_shown_once_stored_hashed_and_works_until_revoked(client, member):
    client.force_login(member)
    secret = re.search(r"matinee_[\w-]{43}", client.post(PAGE, {"label": "Script"}).text)[0]
    assert secret not in client.get(PAGE).text + str(list(ApiToken.objects.values()))
    assert Api(secret).get("opinions").status_code == 200
    assert "last used" in client.get(PAGE).text
    client.post(f"{PAGE}{ApiToken.objects.get().pk}/revoke/")
    assert Api(secret).get("opinions").status_code == 401


def test_nobody_else_can_revoke_a_token(api, client, other_member):
    client.force_login(other_member)
    client.post(f"{PAGE}{ApiToken.objects.get().pk}/revoke/")
    assert api.get("opinions").status_code == 200


def test_a_deactivated_members_token_stops_working(api, member):
    member.is_active = False
    member.save()
    assert api.get("opinions").status_code == 401


def test_no_operation_accepts_a_login_and_none_writes_for_a_reading_token(client, member):
    client.force_login(member)
    reader = Api(ApiToken(member=member, label="reader").issue()).client
    assert operations()
    for method, path in operations():
        address = path.format(film_id=1)
        assert client.generic(method, address).status_code == 401
        assert method == "get" or reader.generic(method, address).status_code == 403


def test_the_reference_loads_nothing_from_elsewhere(client, db):
    files = re.findall(r'(?:src|href)="([^"]*)"', client.get("/api/v1/docs").text)
    assert files and all(file.startswith("/static/") for file in files)
    assert client.get("/api/v1/openapi.json").json()["openapi"].startswith("3.")


def test_a_member_who_calls_too_often_is_slowed_and_others_are_not(api, other_member, monkeypatch):
    monkeypatch.setattr(throttle, "num_requests", 2)
    assert [api.get("opinions").status_code for _ in range(3)] == [200, 200, 429]
    other = Api(ApiToken(member=other_member, label="other").issue())
    assert other.get("opinions").status_code == 200
