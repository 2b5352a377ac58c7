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
    page.get_by_role("button", name="Not this one").click()
    expect(page.locator(".settled")).to_be_focused()
    expect(page.locator("#tallies")).to_contain_text("1 Not in the catalogue")
