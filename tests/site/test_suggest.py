import html
import re

import pytest

from catalog.models import Film

URL = "/search/suggestions/"


def links(response):
    return [html.unescape(href) for href in re.findall(r'href="(/.*?)"', response.text)]


@pytest.mark.parametrize(
    "typed", ["golden sé", "golden sea", "goldne seance", "Golden Séance 1993"]
)
def test_a_title_is_suggested_however_it_is_typed(client, catalogue, typed):
    film = Film.objects.get(title="Golden Séance")
    assert links(client.get(URL, {"q": typed}))[0] == film.get_absolute_url()


def test_nothing_typed_gives_nothing_and_nothing_found_says_so(client, catalogue):
    assert not client.get(URL, {"q": " "}).text.strip()
    assert "Nothing matches “&lt;qqq&gt;”" in client.get(URL, {"q": "<qqq>"}).text


def test_among_the_filters_a_suggestion_adds_its_film_and_keeps_the_rest(client, film):
    otter = Film.objects.get(title="Golden Otter")
    response = client.get(URL, {"add": otter.title, "like": film.pk, "since": 1990, "until": ""})
    assert links(response)[0] == f"/browse/?like={film.pk}&like={otter.pk}&since=1990"
