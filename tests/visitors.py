"""People who use a real site over HTTP."""

import re
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from tests.conftest import PASSWORD
from tests.waiting import PATIENCE_SECONDS

RUNS = "/admin/recommender/trainingrun/"


class Visitor:
    def __init__(self, site, name="", headers=None):
        self.site, self.name, self.headers = site, name, headers or {}
        self.cookies = CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))
        # The stars of each film, as the site last acknowledged them.
        self.acknowledged = {}

    def get(self, path, data=None, **headers):
        request = Request(self.site.url + path, data, self.headers | headers)
        with self.opener.open(request, timeout=PATIENCE_SECONDS) as response:
            return response.read().decode()

    def post(self, path, data, **headers):
        [token] = (cookie.value for cookie in self.cookies if cookie.name == "csrftoken")
        return self.get(path, data, **{"X-CSRFToken": token}, **headers)

    def submit(self, page, action=None, **fields):
        self.get(page)
        return self.post(action or page, urlencode(fields).encode())

    def upload(self, page, field, name, content, /, **fields):
        self.get(page)
        parts = [(f'name="{key}"', str(value).encode()) for key, value in fields.items()]
        parts.append((f'name="{field}"; filename="{name}"', content))
        body = b"".join(
            f"--cut-here\r\nContent-Disposition: form-data; {head}\r\n\r\n".encode()
            + part
            + b"\r\n"
            for head, part in parts
        )
        kind = {"Content-Type": "multipart/form-data; boundary=cut-here"}
        return self.post(page, body + b"--cut-here--\r\n", **kind)

    def rate(self, film, stars):
        # If no answer comes, either the old stars or the new may stand.
        self.acknowledged.pop(film, None)
        self.post(f"/films/{film}/tap/", f"stars={stars}".encode(), **{"HX-Request": "true"})
        self.acknowledged[film] = stars

    def has_lost_nothing(self):
        stored = self.site.query(
            "SELECT film_id, stars FROM accounts_opinion WHERE member_id = "
            "(SELECT id FROM accounts_member WHERE username = ?)",
            self.name,
        )
        return self.acknowledged and self.acknowledged.items() <= dict(stored).items()

    def retrain(self):
        """Presses Retrain, and gives the run's id."""
        page = self.submit(RUNS, f"{RUNS}retrain/", recipe="default")
        return int(re.search(r"Run (\d+) has been queued", page)[1])

    def is_served_by(self, run):
        """Judged by the explanation log, so this also sees its background writer at work."""
        # The log keeps only a day's first showing, so other models' entries must make way.
        self.site.query("DELETE FROM recommender_explanation WHERE coalesce(run_id, 0) != ?", run)
        self.get("/")
        return self.site.query("SELECT 1 FROM recommender_explanation WHERE run_id = ?", run)


def first_admin(site):
    admin = Visitor(site, "owner")
    link = site.admin_link.removeprefix(site.url)
    admin.submit(link, username=admin.name, password1=PASSWORD, password2=PASSWORD)
    return admin


def new_member(site, name, **headers):
    member = Visitor(site, name, headers)
    member.submit("/account/signup/", username=name, password1=PASSWORD)
    return member
