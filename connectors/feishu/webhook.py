"""Proving that a request to the webhook came from Feishu lately, and opening it."""

import json
from base64 import b64decode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from hmac import compare_digest
from typing import Any

from Crypto.Cipher import AES
from Crypto.Util.Padding import unpad

from connectors import clock
from connectors.nesting import DEEPEST, shallow

# Feishu's last redelivery comes after 7 hours and 5 minutes, and it does not say whether it signs each anew.
FRESH_FOR = timedelta(hours=8)
EARLY_BY = timedelta(minutes=5)


class Refused(Exception):
    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status


@dataclass(frozen=True)
class Challenge:
    """Feishu's test of the address, passed by echoing `text`."""

    text: str


@dataclass(frozen=True)
class Delivery:
    envelope: dict[str, Any]
    signature: str


def open_request(headers: Mapping[str, str], body: bytes, key: str, token: str) -> Challenge | Delivery:
    timestamp, nonce = headers.get("X-Lark-Request-Timestamp", ""), headers.get("X-Lark-Request-Nonce", "")
    given = headers.get("X-Lark-Signature", "")
    signature = sha256(_bytes(timestamp + nonce + key) + body).hexdigest()
    if not compare_digest(_bytes(given), _bytes(signature)):
        # Challenges come unsigned. Saying why a body did not open would let a stranger decrypt one by trial.
        with suppress(Refused):
            if challenge := _challenge(_envelope(body, key, token)):
                return challenge
        if given:
            raise Refused(401, "The signature does not match. Check FEISHU_ENCRYPT_KEY.")
        raise Refused(
            401, "The request is unsigned, and no challenge that fits FEISHU_ENCRYPT_KEY and FEISHU_VERIFICATION_TOKEN."
        )
    age = datetime.now(UTC) - _signed_at(timestamp)
    if not (-EARLY_BY <= age <= FRESH_FOR or -EARLY_BY <= age - clock.skew() <= FRESH_FOR):
        raise Refused(401, "The request is stale: by this server's clock it is over 8 hours old, or from the future.")
    envelope = _envelope(body, key, token)
    return _challenge(envelope) or Delivery(envelope, signature)


def decrypt(encrypted: str, key: str) -> bytes:
    sealed = b64decode(encrypted)
    cipher = AES.new(sha256(_bytes(key)).digest(), AES.MODE_CBC, iv=sealed[: AES.block_size])
    return unpad(cipher.decrypt(sealed[AES.block_size :]), AES.block_size)


def _envelope(body: bytes, key: str, token: str) -> dict[str, Any]:
    envelope = _json_object(body)
    if "encrypt" in envelope:
        try:
            envelope = _json_object(decrypt(envelope["encrypt"], key))
        except (ValueError, TypeError):
            raise Refused(400, "The body cannot be decrypted with FEISHU_ENCRYPT_KEY.") from None
    header = envelope.get("header")
    # Taken out, because a malformed event is stored whole.
    given = (header if isinstance(header, dict) else envelope).pop("token", "")
    if not compare_digest(_bytes(str(given)), _bytes(token)):
        raise Refused(401, "The token is not FEISHU_VERIFICATION_TOKEN.")
    return envelope


def _json_object(text: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(found := shallow(json.loads(text)), dict):
            return found
    raise Refused(400, f"The body is not a JSON object at most {DEEPEST} levels deep.")


def _challenge(envelope: dict[str, Any]) -> Challenge | None:
    match envelope:
        case {"type": "url_verification", "challenge": str(text)}:
            return Challenge(text)
    return None


def _signed_at(timestamp: str) -> datetime:
    """Feishu does not document the form, so seconds, milliseconds and a time as Go prints it are all read."""
    try:
        if timestamp.isdecimal():
            return datetime.fromtimestamp(int(timestamp) / (1000 if len(timestamp) > 11 else 1), UTC)
        day, hour, offset, *_ = timestamp.split()
        return datetime.strptime(f"{day} {hour.partition('.')[0]} {offset}", "%Y-%m-%d %H:%M:%S %z")
    except (ValueError, OverflowError, OSError):
        raise Refused(400, "X-Lark-Request-Timestamp is not a time.") from None


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
