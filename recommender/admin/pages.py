"""What the admin pages of training, the log and the lab have in common."""

from typing import Any, ClassVar

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.text import capfirst
from django.views.decorators.http import require_safe

from catalog.admin.read_only import ReadOnlyAdmin


class PlainTitlesAdmin(admin.ModelAdmin):
    """Heads a page "Training runs" or "Run 3", where admin says "Select training run to view"."""

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        title = {"title": capfirst(self.opts.verbose_name_plural)}
        return super().changelist_view(request, title | (extra_context or {}))

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        title = {"title": str(context["original"]), "subtitle": None}
        return super().render_change_form(request, context | title, *args, **kwargs)


class LabAdmin(PlainTitlesAdmin, ReadOnlyAdmin):
    def page(self, request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
        context = self.admin_site.each_context(request) | {"opts": self.opts} | context
        return TemplateResponse(request, f"admin/recommender/lab/{template}.html", context)


class PageAdmin(LabAdmin):
    """A read-only page that stands where its model's list would."""

    permission: ClassVar[str]

    def context(self, request: HttpRequest) -> dict[str, Any]:
        raise NotImplementedError

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(self.permission)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_safe(self.show))
        return [path("", view, name=f"recommender_{self.opts.model_name}_changelist")]

    def show(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        title = {"title": capfirst(self.opts.verbose_name_plural)}
        return self.page(request, str(self.opts.model_name), title | self.context(request))
