from django.http import HttpResponse
from django.views.decorators.http import require_safe

from accounts.http import Request, render_page
from recommender.cards import Programme
from recommender.pages.search import LONGEST_QUERY, results

SHOWN = 48


@require_safe
def search(request: Request) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    too_long = len(query) > LONGEST_QUERY
    programme = Programme(request.user)
    found = results(programme, query, SHOWN + 1) if query and not too_long else []
    context = {
        "query": query[:LONGEST_QUERY],
        "too_long": too_long,
        "longest": LONGEST_QUERY,
        "cards": programme.cards("search", found[:SHOWN]),
        "cut_short": len(found) > SHOWN,
    }
    return render_page(request, "pages/search.html", context, "results")
