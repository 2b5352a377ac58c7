"""The Taste page. Each chart has a module beside this one."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.http import MemberRequest, members_only
from recommender.serving.cards import plain_cards
from recommender.serving.personaliser import Personaliser
from recommender.web.taste import tallies
from recommender.web.taste.crowd import differences
from recommender.web.taste.drivers import drivers
from recommender.web.taste.watched import mean_of_known, watched_films


@require_safe
@members_only
def taste(request: MemberRequest) -> HttpResponse:
    personaliser = Personaliser(request.user)
    watched = watched_films(request.user, personaliser.catalogue)
    crowd = differences(watched)
    sides = {"You rated higher": crowd.higher, "You rated lower": crowd.lower} if crowd else {}
    cards = plain_cards(personaliser, [each.film_id for side in sides.values() for each in side])
    context = {
        "watched": len(watched),
        "liked": int(watched.liked.sum()),
        "stars": mean_of_known(watched.stars),
        "genres": tallies.genres(watched),
        "directors": tallies.directors(watched),
        "decades": tallies.decades(watched),
        "ratings": tallies.ratings(watched),
        "crowd": crowd,
        "disagreements": {
            heading: [(cards[each.film_id], each) for each in side if each.film_id in cards]
            for heading, side in sides.items()
            if side
        },
        "drivers": drivers(watched.stars, watched.scores),
    }
    return render(request, "pages/taste.html", context)
