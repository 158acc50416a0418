from django.contrib import admin
from django.urls import include, path

from console.api.views import healthz

urlpatterns = [
    path("", include("console.urls")),
    path("healthz", healthz),
    path("api/", include("console.api.urls")),
    path("admin/", admin.site.urls),
]
