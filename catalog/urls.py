from django.urls import re_path

from catalog.posters.showing import poster

urlpatterns = [re_path(r"^posters/(?P<name>[0-9a-f]{24})\.webp$", poster, name="poster")]
