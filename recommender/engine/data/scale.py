"""What the star scale means."""

LOWEST, HIGHEST = 0.5, 5.0
LIKED = 4.0  # from here up, a film counts as liked
DUD = 2.5  # from here down, as a dud

# Taps, as the stars that they stand for.
LIKE = 4.5
DISLIKE = 1.5
NO_VERDICT = 3.5

DAY = 86400.0
YEAR = 365.25 * DAY
SEASON = YEAR / 2  # for how long what is in fashion stays so
CRITERIA_COUNT = 4  # of a multi-criteria rating; what they are is the data's affair
