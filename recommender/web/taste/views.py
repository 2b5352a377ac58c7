from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.http import MemberRequest, members_only
from recommender.serving.cards import plain_cards
from recommender.serving.personaliser import Personaliser
from recommender.web.taste import tallies
from recommender.web.taste.crowd import differences
from recommender.web.taste.diary import diary_of, mean_of_known
from recommender.web.taste.drivers import drivers


@require_safe
@members_only
def taste(request: MemberRequest) -> HttpResponse:
    personaliser = Personaliser(request.user)
    diary = diary_of(request.user, personaliser.catalogue)
    crowd = differences(diary)
    sides = {"You rated higher": crowd.higher, "You rated lower": crowd.lower} if crowd else {}
    cards = plain_cards(
        personaliser, [quarrel.film_id for side in sides.values() for quarrel in side]
    )
    context = {
        "watched": len(diary),
        "liked": int(diary.liked.sum()),
        "stars": mean_of_known(diary.stars),
        "genres": tallies.genres(diary),
        "directors": tallies.directors(diary),
        "decades": tallies.decades(diary),
        "ratings": tallies.ratings(diary),
        "crowd": crowd,
        "quarrels": {
            heading: [
                (cards[quarrel.film_id], quarrel) for quarrel in side if quarrel.film_id in cards
            ]
            for heading, side in sides.items()
            if side
        },
        "drivers": drivers(diary.stars, diary.scores),
    }
    return render(request, "pages/taste.html", context)
