"""The "Why this?" panel: a verdict, what counted for and against it, and the films behind it."""

from dataclasses import dataclass

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from accounts.guest import needs_a_taste
from accounts.http import Request, render_page
from catalog.models import Film
from recommender.engine.data.scale import LIKED
from recommender.engine.serving.reasons import Kind, Pick
from recommender.engine.serving.verdicts import Verdict
from recommender.serving.cards import Card, CardList, fill_lists, plain_cards
from recommender.serving.personaliser import Personaliser

FILMS_SHOWN = 5
VERDICT_DETAILS = {
    Verdict.STRONG: "It suits your taste, and you are very likely to enjoy it.",
    Verdict.GOOD: "It suits your taste, and you will probably enjoy it.",
    Verdict.CROWD: "You may well enjoy it, though it suits you no more than it does anyone.",
    Verdict.DETOUR: "Other films come first, but you may well enjoy it.",
    Verdict.EVEN: "It may not be a favourite.",
    Verdict.POOR: "You would probably rate it below your usual.",
}


@dataclass(frozen=True)
class Bar:
    label: str
    share: int  # Percent of all the push and pull, negative against the film.
    length: int  # Percent of the longest bar.


@dataclass(frozen=True)
class Side:
    is_for: bool
    bars: list[Bar]

    @property
    def share(self) -> int:
        return sum(abs(bar.share) for bar in self.bars)


@dataclass(frozen=True)
class Why:
    pick: Pick
    bars: list[Bar]  # the longest first
    films: list[Card]
    verdict: Verdict | None

    @property
    def sides(self) -> list[Side]:
        """For and against, the weightier first."""
        pros = Side(True, [bar for bar in self.bars if bar.share > 0])
        cons = Side(False, [bar for bar in self.bars if bar.share < 0])
        return sorted((side for side in (pros, cons) if side.bars), key=lambda side: -side.share)

    @property
    def verdict_detail(self) -> str:
        return VERDICT_DETAILS[self.verdict] if self.verdict else ""

    @property
    def is_reason_outweighed(self) -> bool:
        """Whether the reason is a point in favour of a film that, on balance, is not picked."""
        is_passed_over = self.verdict in (Verdict.DETOUR, Verdict.POOR)
        return is_passed_over and self.pick.reason.kind is not Kind.LONG_SHOT


@require_safe
@needs_a_taste
def why_this(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(Film.objects.only("pk"), pk=pk)
    personaliser = Personaliser.of(request)
    anchor_id = _anchor_id(personaliser, pk, request.GET.get("like", ""))
    itself = CardList("why this", [pk], anchor_id)
    if not fill_lists(personaliser, [itself]):
        raise Http404
    (card,) = itself.cards
    context = {"card": card, "why": why(personaliser, card), "anchor": itself.anchor}
    return render_page(request, "pages/why.html", context, "sheet")


def why(personaliser: Personaliser, card: Card) -> Why | None:
    """None for a film that the viewer has already rated, seen or dismissed."""
    if card.pick is None:
        return None
    breakdown = personaliser.recommender.breakdown(card.id)
    behind = [*card.pick.reason.film_ids, *(film_id for film_id, _ in breakdown.films)]
    films = list(plain_cards(personaliser, behind).values())
    verdict = personaliser.recommender.verdict(card.id)
    return Why(card.pick, _bars(breakdown.signals), films[:FILMS_SHOWN], verdict)


def _anchor_id(personaliser: Personaliser, film_id: int, claimed: str) -> int | None:
    """The film that the address says headed the card's row, if it is liked and alike."""
    viewer = personaliser.viewer
    if claimed not in map(str, viewer.film_ids[viewer.stars >= LIKED].tolist()):
        return None
    return int(claimed) if personaliser.recommender.are_alike(int(claimed), film_id) else None


def _bars(signals: list[tuple[str, float]]) -> list[Bar]:
    sizes = [abs(part) for _, part in signals]
    bars = [
        Bar(label, round(100 * part / sum(sizes)), round(100 * abs(part) / max(sizes)))
        for label, part in signals
        if part
    ]
    return sorted((bar for bar in bars if bar.share), key=lambda bar: -bar.length)
