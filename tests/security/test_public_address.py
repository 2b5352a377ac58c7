from tests.servers import manage


def test_djangos_deployment_checks_pass_with_a_public_address(tmp_path):
    check = ("check", "--deploy", "--fail-level=WARNING")
    assert "no issues" in manage(tmp_path, *check, MATINEE_URL="https://films.example.org").stdout
