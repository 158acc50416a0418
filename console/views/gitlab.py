from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from connectors.gitlab.authentication import delivery_id, is_authentic
from facts.trackers.gitlab import accept

# The most that GitLab sends.
MAX_BODY_BYTES = 25 * 1024 * 1024


@csrf_exempt
@require_POST
def webhook(request: HttpRequest) -> HttpResponse:
    """Whatever is authentic gets a 200, because GitLab switches off a hook that keeps failing."""
    # Read as a stream, since `request.body` stops at Django's much lower limit.
    body = request.read(MAX_BODY_BYTES + 1)
    if len(body) > MAX_BODY_BYTES:
        return JsonResponse({"detail": "The body is over 25 MB."}, status=413)
    if not is_authentic(request.headers, body):
        detail = "The request does not match GITLAB_WEBHOOK_TOKEN or GITLAB_SIGNING_TOKEN, or its timestamp is stale."
        return JsonResponse({"detail": detail}, status=401)
    accept(body, delivery_id(request.headers, body))
    return JsonResponse({})
