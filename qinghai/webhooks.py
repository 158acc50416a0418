"""Feishu's webhook mode: the same events as on the long connection, posted to us."""

import logging
from contextlib import nullcontext, suppress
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
from connectors.feishu.webhook import FRESH_FOR, Challenge, Delivery, Refused, open_request
from facts.models.directory import SeenSignature
from qinghai import late_presses
from qinghai.intake import receive_feishu_event
from stages.patience import waiting_at_most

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
    if late_presses.is_press(opened.envelope):
        return _answer_a_press(opened)
    _refuse_a_replay(opened)
    # News from sources comes in floods, so it shares one commit with its signature.
    with nullcontext() if is_from_a_chat(opened.envelope) else transaction.atomic():
        receive_feishu_event(opened.envelope)
        # Only now, so that a request that failed can be sent again.
        _remember(opened)
    _forget_old_signatures(timezone.now().replace(second=0, microsecond=0))
    return {}


def _answer_a_press(delivery: Delivery) -> dict[str, Any]:
    """It is answered even with no database. A replay that gets by is still known by the id of its event."""
    with suppress(*late_presses.UNAVAILABLE):
        _refuse_a_replay(delivery)
    answer = late_presses.receive_in_time(delivery.envelope)
    with suppress(*late_presses.UNAVAILABLE), waiting_at_most(0.2):
        _remember(delivery)
    return answer or {}


def _refuse_a_replay(delivery: Delivery) -> None:
    """A redelivery that is signed anew passes here, and is known later by the id of its event."""
    if SeenSignature.objects.filter(pk=delivery.signature).exists():
        raise Refused(409, "The request is a replay of one that has been answered.")


def _remember(delivery: Delivery) -> None:
    SeenSignature.objects.bulk_create([SeenSignature(pk=delivery.signature)], ignore_conflicts=True)


@lru_cache(maxsize=1)
def _forget_old_signatures(minute: datetime) -> None:
    """Cached, so it runs once a minute. Twice the time, because the signer's clock may differ from ours."""
    SeenSignature.objects.filter(seen_at__lt=minute - 2 * FRESH_FOR).delete()
