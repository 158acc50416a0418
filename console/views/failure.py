"""The answer to a request that raised an error. It uses no database, as that may be what failed."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from operations.storage import cause_of

FOR_PROGRAMS = ("/api/", "/webhooks/", "/healthz", "/metrics")
RETRY_SECONDS = 30


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    cause = cause_of(error) if isinstance(error, OperationalError | InterfaceError) else ""
    status, headers = (503, {"Retry-After": str(RETRY_SECONDS)}) if cause else (500, {})
    if request.path_info.startswith(FOR_PROGRAMS):
        detail = f"Try again later: {cause}." if cause else "Qinghai failed on this request. Its log has the cause."
        return JsonResponse({"detail": detail}, status=status, headers=headers)
    return HttpResponse(render_to_string("500.html", {"is_storage": bool(cause)}), status=status, headers=headers)
