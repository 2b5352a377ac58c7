"""One module for each service whose exports can be read."""

from accounts.history.layouts import imdb, letterboxd, matinee, movielens, trakt

# The first that recognises a file reads it, so the least particular is last.
LAYOUTS = [
    trakt.EXPORT,
    matinee.EXPORT,
    imdb.EXPORT,
    movielens.EXPORT,
    letterboxd.EXPORT,
    letterboxd.LIST,
    letterboxd.IMPORT,
]
