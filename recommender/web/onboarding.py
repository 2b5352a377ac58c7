"""Telling the site about your taste: genres to favour or ban, and well-known films to tap."""

from collections import deque
from collections.abc import Collection, Sequence

import numpy as np
from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from accounts.guest import JUST_KEPT
from accounts.http import MemberRequest, Request, members_only, render_page
from catalog.snapshot import catalogue_snapshot
from recommender.engine.arrays import Floats, Ints
from recommender.serving.cards import plain_cards
from recommender.serving.personaliser import Personaliser
from recommender.serving.search import LONGEST_QUERY, results
from recommender.web.own_lists import liked_films

FILMS_A_PAGE = 24
PAGES = 4
POOL_FACTOR = 8  # famous films considered for each one that is offered
# How much of its fame a film keeps for each one already chosen from its decade, and for each
# that shares all of its genres.
SAME_DECADE = 0.86
SAME_GENRES = 0.8


class GenresForm(forms.Form):
    def __init__(self, request: Request, offered: list[str], ticked: list[str]) -> None:
        data = request.POST if request.method == "POST" else None
        super().__init__(data, initial={"genres": ticked})
        self.fields["genres"] = forms.MultipleChoiceField(
            choices=[(name, name) for name in offered],
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )


@require_http_methods(["GET", "HEAD", "POST"])
@members_only
def choose_genres(request: MemberRequest) -> HttpResponse:
    member = request.user
    offered = [name for name in catalogue_snapshot().genres if name not in member.banned_genres]
    form = GenresForm(request, offered, ticked=member.genres)
    is_new = _is_new(request)
    if form.is_valid():
        member.genres = sorted(set(form.cleaned_data["genres"]))
        member.save(update_fields=["genres"])
        return redirect("choose_films" if is_new else "home")
    return render(request, "pages/choose_genres.html", {"form": form, "is_new": is_new})


@require_http_methods(["GET", "HEAD", "POST"])
@members_only
def ban_genres(request: MemberRequest) -> HttpResponse:
    member = request.user
    # A ban outlasts a catalogue that has no such films for now.
    offered = sorted({*catalogue_snapshot().genres, *member.banned_genres})
    form = GenresForm(request, offered, ticked=member.banned_genres)
    onward = "browse" if member.genres or not _is_new(request) else "choose_genres"
    if form.is_valid():
        banned = member.banned_genres = sorted(set(form.cleaned_data["genres"]))
        member.genres = [name for name in member.genres if name not in banned]
        member.save(update_fields=["genres", "banned_genres"])
        note = f"Never shown: {', '.join(banned)}." if banned else "Every genre can be shown."
        messages.success(request, note)
        return redirect(onward)
    return render(request, "pages/ban_genres.html", {"form": form, "onward": onward})


@require_safe
def choose_films(request: Request) -> HttpResponse:
    """A new member's second step, and a guest's first."""
    personaliser = Personaliser.of(request)
    just_joined = JUST_KEPT in request.session
    request.session.pop(JUST_KEPT, None)
    query = request.GET.get("q", "").strip()[:LONGEST_QUERY]
    if query:
        offered = results(personaliser, query, FILMS_A_PAGE)
    else:
        # The set depends on the genres alone, so it holds still while films are tapped.
        genres = personaliser.member.genres if personaliser.member else []
        offered = well_known(personaliser, genres, FILMS_A_PAGE * PAGES)
    page = Paginator(offered, FILMS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "query": query,
        "longest": LONGEST_QUERY,
        "cards": plain_cards(personaliser, page).values(),
        "page": page,
        "just_joined": just_joined,
        "liked": len(liked_films(personaliser)),
    }
    return render_page(request, "pages/choose_films.html", context, "results", "more")


def well_known(
    personaliser: Personaliser, genres: Sequence[str], count: int, exclude: Collection[int] = ()
) -> list[int]:
    """Much-rated films, taken from each genre in turn and spread over decades and kinds."""
    catalogue = personaliser.catalogue
    # Weighting by the mean keeps famous flops from the front.
    fame = (catalogue.rating_counts + 1.0) * np.nan_to_num(catalogue.rating_means, nan=3.0) ** 2
    allowed = personaliser.allowed & ~np.isin(catalogue.ids, list(exclude))
    masks = [allowed & catalogue.in_genres([genre]) for genre in genres] or [allowed]
    pools = [_most_famous(np.flatnonzero(mask), fame, count * POOL_FACTOR) for mask in masks]

    rows = np.unique(np.concatenate(pools))
    # One number for each mix of genres.
    kinds = np.array([hash(flags.tobytes()) for flags in catalogue.has_genre[rows]])
    decades = np.nan_to_num(catalogue.years[rows]) // 10
    worth = fame[rows]
    turns = deque(np.isin(rows, pool) for pool in pools)
    chosen: list[int] = []
    while turns and len(chosen) < count:
        turn = turns.popleft()
        if not worth[turn].any():
            continue
        best = int(np.argmax(worth * turn))
        chosen.append(int(catalogue.ids[rows[best]]))
        worth[decades == decades[best]] *= SAME_DECADE
        worth[kinds == kinds[best]] *= SAME_GENRES
        worth[best] = 0
        turns.append(turn)
    return chosen


def _is_new(request: MemberRequest) -> bool:
    return JUST_KEPT in request.session or not request.user.opinions.exists()


def _most_famous(rows: Ints, fame: Floats, count: int) -> Ints:
    """In no order."""
    return rows[np.argpartition(-fame[rows], count)[:count]] if len(rows) > count else rows
