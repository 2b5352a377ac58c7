"""Links that leave the site."""

import re

import pytest
from allauth.account.models import EmailAddress

PUBLIC = "https://films.example.org:8443"


@pytest.mark.parametrize(
    ("matinee_url", "host", "origin"),
    [
        (PUBLIC, "films.example.org", PUBLIC),
        (PUBLIC, "localhost:8000", PUBLIC),
        ("", "localhost:9000", "http://localhost:9000"),
    ],
)
def test_every_link_begins_with_the_sites_address(
    admin_client, admin_user, settings, mailoutbox, matinee_url, host, origin
):
    settings.MATINEE_URL, settings.SITE_URL = matinee_url, matinee_url or settings.SITE_URL
    settings.ALLOWED_HOSTS, settings.SIGNUP = ["films.example.org", "localhost"], "invitation"
    email = EmailAddress.objects.create(user=admin_user, email=admin_user.email).email

    def post(path, **form):
        return admin_client.post(path, form, headers={"Host": host}, follow=True).text

    post("/account/password/reset/", email=email)
    post("/account/email/", email=email, action_send="")
    texts = [
        post("/admin/accounts/member/", action="issue_reset_link", _selected_action=admin_user.pk),
        post("/account/invitations/", label="Ada"),
        post("/nights/", name="Friday"),
        *(mail.body for mail in mailoutbox),
    ]
    link = r"(https?://[^/\s]+)/(?:account|nights)/"
    assert [set(re.findall(link, text)) for text in texts] == [{origin}] * 5
    assert all(mail.body.startswith("Hello from Matinee") for mail in mailoutbox)


def test_a_form_leads_back_to_its_page_when_the_proxy_drops_the_port(client, settings):
    settings.SITE_URL, settings.ALLOWED_HOSTS = PUBLIC, ["films.example.org"]
    headers = {"Host": "films.example.org", "Referer": f"{PUBLIC}/browse/"}
    assert client.post("/theme/", {"theme": "dark"}, headers=headers).url == f"{PUBLIC}/browse/"
