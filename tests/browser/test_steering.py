"""Suggestions, filters and trying the site, by keyboard where it matters."""

import re

import pytest
from playwright.sync_api import expect


def test_suggestions_are_worked_by_keyboard(open_tab):
    visit = open_tab()
    page = visit.page
    page.goto("/browse/")
    field = page.get_by_role("combobox", name="Find a film")
    field.fill("goldne otter")
    first = page.get_by_role("listbox").get_by_role("option").first
    expect(first).to_contain_text("Golden Otter")
    page.keyboard.press("Escape")
    expect(field).to_have_attribute("aria-expanded", "false")
    page.keyboard.press("ArrowDown")
    expect(field).to_have_attribute("aria-expanded", "true")
    page.keyboard.press("ArrowUp")
    expect(page.locator("[aria-selected=true]")).to_contain_text("All results")
    for _ in range(2):
        page.keyboard.press("ArrowDown")
    expect(field).to_have_attribute("aria-activedescendant", first.get_attribute("id"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Golden Otter")
    assert visit.loads == 1


def test_filters_and_several_films_end_up_in_a_short_address(open_tab):
    page = open_tab().page
    page.goto("/browse/")
    page.get_by_role("slider").press("ArrowRight")
    expect(page).to_have_url(re.compile(r"/browse/\?dial=1$"))

    field = page.get_by_role("combobox", name="More like")
    field.fill("golden otter")
    page.get_by_role("option", name="Golden Otter").click()
    expect(page.get_by_role("checkbox", name="Golden Otter")).to_be_checked()
    field.fill("silent cellar")
    field.press("Enter")
    expect(page).to_have_url(re.compile(r"/browse/\?like=\d+&like=\d+&dial=1$"))
    expect(page.locator(".film .facts", has_text="Horror").first).to_be_visible()

    page.get_by_role("checkbox", name="Golden Otter").uncheck()
    expect(page).to_have_url(re.compile(r"/browse/\?like=\d+&dial=1$"))
    page.get_by_text("More filters").click()
    page.get_by_label("From year").fill("2100")
    page.keyboard.press("Tab")
    expect(page.locator("#announcer")).to_have_text("No film fits")


@pytest.mark.parametrize("javascript", [True, False], ids=["with_htmx", "without_javascript"])
def test_a_guest_gets_picks_and_keeps_their_taps(open_tab, javascript):
    visit = open_tab(java_script_enabled=javascript)
    page = visit.page
    page.goto("/")
    visit.follow("Get my picks", "Tap a few films")
    for place in range(2):
        page.locator(".tile button").nth(place).click()
        expect(page.locator("#liked")).to_have_text(f"{place + 1} liked")
    visit.follow("Show my picks", "Picks for you")
    expect(page.get_by_role("heading", name="Because you liked").first).to_be_visible()
    visit.sign_up()
    visit.follow("Skip", "Tap a few films")
    expect(page.locator("#liked")).to_have_text("2 liked")


def test_a_score_is_set_and_cleared_without_losing_the_focus(open_tab):
    visit = open_tab()
    visit.join()
    visit.page.goto("/films/1/")
    visit.page.get_by_text("Score it in detail").click()
    button = visit.page.get_by_role("button", name="Story, 4 out of 5")
    for pressed in ("true", "false"):
        button.press("Enter")
        expect(button).to_have_attribute("aria-pressed", pressed)
        expect(button).to_be_focused()


def test_a_chosen_genre_is_in_sight_on_a_phone(open_tab):
    page = open_tab(viewport={"width": 360, "height": 740}).page
    page.goto("/browse/")
    last = page.get_by_role("group", name="Genres").get_by_role("checkbox").last
    expect(last).not_to_be_in_viewport(ratio=1)
    page.goto(f"/browse/?genre={last.get_attribute('value')}")
    expect(last).to_be_in_viewport(ratio=1)
