from playwright.sync_api import expect


def test_the_apis_page_makes_a_call_with_a_token_under_the_sites_policy(open_tab, site):
    visit = open_tab()
    page, asked = visit.page, []
    visit.join()
    page.goto("/account/tokens/")
    page.get_by_label("What is it for?").fill("The console")
    page.get_by_role("button", name="Make a token").click()
    token = page.locator("#secret").text_content()

    page.on("request", lambda request: asked.append(request.url))
    page.get_by_role("link", name="the API").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(token)
    page.get_by_role("button", name="Apply credentials").click()
    page.get_by_role("button", name="Close", exact=True).last.click()
    page.locator("[data-path='/api/v1/picks']").click()
    page.get_by_role("button", name="Execute").click()
    answer = page.locator(".live-responses-table tbody")
    expect(answer.locator(".response-col_status")).to_have_text("200")
    expect(answer).to_contain_text("predicted_stars")
    assert all(address.startswith(site.url) for address in asked)
