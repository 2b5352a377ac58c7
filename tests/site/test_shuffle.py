from tests.site.helpers import films_of, htmx, shown


def shuffle(viewer, *, on_page, current, seed="a"):
    query = {"shuffle": "Horror", "seed": seed}
    query |= {"shown": " ".join(map(str, on_page)), "current": " ".join(map(str, current))}
    return shown(viewer.get("/shuffle/", query, headers=htmx()))


def test_a_shuffle_draws_ten_of_the_genre_that_are_not_on_the_page(viewer):
    horror = [film.pk for film in films_of("Horror")]
    drawn = shuffle(viewer, on_page=horror[:20], current=horror[10:20])
    assert len(drawn) == 10
    assert set(drawn) <= set(horror[20:])
    assert drawn != shuffle(viewer, on_page=horror[:20], current=horror[10:20], seed="b")


def test_a_small_genre_keeps_its_row_full(viewer):
    horror = [film.pk for film in films_of("Horror")]
    drawn = shuffle(viewer, on_page=horror[:37], current=horror[27:37])
    assert len(drawn) == 10
    assert set(horror[37:]) < set(drawn) < set(horror[27:])


def test_without_javascript_the_home_page_comes_back_with_that_row_shuffled(viewer, member):
    member.genres = ["Horror"]
    member.save()
    top, row = viewer.get("/").context["rows"]
    same_top, shuffled = viewer.get("/", {"shuffle": "Horror", "seed": "a"}).context["rows"]
    assert same_top.film_ids == top.film_ids
    assert not set(shuffled.film_ids) & {*row.film_ids, *top.film_ids}


def test_garbled_ids_and_unknown_genres_are_refused(viewer):
    assert viewer.get("/shuffle/", {"shuffle": "Opera"}).status_code == 400
    assert viewer.get("/shuffle/", {"shuffle": "Horror", "shown": "1 two"}).status_code == 400
