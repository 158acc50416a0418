"""Whether a webhook request comes from our GitLab."""

import hmac
from base64 import b64decode, b64encode
from collections.abc import Mapping
from hashlib import sha256

from django.conf import settings
from django.utils import timezone

TOLERANCE_SECONDS = 5 * 60


def is_authentic(headers: Mapping[str, str], body: bytes) -> bool:
    """A signature that we can check must be right. Without one the token decides: servers before 19.0 cannot sign."""
    if settings.GITLAB_SIGNING_TOKEN and headers.get("webhook-signature"):
        return _is_signed(headers, body)
    expected = settings.GITLAB_WEBHOOK_TOKEN
    # A WSGI server hands over each byte of a header as one character.
    given = headers.get("X-Gitlab-Token", "").encode("latin-1", "replace")
    return bool(expected) and hmac.compare_digest(given, expected.encode())


def delivery_id(headers: Mapping[str, str], body: bytes) -> str:
    """The same for a resent event. Neither X-Gitlab-Event-UUID nor X-Gitlab-Webhook-UUID identifies one."""
    return headers.get("webhook-id") or headers.get("Idempotency-Key") or sha256(body).hexdigest()


def _is_signed(headers: Mapping[str, str], body: bytes) -> bool:
    timestamp = headers.get("webhook-timestamp", "")
    try:
        key = b64decode(settings.GITLAB_SIGNING_TOKEN.removeprefix("whsec_"), validate=True)
        age = int(timezone.now().timestamp()) - int(timestamp)
    except ValueError:
        return False
    if not key or abs(age) > TOLERANCE_SECONDS:
        return False
    signed = f"{headers.get('webhook-id', '')}.{timestamp}.".encode() + body
    expected = b"v1," + b64encode(hmac.digest(key, signed, "sha256"))
    return any(hmac.compare_digest(each.encode(), expected) for each in headers["webhook-signature"].split())
