"""A real Chromium on the real supervised site, with its first training finished."""

import secrets

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import PASSWORD
from tests.servers import ROOT, require_program, running_site

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


class Visit:
    """One browser tab, which counts full page loads and collects script and CSP errors."""

    def __init__(self, page):
        self.page, self.loads, self.errors = page, 0, []
        self.username = f"viewer-{secrets.token_hex(4)}"
        page.on("domcontentloaded", self._count_load)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note_violation)

    def _count_load(self, _page):
        self.loads += 1

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def follow(self, name, heading, role="link"):
        """Clicks, and waits for the page that has that heading."""
        self.page.get_by_role(role, name=name, exact=True).first.click()
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(heading)

    def sign_up(self):
        self.page.goto("/")
        self.follow("Sign up", "Take your seat")
        self.page.get_by_label("Username").fill(self.username)
        self.page.get_by_label("Password").fill(PASSWORD)
        self.follow("Sign up", "What do you like", role="button")

    def join(self):
        """Signs up and skips onboarding."""
        self.sign_up()
        self.follow("Skip", "Tap a few films")
        self.follow("Skip", "Picks for")

    def post(self, address, **form):
        """Sets the scene without the cost of a page."""
        cookies = {cookie["name"]: cookie["value"] for cookie in self.page.context.cookies()}
        form["csrfmiddlewaretoken"] = cookies["csrftoken"]
        assert self.page.request.post(address, form=form, max_redirects=0).status == 302

    def start_night(self, name):
        """Gives the invitation link."""
        self.follow("Movie night", "One film that")
        self.page.get_by_label("Give it a name").fill(name)
        self.follow("Get my link", name, role="button")
        return self.page.locator("#invite").text_content()


@pytest.fixture(scope="package")
def browser():
    chromium = require_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="package")
def site(browser):
    with running_site(MATINEE_WEB_WORKERS=1) as site:
        site.wait_for_training()
        yield site


@pytest.fixture
def open_tab(browser, site, request):
    """Opens a tab with Playwright's context options. Its last view is kept in test-results/."""
    visits = []

    def open_tab(**options):
        context = browser.new_context(base_url=site.url, **options)
        context.set_default_timeout(PATIENCE_MS)
        visits.append(Visit(context.new_page()))
        return visits[-1]

    yield open_tab
    for visit in visits:
        visit.page.screenshot(path=ROOT / "test-results" / f"{request.node.name}.png")
        visit.page.context.close()
        assert not visit.errors
