from recommender.engine.serving.reasons import Kind, Pick, Reason


def pick_of(film):
    return Pick(film.pk, score=0.8, stars=4.2, reason=Reason(Kind.GENRE, genre="Action"))
