from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from allauth.socialaccount import admin as _registers_its_models  # noqa: F401
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import AdminPasswordChangeForm, UserChangeForm
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.response import TemplateResponse

from accounts.models import Member
from catalog.admin.concurrent_edits import ConcurrentEditsForm

TASTE = ["genres", "banned_genres"]
POWERS = ["is_staff", "is_superuser", "groups", "user_permissions"]
ADMIN_BOXES = ["is_active", "is_staff", "is_superuser"]

# The provider comes from the environment, and whoever could link an identity could be anyone.
admin.site.unregister([SocialAccount, SocialApp, SocialToken])
admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin):
    form = ConcurrentEditsForm

    def get_readonly_fields(self, request: HttpRequest, obj: Group | None = None) -> list[str]:
        """Whoever could give their own group any permission would be an admin in all but name."""
        return [] if request.user.is_superuser else ["permissions"]


class MemberForm(ConcurrentEditsForm, UserChangeForm):
    def __init__(self, data: Any = None, *args: Any, **kwargs: Any) -> None:
        if data is not None:
            # Before the member's own row, or two admins who edit each other would deadlock.
            Member.objects.lock_admins()
        super().__init__(data, *args, **kwargs)

    def clean(self) -> dict[str, Any] | None:
        stays_admin = all(self.cleaned_data.get(box, True) for box in ADMIN_BOXES)
        if not stays_admin and Member.objects.are_last_admins([self.instance]):
            raise ValidationError(
                "This is the site’s only admin, so Active, Staff status and Superuser status "
                "must stay ticked. Make someone else an admin first."
            )
        return super().clean()


class PasswordForm(AdminPasswordChangeForm):
    def clean_usable_password(self) -> str:
        choice: str = self.cleaned_data["usable_password"]
        is_linked = SocialAccount.objects.filter(user=self.user).exists()
        if choice == "false" and self.user in Member.objects.admins() and not is_linked:
            raise ValidationError("This admin has no linked login, and so would be locked out.")
        return choice


@admin.register(Member)
class MemberAdmin(auth_admin.UserAdmin):
    form = MemberForm
    change_password_form = PasswordForm
    actions = ["issue_reset_link"]
    list_display = ["username", "email", "is_staff", "date_joined", "last_login"]
    fieldsets = [*(auth_admin.UserAdmin.fieldsets or ()), ("Taste", {"fields": [*TASTE]})]

    def get_readonly_fields(self, request: HttpRequest, obj: Member | None = None) -> list[str]:
        return TASTE if request.user.is_superuser else TASTE + POWERS

    def has_change_permission(self, request: HttpRequest, obj: Member | None = None) -> bool:
        return _may_manage(request, obj) and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Member | None = None) -> bool:
        return _may_manage(request, obj) and super().has_delete_permission(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every opinion, and demand the right to delete the explanation log."""
        named = [f"{member}, with their opinions, logs, imports and tokens" for member in objs]
        forbidden = {"admins" for member in objs if not _may_manage(request, member)}
        if Member.objects.are_last_admins(objs):
            forbidden.add("the site’s last admin (make someone else an admin first)")
        return named, {"members": len(named)}, forbidden, []

    @transaction.atomic
    def response_action(self, *args: Any, **kwargs: Any) -> Any:
        """Django runs its forms in a transaction, but not its bulk deletion."""
        return super().response_action(*args, **kwargs)

    @admin.action(description="Issue a password reset link", permissions=["change"])
    def issue_reset_link(
        self, request: HttpRequest, queryset: QuerySet[Member]
    ) -> TemplateResponse | None:
        if not all(_may_manage(request, member) for member in queryset):
            self.message_user(request, "Only an admin can do that for staff.", messages.ERROR)
            return None
        links = [(member, _reset_link(member)) for member in queryset]
        for member in queryset:
            self.log_change(request, member, "Issued a password reset link.")
        context = self.admin_site.each_context(request) | {"title": "Reset links", "links": links}
        return TemplateResponse(request, "account/reset_links.html", context)


def _may_manage(request: HttpRequest, member: Member | None) -> bool:
    """Whoever can set a colleague's password has their powers, so only admins may."""
    is_colleague = member is not None and (member.is_staff or member.is_superuser)
    return request.user.is_superuser or not is_colleague


def _reset_link(member: Member) -> str:
    key = f"{user_pk_to_url_str(member)}-{default_token_generator.make_token(member)}"
    return get_adapter().get_reset_password_from_key_url(key)
