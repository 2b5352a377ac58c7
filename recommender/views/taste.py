from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.http import MemberRequest, members_only
from recommender.cards import Programme
from recommender.taste import tallies
from recommender.taste.crowd import differences
from recommender.taste.diary import diary_of
from recommender.taste.drivers import drivers


@require_safe
@members_only
def taste(request: MemberRequest) -> HttpResponse:
    diary = diary_of(request.user)
    crowd = differences(diary)
    sides = {"You rated higher": crowd.loved, "You rated lower": crowd.unmoved} if crowd else {}
    cards = Programme(request.user).plain_cards(e.film_id for side in sides.values() for e in side)
    context = {
        "watched": len(diary),
        "liked": sum(entry.liked for entry in diary),
        "stars": tallies.mean_stars(diary),
        "genres": tallies.genres(diary),
        "directors": tallies.directors(diary),
        "decades": tallies.decades(diary),
        "ratings": tallies.ratings(diary),
        "crowd": crowd,
        "quarrels": {
            heading: [(cards[entry.film_id], entry) for entry in side]
            for heading, side in sides.items()
            if side
        },
        "drivers": drivers(diary),
    }
    return render(request, "pages/taste.html", context)
