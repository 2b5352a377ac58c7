from django.urls import path

from recommender.views import browse, film, home, onboarding, own_lists, search, taps

urlpatterns = [
    path("", home.home, name="home"),
    path("shuffle/", home.shuffle, name="shuffle"),
    path("training/", home.training, name="training"),
    path("browse/", browse.browse, name="browse"),
    path("search/", search.search, name="search"),
    path("watchlist/", own_lists.watchlist, name="watchlist"),
    path("history/", own_lists.history, name="history"),
    path("welcome/genres/", onboarding.choose_genres, name="choose_genres"),
    path("welcome/films/", onboarding.choose_films, name="choose_films"),
    path("films/<int:pk>/", film.film, name="film"),
    # Cards append these to the film's address, which saves a few hundred reversals a page.
    path("films/<int:pk>/why/", film.why_this, name="why"),
    path("films/<int:pk>/tap/", taps.tap, name="tap"),
    path("films/<int:pk>/undo/", taps.undo, name="undo"),
]
