from django.urls import include, path

from accounts import oidc
from accounts.views import delete_account, exports, imports, keys, overview

urlpatterns = [
    path("account/", overview.account, name="account"),
    path("account/import/", imports.upload, name="import_history"),
    path("account/import/<int:pk>/", imports.result, name="import_result"),
    path("account/import/<int:pk>/undo/", imports.undo, name="undo_import"),
    path("account/import/<int:pk>/choose/<int:row_pk>/", imports.choose, name="choose_match"),
    path("account/export/", exports.exports, name="export_history"),
    path("account/export/<slug:layout>.csv", exports.download, name="download_history"),
    path("account/delete/", delete_account.delete, name="delete_account"),
    path("account/tokens/", keys.tokens, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", keys.revoke_token, name="revoke_token"),
    path("account/invitations/", keys.invitations, name="invitations"),
    path("account/invitations/<int:pk>/revoke/", keys.revoke_invitation, name="revoke_invitation"),
    path("account/invited/<slug:secret>/", keys.invited, name="invited"),
    # allauth finds these two by name.
    path("account/oidc/<slug:provider_id>/", oidc.login, name="openid_connect_login"),
    path(
        "account/oidc/<slug:provider_id>/callback/", oidc.callback, name="openid_connect_callback"
    ),
    path("account/linked/", include("allauth.socialaccount.urls")),
    path("account/", include("allauth.account.urls")),
    path("theme/", overview.theme, name="theme"),
]
