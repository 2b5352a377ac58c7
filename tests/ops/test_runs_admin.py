import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse

from jobs.attempt import Attempt
from jobs.models import State
from recommender.engine.recipes import DEFAULT
from recommender.models import TrainingRun

LIST = "/admin/recommender/trainingrun/"


def test_two_clicks_on_retrain_make_one_run(admin_client):
    for said in ("has been queued", "is already training"):
        assert (
            said
            in admin_client.post(reverse("admin:retrain"), {"recipe": DEFAULT}, follow=True).text
        )
    assert TrainingRun.objects.get().requested_by.username == "admin"


def test_a_wrong_method_or_recipe_starts_nothing(admin_client):
    assert admin_client.get(reverse("admin:retrain")).status_code == 405
    response = admin_client.post(reverse("admin:retrain"), {"recipe": "soup"}, follow=True)
    assert "Choose one of these recipes" in response.text
    assert not TrainingRun.objects.exists()


def test_progress_and_then_the_cause_of_failure_are_shown_as_text(admin_client):
    attempt = Attempt.claim(TrainingRun, TrainingRun.objects.create(recipe=DEFAULT).pk)
    attempt.progress("Fitting neighbours", 0.42)
    progress = admin_client.get(reverse("admin:training_progress")).text
    assert "Fitting neighbours" in progress
    assert "42%" in progress
    attempt.fail("No <b>space</b> left")
    assert "No &lt;b&gt;space&lt;/b&gt; left" in admin_client.get(LIST).text


def test_the_list_shows_each_signal_beside_popularity(admin_client, trained):
    page = admin_client.get(LIST).text
    assert f"{trained.ratings:,}&nbsp;ratings" in page
    assert all(f">{row['label']}<" in page for row in trained.quality)
    assert ">Popularity<" in page


@pytest.mark.parametrize(("bundle", "goes_live"), [("models/kept.zip", True), ("", False)])
def test_only_a_kept_model_can_be_made_live(admin_client, bundle, goes_live):
    run = TrainingRun.objects.create(recipe=DEFAULT, state=State.DONE, bundle=bundle)
    assert ("Make live" in admin_client.get(f"{LIST}{run.pk}/change/").text) == goes_live
    admin_client.post(reverse("admin:make_live", args=[run.pk]))
    assert (TrainingRun.live() == run) == goes_live


def test_staff_who_may_only_look_cannot_train_or_switch_models(client, member):
    member.is_staff = True
    member.save()
    client.force_login(member)
    assert client.get(reverse("admin:training_progress")).status_code == 403
    member.user_permissions.add(Permission.objects.get(codename="view_trainingrun"))
    run = TrainingRun.objects.create(recipe=DEFAULT, state=State.DONE, bundle="models/kept.zip")
    assert reverse("admin:retrain") not in client.get(LIST).text
    assert client.post(reverse("admin:retrain"), {"recipe": DEFAULT}).status_code == 403
    assert client.post(reverse("admin:make_live", args=[run.pk])).status_code == 403


def test_a_runs_page_gives_each_verdicts_hit_rate(admin_client, trained):
    strong = trained.verdicts[0]
    line = f"A strong match: {strong['liked']:.0%} of {strong['ratings']} held-out ratings"
    assert line in admin_client.get(f"{LIST}{trained.pk}/change/").text
