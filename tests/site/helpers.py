import html
import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import opinions
from accounts.feedback import Feedback
from catalog.models import Film


def htmx(target=""):
    return {"HX-Request": "true", "HX-Target": target}


def films_of(genre):
    """That genre's films in the test world, the most rated first."""
    return [film for film in Film.objects.order_by("-rating_count", "pk") if genre in film.genres]


def give(member, tap, films):
    for film in films:
        opinions.change(member, film.pk, tap)


def feedback_on(member, film_id):
    return opinions.feedback_of(member, [film_id]).get(film_id, Feedback())


def shown(response):
    """The ids of the films on a page, in order."""
    return [int(film_id) for film_id in re.findall(r'id="film-(\d+)"', response.text)]


def next_page(response):
    link = re.search(r'<li id="more".*?href="(.*?)"', response.text, re.DOTALL)
    return link and response.wsgi_request.path + html.unescape(link[1])


def queries_for(client, url):
    client.get(url)  # The first request fills this process's caches.
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return len(queries)
