import pytest
from playwright.sync_api import expect

from tests.conftest import PASSWORD


def pressed(scope, name):
    return scope.get_by_role("button", name=name, exact=True, pressed=True)


def tap(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()
    expect(pressed(scope, name).first).to_be_visible()


@pytest.mark.parametrize("javascript", [True, False], ids=["with_htmx", "without_javascript"])
def test_a_newcomer_gets_from_sign_up_to_explained_picks(open_tab, javascript):
    visit = open_tab(java_script_enabled=javascript)
    page = visit.page

    visit.sign_up()
    page.get_by_label("Horror").check()
    visit.follow("Continue", "Tap a few films", role="button")
    for place in range(3):
        page.locator(".tile button").nth(place).click()
        expect(page.locator("#liked")).to_have_text(f"{place + 1} liked")
    visit.follow("Show my picks", "Picks for")
    expect(page.locator(".feature .facts")).to_contain_text("Horror")
    expect(page.get_by_role("heading", name="Because you liked").first).to_be_visible()

    saved, dismissed = (page.locator(".grid .film").nth(n).get_attribute("id") for n in (0, 1))
    title = page.locator(f"#{saved} h3").inner_text()
    tap(page.locator(f"#{saved}"), "Watchlist")
    page.locator(f"#{dismissed}").get_by_role("button", name="Not interested").click()
    expect(page.locator("#toasts")).to_contain_text("Dropped")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#toasts")).to_contain_text("Undone")
    expect(page.locator(f"#{dismissed} [aria-pressed=false]")).to_have_count(5)

    page.get_by_role("link", name="Why this?").first.click()
    expect(page.locator(".bars rect").first).to_be_visible()
    page.get_by_role("button", name="use this film for my picks").first.click()
    expect(page.locator("#toasts")).to_contain_text("no longer shapes your picks")
    page.keyboard.press("Escape")
    visit.follow("History", "History")
    page.get_by_role("button", name="Use it again").click()
    expect(page.locator("#toasts")).to_contain_text("shapes your picks again")

    visit.follow("Watchlist", "Watchlist")
    visit.follow(title, title)
    tap(page, "3.5 stars")

    visit.follow("Search", "Search")
    page.get_by_role("combobox").fill("golden otter")
    page.keyboard.press("Enter")
    expect(page.locator(".film h3").first).to_have_text("Golden Otter")

    visit.follow("Browse", "Browse")
    page.get_by_role("checkbox", name="Comedy", exact=True).check()
    if not javascript:
        page.get_by_role("button", name="Apply").click()
    expect(page.locator(".film .facts", has_text="Comedy")).to_have_count(24)
    assert "genre=Comedy" in page.url
    if javascript:
        page.locator("#more").scroll_into_view_if_needed()
    else:
        page.get_by_role("link", name="More films").click()
    expect(page.get_by_text("The end")).to_be_visible()
    expect(page.locator(".film")).to_have_count(40 if javascript else 16)

    visit.follow(f"Your account, {visit.username}", visit.username)
    visit.follow("Log out", "What should you watch", role="button")
    visit.follow("Log in", "Welcome back")
    page.get_by_label("Username").fill(visit.username)
    page.get_by_label("Password").fill(PASSWORD)
    visit.follow("Log in", "Picks for", role="button")
    assert (visit.loads == 1) == javascript


def test_a_link_clicked_the_moment_it_appears_needs_no_full_load(open_tab):
    visit = open_tab()
    visit.page.goto("/")
    visit.page.evaluate("""() => new MutationObserver((_, observer) => {
        if (!document.querySelector("h1")?.textContent.includes("Welcome back")) return;
        observer.disconnect();
        document.querySelector('a[href="/browse/"]').click();
    }).observe(document.body, {childList: true})""")
    visit.follow("Log in", "Browse")
    assert visit.loads == 1
