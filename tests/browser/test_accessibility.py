"""axe-core and the narrow-screen check, over every viewers' page in both themes.

Addresses without arguments are found in the URL tables, so a new page is checked unasked.
"""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import URLResolver, reverse
from playwright.sync_api import expect

from accounts import urls as account_urls
from recommender import urls as recommender_urls

PHONE, DESK = {"width": 360, "height": 740}, {"width": 1280, "height": 900}
# A panel that hides its overflow would cut a control off without making the page any wider.
TOO_WIDE = """() => {
    const scrolls = element => element && (
        getComputedStyle(element).overflowX === "auto" || scrolls(element.parentElement));
    const cutOff = [...document.querySelectorAll("main :is(a, button, input, h1, h2)")].filter(
        each => each.getBoundingClientRect().right > innerWidth && !scrolls(each));
    return document.documentElement.scrollWidth > innerWidth || cutOff.length > 0;
}"""
LETTERBOXD = """Date,Name,Year,Rating
2020-01-01,Golden Otter,2017,4
2020-01-01,Wild Otter,2018,3
2020-01-01,No Such Film,2001,2
"""


class Audit:
    def __init__(self, page):
        self.page, self.faults, self.visited = page, [], set()

    def check(self):
        page = self.page
        for theme, screen in [("dark", DESK), ("light", PHONE)]:
            page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            page.set_viewport_size(screen)
            self.faults += [
                f"{page.url} ({theme}): {violation['id']} at {node['html'][:120]}"
                for violation in Axe().run(page).response["violations"]
                for node in violation["nodes"][:2]
                if violation["impact"] in ("serious", "critical")
            ]
        if page.evaluate(TOO_WIDE):
            self.faults.append(f"{page.url} is too wide")
        page.set_viewport_size(DESK)

    def visit(self, *addresses):
        for address in addresses:
            self.page.goto(address)
            self.check()

    def visit_all(self):
        for address in plain_addresses([*recommender_urls.urlpatterns, *account_urls.urlpatterns]):
            answer = self.page.request.get(address, max_redirects=0)
            assert answer.status < 500, address
            if answer.ok and "<html" in answer.text():
                self.visit(address)
                self.visited.add(address)


def plain_addresses(routes):
    for route in routes:
        if isinstance(route, URLResolver):
            yield from plain_addresses(route.url_patterns)
        elif not route.pattern.regex.groups:
            yield reverse(route.name)


@pytest.fixture
def visit(open_tab):
    return open_tab()


@pytest.fixture
def audit(visit):
    return Audit(visit.page)


def test_the_audit_notices_faults(visit, audit):
    visit.page.set_content('<main><button></button><hr width="900"></main>')
    audit.check()
    assert any("button-name" in fault for fault in audit.faults)
    assert any("too wide" in fault for fault in audit.faults)


def test_a_guests_pages(visit, audit):
    page = visit.page
    audit.visit_all()
    assert {"/", "/browse/", "/account/login/", "/account/signup/"} <= audit.visited
    audit.visit("/nowhere/", "/nights/join/gone/", f"/search/?q={'w' * 150}", "/browse/?since=x")
    page.goto("/search/")
    page.get_by_role("combobox").fill("gold")
    expect(page.get_by_role("option").first).to_be_visible()
    page.keyboard.press("ArrowDown")
    audit.check()
    page.keyboard.press("Enter")
    page.locator(".feature").get_by_role("button", name="Like", exact=True).click()
    expect(page.get_by_role("link", name="See my picks")).to_be_visible()
    audit.check()
    audit.visit("/")
    assert not audit.faults


def test_a_members_pages(visit, audit):
    page = visit.page
    visit.join()
    audit.visit("/taste/", "/watchlist/", "/history/")
    for film_id in range(1, 13):
        stars = 1 + film_id % 5
        visit.post(f"/films/{film_id}/tap/", stars=stars)
        visit.post(f"/films/{film_id}/tap/", score=f"story {stars}")
    visit.post("/films/20/tap/", tap="watchlist")
    visit.post("/genres/never/", genres="Drama")
    audit.visit_all()
    assert {"/taste/", "/nights/", "/account/import/", "/account/delete/"} <= audit.visited
    audit.visit("/films/1/", "/films/21/", "/films/21/why/", "/search/?q=otter")
    audit.visit("/browse/?like=1&like=2&since=2015&without=Horror")

    page.get_by_role("link", name="Why this?").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    audit.check()

    page.goto("/account/import/")
    upload = {"name": "ratings.csv", "mimeType": "text/csv", "buffer": LETTERBOXD.encode()}
    page.locator("[type=file]").set_input_files(upload)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Undo import")).to_be_visible()
    audit.check()
    assert not audit.faults


def test_a_movie_nights_pages(visit, audit, open_tab):
    visit.join()
    link = visit.start_night("W" * 60)
    audit.check()
    friend = open_tab()
    friends = Audit(friend.page)
    friends.visit(link)
    friend.join()
    friends.visit(link)
    friend.page.get_by_role("button", name="Join").click()
    expect(visit.page.locator(".feature .fits")).to_contain_text(friend.username)
    audit.check()
    audit.visit("/nights/")
    assert not audit.faults + friends.faults
