from allauth.account.decorators import secure_admin_login
from allauth.account.models import EmailAddress
from django.contrib import admin
from django.urls import include, path

from accounts.views.first_admin import first_admin
from recsite.views.status import status

admin.site.site_header = admin.site.site_title = "Matinee admin"
admin.site.index_title = "Overview"
# The log and the runs need the width more.
admin.site.enable_nav_sidebar = False
# Whoever could edit addresses could have an admin's reset link sent to themselves.
admin.site.unregister(EmailAddress)

handler400 = "recsite.views.wrong_host.bad_request"

urlpatterns = [
    path("first-admin/<str:token>/", first_admin, name="first_admin"),
    # Admin's own login form is not throttled, so it hands over to the site's.
    path("admin/login/", secure_admin_login(admin.site.login)),
    path("admin/status/", admin.site.admin_view(status), name="status"),
    path("admin/", admin.site.urls),
    path("", include("accounts.urls")),
    path("", include("catalog.urls")),
    path("", include("recommender.api.urls")),
    path("", include("recommender.urls")),
]
