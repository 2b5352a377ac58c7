"""The one page from which an admin grows the catalogue."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path

from catalog import scheduling
from catalog.admin.source_forms import AnswerForm, PostersForm, SetForm, SourcesForm
from catalog.importing import published
from catalog.importing.consent import Consent
from catalog.importing.starter import starter_is_installed
from catalog.models import CommunitySet, Film, Import, Sources, Update
from catalog.posters.addresses import WIKIPEDIA_LIMITS, withheld
from jobs.models import UNFINISHED
from jobs.queueing import nudge

AnyForm = SetForm | AnswerForm | PostersForm | SourcesForm

PAGE = "catalog_sources_changelist"
RECENT = 2  # finished jobs of each kind


@admin.register(Sources)
class SourcesAdmin(admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("", guard(self.page), name=PAGE),
            path("activity/", guard(self.activity), name="catalogue_activity"),
        ]

    def page(self, request: HttpRequest) -> HttpResponse:
        self._check(request)
        sources = Sources.current()
        if not sources.offered:
            Sources.note(offered=True)
        forms = {
            "set": SetForm(),
            "posters": PostersForm(),
            "sources": SourcesForm(instance=sources),
        }
        if (name := request.POST.get("form")) in (*forms, "answer"):
            forms[name], done = _submit(name, request)
            if done:
                self.log_change(request, sources, done)
                messages.success(request, done)
                return redirect(f"admin:{PAGE}")
            messages.error(request, "Nothing was changed. See the problem marked below.")
        context = {
            **self.admin_site.each_context(request),
            **_activity(),
            "title": "Sources and imports",
            "opts": self.opts,
            "forms": forms,
            "published": published,
            "has_starter": starter_is_installed(),
            "totals": _totals(),
            "wikipedia_limits": WIKIPEDIA_LIMITS,
            "withheld": withheld(sources).count(),
        }
        return render(request, "admin/catalog/sources.html", context)

    def activity(self, request: HttpRequest) -> HttpResponse:
        """Polled, so the films are counted again only when the page says that a job has ended."""
        self._check(request)
        context = _activity()
        if request.GET.get("seen") != context["stamp"]:
            context["totals"] = _totals()
        return render(request, "admin/catalog/activity.html", context)

    def _check(self, request: HttpRequest) -> None:
        if not self.has_change_permission(request):
            raise PermissionDenied


def _submit(name: str, request: HttpRequest) -> tuple[AnyForm, str]:
    """Give the bound form and, if it was valid, what was done."""
    form: AnyForm
    if name == "answer":
        form = AnswerForm(request.POST)
        return form, _answer(form.cleaned_data["job"], form.consent()) if form.is_valid() else ""
    if name != "sources":
        form = (SetForm if name == "set" else PostersForm)(request.POST, request.FILES)
        job = form.is_valid() and scheduling.request_import(form.job())
        return form, f"{job} has been queued." if job else ""
    with transaction.atomic():
        form = SourcesForm(request.POST, instance=Sources.lock())
        if not form.is_valid():
            return form, ""
        form.save()
    queued = scheduling.request_update()
    return form, "Saved. Fetching has been queued." if queued else "Saved. Nothing is waiting."


def _answer(job: Import, consent: Consent | None) -> str:
    if consent and scheduling.reopen_import(job, consent):
        nudge(job)
        what = "add only its films" if consent.films_only else "replace the ratings"
        return f"{job} has been queued, to {what}."
    if not consent and scheduling.decline_import(job):
        return f"{job} was cancelled."
    return f"{job} had been answered already, and that answer stands."


def _activity() -> dict[str, Any]:
    asking = list(Import.objects.filter(scheduling.ASKING).order_by("pk"))
    kinds = (
        Import.objects.exclude(scheduling.ASKING).order_by("-pk"),
        Update.objects.order_by("-pk"),
    )
    unfinished = [job for jobs in kinds for job in jobs.filter(UNFINISHED)]
    finished = [job for jobs in kinds for job in jobs.exclude(UNFINISHED)[:RECENT]]
    finished.sort(key=lambda job: job.created_at, reverse=True)
    stamp = "-".join(f"{job.pk}.{job.attempts}{job.state}" for job in (*asking, *finished))
    return {"asking": asking, "unfinished": unfinished, "finished": finished, "stamp": stamp}


def _totals() -> dict[str, Any]:
    counts = Film.objects.aggregate(
        films=Count("pk"),
        newest=Max("year"),
        plots=Count("pk", ~Q(overview="")),
        posters=Count("pk", ~Q(poster="")),
        looked_up=Count("looked_up_at"),
    )
    return counts | {"community": CommunitySet.current()}
