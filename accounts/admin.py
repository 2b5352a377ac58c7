from allauth.account.adapter import get_adapter
from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.response import TemplateResponse

from accounts.models import Member


@admin.register(Member)
class MemberAdmin(UserAdmin):
    actions = ["issue_reset_link"]
    list_display = ["username", "email", "is_staff", "date_joined", "last_login"]
    fieldsets = [*(UserAdmin.fieldsets or ()), ("Taste", {"fields": ["genres"]})]
    readonly_fields = ["genres"]

    @admin.action(description="Issue a password reset link", permissions=["change"])
    def issue_reset_link(
        self, request: HttpRequest, queryset: QuerySet[Member]
    ) -> TemplateResponse | None:
        if not request.user.is_superuser and queryset.filter(is_staff=True).exists():
            self.message_user(request, "Only an admin can do that for staff.", messages.ERROR)
            return None
        links = [(member, _reset_link(member)) for member in queryset]
        for member in queryset:
            self.log_change(request, member, "Issued a password reset link.")
        context = self.admin_site.each_context(request) | {"title": "Reset links", "links": links}
        return TemplateResponse(request, "account/reset_links.html", context)


def _reset_link(member: Member) -> str:
    key = f"{user_pk_to_url_str(member)}-{default_token_generator.make_token(member)}"
    return get_adapter().get_reset_password_from_key_url(key)
