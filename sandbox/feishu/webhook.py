"""An event as Feishu posts it in webhook mode: encrypted, and signed."""

import json
import time
from base64 import b64encode
from hashlib import sha256
from typing import Any
from uuid import uuid4

from Crypto.Cipher import AES
from Crypto.Util.Padding import pad


def request(envelope: dict[str, Any], key: str, token: str) -> tuple[str, dict[str, str]]:
    """The body and its headers."""
    with_token = {"header": envelope["header"] | {"token": token}} if "header" in envelope else {"token": token}
    cipher = AES.new(sha256(key.encode()).digest(), AES.MODE_CBC)
    sealed = bytes(cipher.iv) + cipher.encrypt(pad(json.dumps(envelope | with_token).encode(), AES.block_size))
    body, timestamp, nonce = json.dumps({"encrypt": b64encode(sealed).decode()}), str(int(time.time())), uuid4().hex
    signature = sha256(f"{timestamp}{nonce}{key}{body}".encode()).hexdigest()
    return body, {"X-Lark-Request-Timestamp": timestamp, "X-Lark-Request-Nonce": nonce, "X-Lark-Signature": signature}
