from playwright.sync_api import expect

from recommender.web.titlecards.drawing import title_card
from recommender.web.titlecards.styles import STYLES

AWKWARD_TITLES = [
    "M",
    "WOW WOW WOW",
    "Supercalifragilisticexpialidocious",
    "The Woman Who Mowed the Meadow: A Memoir",
    "Night of the Morning After the Evening Before the Return of the Cousin of the Thing " * 3,
]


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
