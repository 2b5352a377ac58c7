from django.urls import path

from recommender.web import browse, film, home, onboarding, own_lists, search, taps, why
from recommender.web.film import follows_merges
from recommender.web.nights import views as nights
from recommender.web.taste import views as taste

urlpatterns = [
    path("", home.home, name="home"),
    path("shuffle/", home.shuffle, name="shuffle"),
    path("training/", home.training, name="training"),
    path("browse/", browse.browse, name="browse"),
    path("search/", search.search, name="search"),
    path("search/suggestions/", search.suggest, name="suggest"),
    path("genres/never/", onboarding.ban_genres, name="ban_genres"),
    path("watchlist/", own_lists.watchlist, name="watchlist"),
    path("history/", own_lists.history, name="history"),
    path("taste/", taste.taste, name="taste"),
    path("nights/", nights.overview, name="nights"),
    path("nights/join/<slug:code>/", nights.invitation, name="invitation"),
    path("nights/<int:pk>/", nights.night, name="night"),
    path("nights/<int:pk>/rewatches/", nights.rewatches, name="rewatches"),
    path("nights/<int:pk>/leave/", nights.leave, name="leave_night"),
    path("nights/<int:pk>/renew/", nights.renew, name="renew_invitation"),
    path("nights/<int:pk>/seats/<int:seat_pk>/remove/", nights.remove, name="remove_seat"),
    path("welcome/genres/", onboarding.choose_genres, name="choose_genres"),
    path("welcome/films/", onboarding.choose_films, name="choose_films"),
    path("films/<int:pk>/", follows_merges(film.film), name="film"),
    # Cards append these to the film's address, which saves a few hundred reversals a page.
    path("films/<int:pk>/why/", follows_merges(why.why_this), name="why"),
    path("films/<int:pk>/tap/", taps.tap, name="tap"),
    path("films/<int:pk>/try/", taps.guest_tap, name="guest_tap"),
    path("films/<int:pk>/undo/", taps.undo, name="undo"),
]
