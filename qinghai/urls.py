from django.contrib import admin
from django.urls import include, path

from console.api.views import healthz
from qinghai import webhooks
from qinghai.metrics import metrics

urlpatterns = [
    path("", include("console.urls")),
    path("healthz", healthz),
    path("metrics", metrics),
    path("api/", include("console.api.urls")),
    path("webhooks/feishu/", webhooks.feishu),
    path("admin/", admin.site.urls),
]

handler500 = "console.views.failure.server_error"
