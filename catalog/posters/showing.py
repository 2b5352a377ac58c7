"""Puts a stored poster on a page."""

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from catalog.posters.stored import SIZE, path_of

YEAR = 365 * 24 * 3600


def poster_image(name: str) -> str:
    """Give the element for a `Film.poster`, or "" for none. It is styled as a title card is."""
    if not name:
        return ""
    element = '<img class="title-card" src="{}" width="{}" height="{}" alt="" loading="lazy">'
    return format_html(element, reverse("poster", args=[name]), *SIZE)


@require_safe
@cache_control(public=True, max_age=YEAR, immutable=True)
def poster(request: HttpRequest, name: str) -> FileResponse:
    try:
        return FileResponse(default_storage.open(path_of(name)), content_type="image/webp")
    except FileNotFoundError:
        raise Http404 from None
