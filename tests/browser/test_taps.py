"""What a tap feels like with JavaScript on."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def visit(open_tab):
    visit = open_tab()
    visit.join()
    return visit


@pytest.fixture
def card(visit):
    return visit.page.locator(".grid .film").nth(7)


def button(card, name):
    return card.get_by_role("button", name=name, exact=True)


def test_focus_and_scroll_survive_a_tap(visit, card):
    button(card, "Seen").focus()
    position = visit.page.evaluate("scrollY")
    visit.page.keyboard.press("Enter")
    expect(button(card, "Seen")).to_have_attribute("aria-pressed", "true")
    expect(button(card, "Seen")).to_be_focused()
    assert visit.page.evaluate("scrollY") == position > 0


def test_a_tap_made_while_another_is_in_flight_is_saved_too(visit, card):
    held = []
    visit.page.route("**/tap/", lambda route: held.append(route), times=1)
    button(card, "Like").click()
    button(card, "Watchlist").click()
    held[0].continue_()
    expect(card.locator("[aria-pressed=true]")).to_have_text(["Like", "Watchlist"])


def test_undo_works_after_a_filter_has_taken_the_card_away(visit, card):
    page = visit.page
    visit.follow("Browse", "Browse")
    dismissed = card.get_attribute("id")
    button(card, "Not interested").click()
    expect(page.locator("#toasts")).to_contain_text("Dropped")
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(f"#{dismissed}")).to_have_count(0)
    button(page, "Undo").click()
    expect(page.locator("#toasts")).to_contain_text("Undone")
    visit.follow("History", "History")
    expect(page.get_by_text("Nothing here yet")).to_be_visible()


def test_undo_redraws_the_sheet_though_the_page_behind_names_the_same_film(visit):
    page, sheet = visit.page, visit.page.get_by_role("dialog")
    visit.post("/films/1/tap/", tap="like")
    page.goto("/films/2/")
    page.get_by_role("link", name="Why this?").first.click()
    expect(page.locator("[id=mute-1]")).to_have_count(2)
    sheet.get_by_role("button", name="use this film for my picks").click()
    button(sheet, "Undo").click()
    expect(sheet.get_by_role("button", name="use this film for my picks")).to_be_visible()


def test_a_tap_that_fails_says_so(visit, card):
    visit.page.context.set_offline(True)
    button(card, "Like").click()
    expect(visit.page.get_by_role("alert")).to_contain_text("not saved. The site cannot be reached")
    expect(button(card, "Like")).to_have_attribute("aria-pressed", "false")


def test_an_expired_login_offers_the_way_back_in(visit, card):
    visit.page.context.clear_cookies(name="sessionid")
    button(card, "Like").click()
    expect(visit.page.get_by_role("alert")).to_contain_text("Your login has expired")
    visit.follow("Log in", "Welcome back")


def test_back_returns_to_the_same_place_with_the_latest_tap(visit, card):
    page = visit.page
    card.locator("h3").scroll_into_view_if_needed()
    title = card.locator("h3").inner_text()
    card.locator("h3").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    button(page.locator(".feature"), "Like").click()
    expect(page.locator("#toasts")).to_contain_text("Liked")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Picks for")
    expect(button(card, "Like")).to_have_attribute("aria-pressed", "true")
    expect(card).to_be_in_viewport()
    assert visit.loads == 1


def test_back_shows_nothing_personal_after_logging_out(visit):
    visit.follow(f"Your account, {visit.username}", visit.username)
    visit.follow("Log out", "What should you watch", role="button")
    assert visit.username not in visit.page.evaluate("JSON.stringify(sessionStorage)")
    visit.page.go_back()
    expect(visit.page.get_by_role("heading", level=1)).to_have_text("Welcome back")


def test_a_shuffle_changes_its_row_and_repeats_no_film(open_tab):
    visit = open_tab()
    page = visit.page
    visit.sign_up()
    page.get_by_label("Drama").check()
    visit.follow("Continue", "Tap a few films", role="button")
    visit.follow("Skip", "Picks for")
    first = page.locator("#row-drama h3").first
    before = first.inner_text()
    page.get_by_role("button", name="Shuffle").click()
    expect(first).not_to_have_text(before)
    expect(page.get_by_role("button", name="Shuffle")).to_be_focused()
    ids = page.locator(".film").evaluate_all("films => films.map(film => film.id)")
    assert len(ids) == len(set(ids)) == 23
