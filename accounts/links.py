from django.conf import settings
from django.http import HttpRequest


def absolute_url(path: str, request: HttpRequest | None = None) -> str:
    """A link to hand out. It begins with MATINEE_URL, whatever host a proxy or a visitor named.

    Without MATINEE_URL the site has several local names, and the one in use is the one that works.
    """
    if request and not settings.MATINEE_URL:
        return request.build_absolute_uri(path)
    return settings.SITE_URL + path
