from django import template
from django.conf import settings
from django.contrib.auth.password_validation import get_default_password_validators

register = template.Library()


@register.simple_tag
def mail_configured() -> bool:
    return settings.MAIL_CONFIGURED


@register.simple_tag
def password_advice() -> str:
    least = max(getattr(rule, "min_length", 0) for rule in get_default_password_validators())
    return f"At least {least} characters, and not a common password."
