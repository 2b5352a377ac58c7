from django import template
from django.conf import settings
from django.contrib.auth.password_validation import get_default_password_validators

from accounts import signup

register = template.Library()


@register.simple_tag
def mail_configured() -> bool:
    return settings.MAIL_CONFIGURED


@register.simple_tag
def password_advice() -> str:
    least = max(getattr(rule, "min_length", 0) for rule in get_default_password_validators())
    return f"At least {least} characters, and not a common password."


@register.simple_tag(takes_context=True)
def signup_open(context: template.RequestContext) -> bool:
    """Whether this visitor could sign up."""
    return signup.is_open(context.request)


@register.simple_tag
def signup_by_invitation() -> bool:
    return settings.SIGNUP == "invitation"


@register.simple_tag
def oidc_name() -> str:
    """Empty if no provider is set."""
    return settings.OIDC_NAME


register.filter(signup.may_invite)
