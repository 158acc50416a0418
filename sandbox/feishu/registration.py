"""Creating an app by QR code: a device flow on the accounts host."""

import base64
import gzip
import json
import secrets
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from sandbox.feishu.tenant import APP_ID, APP_SECRET
from sandbox.feishu.web import Reply, Request

REGISTRATION = "/oauth/v1/app/registration"


class Registration:
    def __init__(self) -> None:
        self._code = ""
        self._outcome: dict[str, Any] = {}

    def answer(self, request: Request) -> Reply:
        form = dict(parse_qsl(request.body.decode()))
        if form.get("action") == "init":
            return Reply({"supported_auth_methods": ["client_secret"]})
        if form.get("action") == "begin":
            self._code, self._outcome = secrets.token_hex(8), {"error": "authorization_pending"}
            link = f"https://open.feishu.example/page/launcher?user_code={self._code}"
            return Reply({"device_code": self._code, "verification_uri_complete": link, "interval": 0.05})
        outcome = self._outcome if form.get("device_code") == self._code else {"error": "invalid_grant"}
        return Reply(outcome, 400 if "error" in outcome else 200)

    def scan(self, link: str, open_id: str, agrees: bool = True) -> dict[str, Any]:
        """Someone follows the link. Returns what its page would offer them."""
        offer: dict[str, Any] = dict(parse_qsl(urlsplit(link).query))
        if offer["user_code"] == self._code:
            made = {"client_id": APP_ID, "client_secret": APP_SECRET, "user_info": {"open_id": open_id}}
            self._outcome = made if agrees else {"error": "access_denied"}
        return offer | {"addons": json.loads(gzip.decompress(base64.urlsafe_b64decode(offer["addons"] + "==")))}
