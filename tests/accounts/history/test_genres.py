from accounts.models import Member
from catalog.models import Film

HEADER = "title,stars,seen,watchlist,liked,dismissed,genre\n"
GENRES = HEADER + ",,,,1,,Crime\n,,,,1,,Drama\n,,,,,1,Horror\n"


def choose(member, genres, banned):
    Member.objects.filter(pk=member.pk).update(genres=genres, banned_genres=banned)


def choices(member):
    member.refresh_from_db()
    return member.genres, member.banned_genres


def test_genres_are_exported_and_import_back_unchanged(bring, client, member, other_member):
    Film.objects.create(title="Opera", genres=["Giallo"])
    choose(member, ["Crime", "Giallo"], ["Horror"])
    exported = client.get("/account/export/matinee.csv").content
    assert b"Horror" not in client.get("/account/export/letterboxd.csv").content
    client.force_login(other_member)
    job = bring(exported)
    assert choices(other_member) == (["Crime", "Giallo"], ["Horror"])
    assert client.get("/account/export/matinee.csv").content == exported
    assert "Crime, Giallo, Horror" in client.get(job.get_absolute_url()).text


def test_an_import_never_overrules_the_member(bring, member):
    choose(member, ["Horror"], ["Crime"])
    bring(GENRES)
    assert choices(member) == (["Drama", "Horror"], ["Crime"])


def test_importing_again_restores_a_genre_that_was_cleared_but_not_one_that_was_reversed(
    bring, member
):
    bring(GENRES)
    choose(member, [], ["Drama", "Horror"])
    bring(GENRES)
    assert choices(member) == (["Crime"], ["Drama", "Horror"])


def test_undoing_takes_back_only_what_the_import_set_and_still_stands(bring, client, member):
    choose(member, ["Crime"], [])
    job = bring(GENRES)
    choose(member, ["Crime"], ["Drama", "Horror"])
    client.post(f"{job.get_absolute_url()}undo/")
    assert choices(member) == (["Crime"], ["Drama"])


def test_a_strange_or_contradictory_genre_is_skipped_with_its_cause(bring, member):
    job = bring(HEADER + ",,,,1,,Crime\n,,,,1,1,Drama\n,,,,1,,Polka\n")
    contradictory, strange = job.films.values_list("reason", flat=True)
    assert "either liked or dismissed" in contradictory and "no such genre" in strange
    assert choices(member) == (["Crime"], [])
