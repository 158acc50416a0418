"""Learning who is at the browser, by OAuth with PKCE. The user's token is used once and not kept."""

import base64
import hashlib
from typing import Any
from urllib.parse import urlencode

import requests
from django.conf import settings

from connectors.errors import TryLater
from connectors.feishu.app import configured_app
from connectors.feishu.transport import TIMEOUT_SECONDS


def is_configured() -> bool:
    return bool(settings.FEISHU_APP_ID and settings.FEISHU_APP_SECRET and settings.FEISHU_REDIRECT_URI)


def consent_page(state: str, verifier: str) -> str:
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
    query = {
        "client_id": configured_app().app_id,
        "response_type": "code",
        "redirect_uri": settings.FEISHU_REDIRECT_URI,
        "state": state,
        "code_challenge": challenge.decode(),
        "code_challenge_method": "S256",
    }
    return f"{settings.FEISHU_ACCOUNTS_URL}/open-apis/authen/v1/authorize?{urlencode(query)}"


def open_id_for(code: str, verifier: str) -> str:
    """Raises TryLater whatever went wrong: a code works once, so the only remedy is to begin again."""
    app = configured_app()
    grant = {
        "grant_type": "authorization_code",
        "client_id": app.app_id,
        "client_secret": app.secret,
        "code": code,
        "redirect_uri": settings.FEISHU_REDIRECT_URI,
        "code_verifier": verifier,
    }
    # The SDK would send this to another path on another host than the documented one.
    token = _ask("POST", f"{app.base_url}/open-apis/authen/v2/oauth/token", json=grant).get("access_token")
    match _ask("GET", f"{app.base_url}/open-apis/authen/v1/user_info", headers={"Authorization": f"Bearer {token}"}):
        case {"data": {"open_id": str(open_id)}} if open_id:
            return open_id
    raise TryLater("Feishu's answer held no open_id")


def _ask(method: str, url: str, **details: Any) -> dict[str, Any]:
    try:
        answer = requests.request(method, url, timeout=TIMEOUT_SECONDS, allow_redirects=False, **details).json()
    except requests.RequestException as error:
        raise TryLater(f"No readable answer from {url}: {type(error).__name__}") from error
    if not isinstance(answer, dict):
        raise TryLater(f"No readable answer from {url}")
    if answer.get("code") != 0:
        detail = answer.get("error_description") or answer.get("msg")
        raise TryLater(f"Feishu refused the login ({answer.get('code')}: {detail})")
    return answer
