"""The lab's read-only pages, each of which stands where a model's list would."""

from typing import Any, ClassVar

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.text import capfirst
from django.views.decorators.http import require_safe

from catalog.admin.read_only import ReadOnlyAdmin


class LabAdmin(ReadOnlyAdmin):
    def page(self, request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
        context = self.admin_site.each_context(request) | {"opts": self.opts} | context
        return TemplateResponse(request, f"admin/recommender/lab/{template}.html", context)


class PageAdmin(LabAdmin):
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
