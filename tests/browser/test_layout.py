from playwright.sync_api import expect

from recommender.titlecards.drawing import title_card
from recommender.titlecards.styles import STYLES

AWKWARD_TITLES = [
    "M",
    "WOW WOW WOW",
    "Supercalifragilisticexpialidocious",
    "The Woman Who Mowed the Meadow: A Memoir",
    "Night of the Morning After the Evening Before the Return of the Cousin of the Thing " * 3,
]


def test_nothing_scrolls_sideways_on_a_small_phone(open_tab):
    visit = open_tab(viewport={"width": 360, "height": 740}, has_touch=True)
    page = visit.page
    visit.join()
    film = page.locator(".feature h2 a").get_attribute("href")
    for card, name in [(page.locator(".grid .film").first, "Like"), (page, "Watchlist")]:
        card.get_by_role("button", name=name, exact=True).first.click()
        expect(card.get_by_role("button", name=name, pressed=True)).to_be_visible()

    def too_wide(*urls):
        return [
            url
            for url in urls
            if page.goto(url) and page.evaluate("document.documentElement.scrollWidth") > 360
        ]

    assert not too_wide("/", "/browse/", "/watchlist/", "/history/", film, f"{film}why/")
    assert not too_wide("/welcome/genres/", "/welcome/films/", "/account/", "/nowhere/")
    assert not too_wide("/search/?q=silent", f"/search/?q={'w' * 150}")
    page.context.clear_cookies()
    assert not too_wide("/", "/account/login/", "/account/signup/", film)


def test_awkward_titles_fit_their_cards_in_the_real_fonts(open_tab):
    page = open_tab().page
    page.goto("/account/login/")
    cards = [title_card(title, 1975, (genre,)) for title in AWKWARD_TITLES for genre in STYLES]
    overflowing = page.evaluate(
        """async markup => {
            document.body.innerHTML = markup;
            await Promise.all([...document.fonts].map(font => font.load()));
            return [...document.querySelectorAll("text")]
                .filter(line => line.getComputedTextLength() > 180)
                .map(line => `${line.classList}: ${line.textContent}`);
        }""",
        "".join(cards),
    )
    assert not overflowing


def test_the_theme_follows_the_system_until_one_is_chosen(open_tab):
    page = open_tab(color_scheme="dark").page
    page.goto("/")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 17, 15)")
    page.get_by_role("button", name="Light").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 241, 229)")
