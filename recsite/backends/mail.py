"""Sends mail from a worker, so that no page waits for the mail server or betrays its answer."""

from collections.abc import Sequence

from django.core.mail import EmailMessage, EmailMultiAlternatives
from django.core.mail.backends import smtp
from django.core.mail.backends.base import BaseEmailBackend

from jobs.attempt import Attempt, JobFailedError
from jobs.queueing import enqueue
from recsite.models import OutgoingMail

PARTS = ("subject", "body", "from_email", "to", "cc", "bcc", "reply_to")


class QueueingBackend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            content = {part: getattr(message, part) for part in PARTS}
            content["headers"] = message.extra_headers
            content["alternatives"] = getattr(message, "alternatives", [])
            enqueue(OutgoingMail(content=content))
        return len(email_messages)


def deliver(mail: OutgoingMail, attempt: Attempt) -> None:
    try:
        smtp.EmailBackend().send_messages([EmailMultiAlternatives(**mail.content)])
    except OSError as error:
        OutgoingMail.objects.filter(pk=mail.pk).update(content={})
        raise JobFailedError(f"The mail was not sent; check EMAIL_URL. {error}") from error
    attempt.finish(content={})
