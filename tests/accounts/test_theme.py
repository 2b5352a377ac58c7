def test_the_chosen_theme_is_remembered(client, db):
    client.post("/theme/", {"theme": "dark"})
    assert 'data-theme="dark"' in client.get("/account/login/").text


def test_other_themes_and_methods_are_refused(client, db):
    assert client.post("/theme/", {"theme": "sepia"}).status_code == 400
    assert client.get("/theme/").status_code == 405
