"""Feishu's webhook mode: the same events as on the long connection, posted to us."""

import logging
from contextlib import nullcontext
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.db import transaction
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from connectors.feishu.events import is_from_a_chat
from connectors.feishu.webhook import FRESH_FOR, Challenge, Refused, open_request
from facts.models.directory import SeenSignature
from qinghai.intake import receive_feishu_event

log = logging.getLogger(__name__)


@csrf_exempt
@require_POST
def feishu(request: HttpRequest) -> JsonResponse:
    try:
        return JsonResponse(_answer(request))
    except RequestDataTooBig:
        return JsonResponse({"detail": "The body is too large."}, status=413)
    except Refused as refusal:
        # Feishu's console does not show our answer, so the log is where an admin finds the cause.
        log.warning("Refused a request to the Feishu webhook: %s", refusal)
        return JsonResponse({"detail": str(refusal)}, status=refusal.status)


def _answer(request: HttpRequest) -> dict[str, Any]:
    key, token = settings.FEISHU_ENCRYPT_KEY, settings.FEISHU_VERIFICATION_TOKEN
    if settings.FEISHU_EVENTS != "webhook":
        raise Refused(404, "This route is off unless FEISHU_EVENTS=webhook.")
    if not (key and token):
        raise Refused(403, "This route needs both FEISHU_ENCRYPT_KEY and FEISHU_VERIFICATION_TOKEN.")
    opened = open_request(request.headers, request.body, key, token)
    if isinstance(opened, Challenge):
        return {"challenge": opened.text}
    # A redelivery that is signed anew passes here, and is known later by the id of its event.
    if SeenSignature.objects.filter(pk=opened.signature).exists():
        raise Refused(409, "The request is a replay of one that has been answered.")
    # News from sources comes in floods, so it shares one commit with its signature.
    with nullcontext() if is_from_a_chat(opened.envelope) else transaction.atomic():
        answer = receive_feishu_event(opened.envelope)
        # Only now, so that a request that failed can be sent again.
        SeenSignature.objects.bulk_create([SeenSignature(pk=opened.signature)], ignore_conflicts=True)
    _forget_old_signatures(timezone.now().replace(second=0, microsecond=0))
    return answer or {}


@lru_cache(maxsize=1)
def _forget_old_signatures(minute: datetime) -> None:
    """Cached, so it runs once a minute. Twice the time, because the signer's clock may differ from ours."""
    SeenSignature.objects.filter(seen_at__lt=minute - 2 * FRESH_FOR).delete()
