from django.urls import include, path

from accounts import views

urlpatterns = [
    path("account/", views.account, name="account"),
    path("account/", include("allauth.account.urls")),
    path("theme/", views.theme, name="theme"),
]
