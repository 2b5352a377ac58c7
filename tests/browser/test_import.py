from playwright.sync_api import expect

from tests.world import films


def test_a_newcomer_imports_a_history_through_the_worker_and_settles_a_choice(open_tab, tmp_path):
    _, title, year, *_ = next(iter(films()))
    file = tmp_path / "ratings.csv"
    rows = f"2020-01-01,{title},{year},4\n2020-01-01,{title},{year - 1},2\n"
    file.write_text("Date,Name,Year,Rating\n" + rows)
    visit = open_tab()
    page = visit.page
    visit.sign_up()
    page.locator('main a[href="/account/import/"]').click()
    page.get_by_label("Choose a file").set_input_files(file)
    expect(page.locator(".drop")).to_contain_text("ratings.csv")
    visit.follow("Import", "1 film from Letterboxd", role="button")
    declined = page.get_by_role("button", name="Not this one")
    declined.click()
    expect(declined).to_have_attribute("aria-pressed", "true")
    expect(declined).to_be_focused()
    expect(page.locator("#tallies")).to_contain_text("1 Not in the catalogue")


def test_a_double_tap_answers_one_row_and_the_answer_can_be_changed(open_tab, tmp_path):
    rows = [
        f"2020-01-01,{title},{year - off},4\n"
        for _, title, year, *_ in list(films())[:3]
        for off in (0, 1)
    ]
    (file := tmp_path / "ratings.csv").write_text("Date,Name,Year,Rating\n" + "".join(rows))
    visit = open_tab()
    page = visit.page
    visit.sign_up()
    page.locator('main a[href="/account/import/"]').click()
    page.get_by_label("Choose a file").set_input_files(file)
    visit.follow("Import", "3 films from Letterboxd", role="button")
    buttons, tallies = page.locator(".options button"), page.locator("#tallies")
    buttons.nth(1).hover()
    places = [button.bounding_box() for button in buttons.all()]
    buttons.nth(1).click()
    expect(tallies).to_contain_text("1 Not in the catalogue")
    with page.expect_response("**/choose/**"):
        page.mouse.down(), page.mouse.up()
    expect(buttons.nth(1)).to_have_attribute("aria-pressed", "true")
    assert [button.bounding_box() for button in buttons.all()] == places
    expect(tallies).to_contain_text("2 Need a choice")
    buttons.first.click()
    expect(tallies).to_contain_text("4 Matched")
