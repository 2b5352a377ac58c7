import pytest

from recsite.middleware.body_limit import GUEST_BYTES, MEMBER_BYTES, STAFF_BYTES


def claim_to_send(client, size):
    """Only declares the size: a body that was read would be found to be shorter."""
    return client.generic("POST", "/theme/", CONTENT_LENGTH=str(size))


def test_a_body_is_limited_by_who_sends_it(client, member):
    assert "1 MB until you log in" in claim_to_send(client, GUEST_BYTES + 1).text
    client.force_login(member)
    assert claim_to_send(client, GUEST_BYTES + 1).status_code != 413
    assert claim_to_send(client, MEMBER_BYTES + 1).status_code == 413
    member.is_staff = True
    member.save()
    assert claim_to_send(client, MEMBER_BYTES + 1).status_code != 413
    assert claim_to_send(client, STAFF_BYTES + 1).status_code == 413


@pytest.mark.parametrize("path", ["/search/", "/search/suggestions/", "/browse/", "/history/"])
@pytest.mark.parametrize("text", ["a" * 3900, "9" * 400, "a\x00b", "-1", "\r\nSet-Cookie: a=b"])
def test_odd_queries_are_answered_or_refused_but_never_crash(client, catalogue, member, path, text):
    client.force_login(member)
    response = client.get(path, dict.fromkeys(("q", "page", "genre", "like", "show"), text))
    assert response.status_code in (200, 400, 404)
    assert "a" not in response.cookies


@pytest.mark.parametrize("path", ["/films/{}/", "/nights/{}/", "/account/import/{}/"])
def test_an_id_too_large_for_the_database_is_not_found(client, catalogue, member, path):
    client.force_login(member)
    assert client.get(path.format("9" * 30)).status_code == 404
