from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from accounts.guest import JUST_KEPT
from accounts.http import MemberRequest, Request, members_only, render_page
from catalog.snapshot import catalogue_snapshot
from recommender.serving.cards import plain_cards
from recommender.serving.personaliser import Personaliser
from recommender.serving.search import LONGEST_QUERY, results
from recommender.web.own_lists import liked_films
from recommender.web.well_known import well_known

FILMS_A_PAGE = 24
PAGES = 4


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


def _is_new(request: MemberRequest) -> bool:
    return JUST_KEPT in request.session or not request.user.opinions.exists()
