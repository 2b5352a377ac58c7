import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import Opinion
from catalog.models import Film
from recommender.admin import charts, reception
from recommender.admin.charts import Axis, LikeCounts
from recommender.models import Explanation, RunDiagnostics, TrainingRun
from recommender.serving import explanation_log
from tests.lab.conftest import run

SURVEY, RECEPTION, PREVIEW, TUNINGS = (
    reverse(f"admin:recommender_{name}_changelist")
    for name in ("survey", "reception", "preview", "tuning")
)
COMPARE = reverse("admin:compare_runs")
PAGES = [SURVEY, RECEPTION, PREVIEW, TUNINGS, COMPARE]


def log(member, kind, outcomes, days_ago=0, run=None):
    at = timezone.now() - timedelta(days=days_ago)
    shared = {"member": member, "kind": kind, "wording": kind, "evidence": {}, "score": 0}
    Explanation.objects.bulk_create(
        Explanation(film=film, outcome=outcome, shown_at=at, day=at.date(), run=run, **shared)
        for film, outcome in zip(Film.objects.all(), outcomes, strict=False)
    )


@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_on_an_empty_site(admin_client, page):
    assert admin_client.get(page).status_code == 200


def test_reviewers_see_the_rates_and_no_other_lab_page(reviewer):
    statuses = {page: reviewer.get(page).status_code for page in PAGES}
    assert statuses == dict.fromkeys(PAGES, 403) | {RECEPTION: 200}
    index = reviewer.get(reverse("admin:index")).text
    assert [page for page in PAGES if page in index] == [RECEPTION]


def test_members_are_sent_to_sign_in(client, member):
    client.force_login(member)
    assert {client.get(page).status_code for page in PAGES} == {302}


def test_the_preview_can_be_granted_by_itself(client, member):
    member.is_staff = True
    member.save()
    member.user_permissions.add(Permission.objects.get(codename="preview_picks"))
    client.force_login(member)
    assert PREVIEW in client.get(reverse("admin:index")).text
    assert client.get(PREVIEW).status_code == 200


def test_a_run_shows_its_curves_and_weights(trained, admin_client):
    page = admin_client.get(reverse("admin:recommender_trainingrun_change", args=[trained.pk])).text
    blends = RunDiagnostics.objects.get(run=trained).blends.values()
    assert page.count("<polyline") == sum(len(blend["curves"]) for blend in blends) > 0
    assert "Signal weights" in page
    assert " style=" not in page


def test_the_data_page_shows_the_live_runs_data(trained, admin_client):
    page = admin_client.get(SURVEY).text
    for text in ("3,600", "90.00%", "Horror", "Map of films", "Correlation between signals"):
        assert text in page
    assert " style=" not in page


def test_runs_of_different_recipes_stand_side_by_side(trained, admin_client):
    run("train", "--recipe=quick")
    quick = TrainingRun.live()
    assert admin_client.get(COMPARE).context["runs"] == [quick, trained]

    RunDiagnostics.objects.filter(run=quick).delete()
    page = admin_client.get(COMPARE, {"first": trained.pk}).text
    for each in (quick, trained):
        assert f"{each.quality[0]['rmse']:.4f}" in page
    assert "<polyline" in page


@pytest.mark.parametrize("first", ["x", "0", "9" * 30])
def test_comparing_a_run_that_does_not_exist_says_so(trained, admin_client, first):
    assert "Select a valid choice" in admin_client.get(COMPARE, {"first": first}).text


def test_rates_are_counted_by_kind_and_by_model(trained, member, admin_client):
    log(member, "liked", ["like", "4.5 stars", "3 stars", "undo like", ""], run=trained)
    log(member, "popular", ["dislike", "2.5 stars", "like"])
    log(member, "genre", ["like"], days_ago=40)

    context = admin_client.get(RECEPTION).context
    for chart in (context["by_kind"], context["by_run"]):
        # Each row has how many were shown, liked and disliked.
        assert re.findall(r"<small>(\d+)", chart) == ["5", "2", "0", "3", "1", "2"]
    page = admin_client.get(RECEPTION, {"days": 60}).text
    for text in ("40.0%", "66.7%", "100.0%", "5 shown", "Untrained"):
        assert text in page
    assert "whole number" in admin_client.get(RECEPTION, {"days": "many"}).text


def test_one_like_counts_once_however_often_the_film_was_shown(catalogue, member, admin_client):
    log(member, "liked", ["like", "like", ""], days_ago=2)
    log(member, "liked", ["like", "undo", ""], days_ago=1)
    log(member, "liked", ["", "", "4 stars", "3.5 stars"])
    assert admin_client.get(RECEPTION).context["total"] == LikeCounts(4, 2, 0)


def test_a_long_log_is_counted_from_its_newest_entries(
    catalogue, member, admin_client, monkeypatch
):
    monkeypatch.setattr(reception, "MOST_ENTRIES", 2)
    log(member, "liked", ["like", "like"])
    log(member, "popular", ["dislike"], days_ago=1)
    context = admin_client.get(RECEPTION).context
    assert (context["total"], context["capped"]) == (LikeCounts(2, 2, 0), True)
    assert not admin_client.get(RECEPTION, {"days": 1}).context["capped"]


def test_the_preview_shows_what_the_member_then_sees_and_logs_nothing(
    trained, member, admin_client, client
):
    for film in Film.objects.filter(title__endswith="Cellar")[:3]:
        Opinion.objects.create(member=member, film=film, stars=5, rated_at=timezone.now())
    preview = admin_client.get(PREVIEW, {"member": "MEMBER"})
    explanation_log.flush()
    assert not Explanation.objects.exists()

    client.force_login(member)
    client.get("/")
    explanation_log.flush()
    cards = [card for row in preview.context_data["rows"] for card in row.cards]
    shown = set(Explanation.objects.values_list("film_id", "wording"))
    assert {(card.id, card.reason) for card in cards} == shown
    page = admin_client.get(PREVIEW, {"member": "member", "film": cards[3].id}).text
    assert f"Why {cards[3].title}?" in page


def test_previewing_nobody_says_so(admin_client):
    assert "No member has that username" in admin_client.get(PREVIEW, {"member": "nobody"}).text


def test_names_in_charts_stay_text():
    name = '<b x="">'
    for chart in (
        charts.bars({name: [1]}, [name]),
        charts.columns({name: 0}, name),
        charts.curves({name: [[1, 0.5]]}, name),
        charts.heatmap([name], [[1]]),
        charts.film_map([{"title": name, "genres": [name], "x": 0, "y": 0}]),
    ):
        assert "&lt;b x=&quot;" in chart
        assert "<b " not in chart


@given(st.lists(st.floats(-1e6, 1e6).map(lambda value: round(value, 4)), min_size=1))
def test_an_axis_holds_its_values_and_a_few_ticks(values):
    axis = Axis.around(values, 0.05)
    assert 1 <= len(axis.ticks()) <= 6
    assert all(-1e-3 <= axis.share(value) <= 1 + 1e-3 for value in values + axis.ticks())
