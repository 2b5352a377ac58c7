from typing import Any

from django import template

from catalog.models import Sources

register = template.Library()


@register.filter
def should_be_offered_catalogue(user: Any) -> bool:
    """True for admins until one of them has opened the page. Costs other viewers no query."""
    return bool(getattr(user, "is_superuser", False)) and not Sources.current().offered
