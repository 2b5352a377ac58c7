import pytest

from tests.conftest import PASSWORD


def log_in(client, password=PASSWORD, url="/account/login/", **extra):
    return client.post(url, {"login": "member", "password": password, **extra})


def is_logged_in(client):
    return client.get("/account/").status_code == 200


def test_logging_in_and_out(client, member):
    assert log_in(client, next="/watchlist/").url == "/watchlist/"
    client.get("/account/logout/")
    assert is_logged_in(client)
    client.post("/account/logout/")
    assert not is_logged_in(client)


def test_logging_in_never_leads_to_another_site(client, member):
    assert log_in(client, next="https://elsewhere.example/").url == "/"


def test_five_wrong_passwords_shut_out_even_the_right_one(client, member):
    for _ in range(5):
        assert "not correct" in log_in(client, "wrong").text
    assert "Too many failed login attempts" in log_in(client).text
    assert not is_logged_in(client)


def test_the_admin_has_no_unthrottled_login_of_its_own(client, member):
    assert client.get("/admin/", follow=True).resolver_match.url_name == "account_login"


@pytest.mark.parametrize("name", ["login", "signup", "password/reset", "password/change", "email"])
def test_no_cache_may_keep_an_account_page(client, member, name):
    if name in ("password/change", "email"):
        client.force_login(member)
    assert "no-store" in client.get(f"/account/{name}/")["Cache-Control"]


def test_other_spellings_of_a_name_earn_no_more_guesses(client, member):
    for name in ("member", "MEMBER", "ｍember", "mｅmber", "meｍber"):
        log_in(client, "wrong", login=name)
    assert "Too many failed login attempts" in log_in(client, login="memｂer").text


def test_a_deactivated_member_is_told_so(client, member):
    member.is_active = False
    member.save()
    assert log_in(client).url == "/account/inactive/"
