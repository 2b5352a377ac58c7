"""Walks every route as every kind of person."""

from html.parser import HTMLParser
from urllib.parse import urlsplit

from django.conf import settings as django_settings
from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.security.routes import CACHEABLE, GUEST, OWNER, PEOPLE, ROUTES
from tests.security.scene import HOSTILE, all_routes, set_scene

ELSEWHERE = "https://elsewhere.example/"
QUERY = {"q": HOSTILE, "next": ELSEWHERE}
CSRF_TOKEN = "t" * 32


def test_the_table_knows_every_route_and_no_other():
    assert {name for name, _ in all_routes()} == ROUTES.keys()


def test_every_route_admits_only_whom_it_should_and_answers_safely(trained, settings):
    settings.SIGNUP = "invitation"
    scene, problems, escaped = set_scene(), [], 0
    for who in PEOPLE:
        walker = Walker(scene, who)
        for name, pattern in all_routes():
            found = walker.visit(name, scene.address(pattern))
            problems += [f"{name}, as {who}: {problem}" for problem in sorted(set(found))]
        escaped += walker.pages_with_hostile_text
    assert not problems, "\n".join(problems)
    assert escaped > 100


class Walker:
    def __init__(self, scene, who):
        self.who, self.pages_with_hostile_text = who, 0
        self.bearer, self.client = {}, Client(enforce_csrf_checks=True)
        if who != GUEST:
            self.client.force_login(scene.people[who])
            self.bearer = {"Authorization": f"Bearer {scene.tokens[who]}"}
        self.client.cookies[django_settings.CSRF_COOKIE_NAME] = CSRF_TOKEN
        self.cookies = {name: cookie.value for name, cookie in self.client.cookies.items()}

    def visit(self, name, path):
        if path.startswith("/api/"):
            answers = [self.ask(m, path, self.bearer) for m in ("GET", "PUT", "PATCH", "DELETE")]
            if not is_refusal(self.ask("DELETE", path, {})[0]):
                yield "a login's cookie was enough to write"
        else:
            answers = [self.ask(m, path, {"X-CSRFToken": CSRF_TOKEN}) for m in ("GET", "POST")]
            if self.ask("POST", path, {})[0].status_code != 403:
                yield "a form was taken without its CSRF token"

        admitted = any(not is_refusal(response) for response, _ in answers)
        if admitted != (self.who in ROUTES[name]):
            yield f"{'admitted' if admitted else 'refused'}: {[r.status_code for r, _ in answers]}"
        for response, writes in answers:
            if writes and not admitted:
                yield f"refused, yet it wrote: {writes[0]}"
            yield from self.faults_of(name, response)

    def ask(self, method, path, headers):
        """The answer and the writes behind it, which are then undone."""
        cache.clear()
        self.client.cookies.clear()
        self.client.cookies.load(self.cookies)
        headers = headers | {"Referer": ELSEWHERE}
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            response = self.client.generic(method, path, headers=headers, query_params=QUERY)
            response.body = response.getvalue().decode(errors="replace")
            transaction.set_rollback(True)
        statements = [query["sql"] for query in queries if "django_session" not in query["sql"]]
        writes = [sql for sql in statements if sql.startswith(("INSERT", "UPDATE", "DELETE"))]
        return response, [sql for sql in writes if '"used_at"' not in sql]

    def faults_of(self, name, response):
        policy = response.get("Content-Security-Policy", "")
        if "default-src 'self'" not in policy or "unsafe" in policy:
            yield "no strict content security policy"
        if name not in CACHEABLE and "no-store" not in response["Cache-Control"]:
            yield "it may be cached"
        if urlsplit(response.get("Location", "")).netloc not in ("", "testserver"):
            yield "it redirects to another site"
        if "Confidential" in response.body and self.who != OWNER:
            yield "it shows the owner's private text"
        if response["Content-Type"].startswith("text/html"):
            self.pages_with_hostile_text += "&lt;evil&gt;" in response.body
            yield from Markup.faults_of(response.body)


def is_refusal(response):
    to_login = urlsplit(response.get("Location", "")).path in ("/account/login/", "/admin/login/")
    return to_login or response.status_code in (401, 403, 404, 405)


class Markup(HTMLParser):
    @classmethod
    def faults_of(cls, text):
        parser = cls()
        parser.faults = []
        parser.feed(text)
        return parser.faults

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        if tag == "evil" or "evil" in own:
            self.faults.append("hostile text became markup")
        is_code = tag == "script" and "src" not in own and own.get("type") != "application/json"
        if is_code or any(name.startswith("on") for name in own):
            self.faults.append(f"an inline script, in <{tag}>")
