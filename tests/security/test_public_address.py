from tests.servers import manage


def test_djangos_deployment_checks_pass_with_a_public_address(tmp_path):
    check = ("check", "--deploy", "--fail-level=WARNING")
    assert "no issues" in manage(tmp_path, *check, MATINEE_URL="https://films.example.org").stdout


def test_a_host_that_the_site_was_not_told_about_is_refused_with_the_fix(client, caplog):
    response = client.get("/", headers={"Host": "den.local"})
    assert response.status_code == 400
    assert "set MATINEE_URL" in response.text
    [line] = caplog.messages
    assert "'den.local'" in line and "set MATINEE_URL" in line
