import pytest
from aiosmtpd.controller import Controller
from django.core.mail import send_mail

from jobs import running
from recsite.models import OutgoingMail
from tests.waiting import free_port


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.append(envelope)
        return "250 OK"


@pytest.fixture
def mail(db, settings):
    settings.EMAIL_BACKEND = "recsite.backends.mail.QueueingBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    send_mail("Reset", "A secret link", None, ["someone@example.org"], html_message="<p>Hello")
    return OutgoingMail.objects.get()


def test_mail_waits_for_a_worker_which_sends_it_and_erases_it(mail, settings):
    server = Controller(
        inbox := Inbox(), settings.EMAIL_HOST, settings.EMAIL_PORT, ready_timeout=60
    )
    server.start()
    try:
        running.run(OutgoingMail, mail.pk)
    finally:
        server.stop()
    [envelope] = inbox
    assert envelope.rcpt_tos == ["someone@example.org"]
    assert b"A secret link" in envelope.content
    assert b"<p>Hello" in envelope.content
    assert list(OutgoingMail.objects.values_list("state", "content")) == [("done", {})]


def test_a_mail_server_that_is_down_shows_on_the_status_page(mail, admin_client):
    running.run(OutgoingMail, mail.pk)
    assert "The mail was not sent; check EMAIL_URL" in admin_client.get("/admin/status/").text
    assert OutgoingMail.objects.get().content == {}
