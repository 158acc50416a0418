"""Logging in with Feishu: the consent page, the exchange of its code, and who the token is for."""

import base64
import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from sandbox.feishu.record import now
from sandbox.feishu.tenant import APP_ID, APP_SECRET
from sandbox.feishu.users import TENANT_KEY
from sandbox.feishu.web import Reply, Request

AUTHORIZE = "/open-apis/authen/v1/authorize"
USER_TOKEN = "/open-apis/authen/v2/oauth/token"
USER_INFO = "/open-apis/authen/v1/user_info"
CODE_LIFE = timedelta(minutes=5)


@dataclass
class Grant:
    open_id: str
    query: dict[str, str]
    given_at: datetime
    is_used: bool = False


class Accounts:
    def __init__(self) -> None:
        # The open_id of whoever is at the browser. With none, consent is refused.
        self.visitor = ""
        self.frozen: set[str] = set()
        self._grants: dict[str, Grant] = {}
        self._tokens: dict[str, str] = {}

    def authorize(self, request: Request) -> Reply:
        query = request.query
        if (query.get("client_id"), query.get("response_type")) != (APP_ID, "code") or "redirect_uri" not in query:
            return Reply("The request for consent is not valid", 400)
        outcome = {"error": "access_denied"}
        if self.visitor:
            outcome = {"code": secrets.token_hex(16)}
            self._grants[outcome["code"]] = Grant(self.visitor, query, now())
        back = urlencode(outcome | {"state": query.get("state", "")})
        return Reply("", 302, {"Location": f"{query['redirect_uri']}?{back}"})

    def exchange(self, body: dict[str, Any]) -> Reply:
        grant = self._grants.get(body.get("code", ""))
        if grant is None:
            return _refusal(20003, "The code is not known")
        faults = [
            (20002, "The client is not valid", (body["client_id"], body["client_secret"]) != (APP_ID, APP_SECRET)),
            (20065, "The code has been used", grant.is_used),
            (20004, "The code has expired", now() - grant.given_at > CODE_LIFE),
            (20071, "The redirect URI differs", body.get("redirect_uri") != grant.query["redirect_uri"]),
            (20049, "PKCE failed", not _proves(body.get("code_verifier", ""), grant.query)),
        ]
        for code, description, applies in faults:
            if applies:
                return _refusal(code, description)
        grant.is_used = True
        token = f"u-{secrets.token_hex(16)}"
        self._tokens[token] = grant.open_id
        return Reply({"code": 0, "access_token": token, "expires_in": 7200, "token_type": "Bearer", "scope": ""})

    def user_info(self, request: Request) -> Reply:
        open_id = self._tokens.get(request.token)
        if open_id is None:
            return Reply({"code": 20005, "msg": "The access token is not valid"})
        if open_id in self.frozen:
            return Reply({"code": 20022, "msg": "The user is frozen"})
        return Reply({"code": 0, "msg": "success", "data": {"open_id": open_id, "tenant_key": TENANT_KEY}})


def _proves(verifier: str, query: dict[str, str]) -> bool:
    if query.get("code_challenge_method") == "S256":
        verifier = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
    return verifier == query.get("code_challenge", "")


def _refusal(code: int, description: str) -> Reply:
    return Reply({"code": code, "error": "invalid_grant", "error_description": description}, 400)
