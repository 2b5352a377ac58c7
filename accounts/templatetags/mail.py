from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def mail_configured() -> bool:
    return settings.MAIL_CONFIGURED
