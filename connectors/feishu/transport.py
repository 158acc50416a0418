"""One authorised REST call through the SDK, with every failure turned into a ServiceError."""

import json
import time
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

import requests
from requests_toolbelt import MultipartEncoder

from connectors.errors import BadContent, MaybeTaken, ServiceError, TryLater, never_connected
from connectors.feishu.app import App, configured_app
from connectors.feishu.errors import refusal
from connectors.feishu.usage import count_call

T = TypeVar("T")
TIMEOUT_SECONDS = 10
TOKEN_MARGIN_SECONDS = 600
TOKEN_REFUSED = {99991663, 99991665}


# The SDK's own cache ignores host and secret, and keeps a token that Feishu has refused.
_tokens: dict[App, tuple[str, float]] = {}


def call(
    method: str,
    path: str,
    *,
    query: dict[str, str] | None = None,
    body: dict[str, Any] | None = None,
    is_polling: bool = False,
) -> Any:
    """The `data` of Feishu's answer."""
    answer = _authorised(lambda app, token: _answer(*_request(app, method, path, query, body, token)), is_polling)
    return answer.get("data")


def call_bare(method: str, path: str) -> dict[str, Any]:
    """For the few calls whose answer is not inside `data`."""
    return _authorised(lambda app, token: _answer(*_request(app, method, path, token=token)), is_polling=False)


def upload(path: str, form: Mapping[str, Any]) -> Any:
    def attempt(app: App, token: str) -> dict[str, Any]:
        return _answer(*_request(app, "POST", path, body=MultipartEncoder(form), token=token))

    return _authorised(attempt, is_polling=False).get("data")


def download(path: str, query: dict[str, str], is_polling: bool = True) -> bytes:
    return _authorised(lambda app, token: _file(*_request(app, "GET", path, query, token=token)), is_polling)


def _authorised(attempt: Callable[[App, str], T], is_polling: bool) -> T:
    app = configured_app()
    count_call(is_polling)
    try:
        return attempt(app, _token(app))
    except TryLater as error:
        if error.code not in TOKEN_REFUSED:
            raise
    _tokens.pop(app, None)
    return attempt(app, _token(app))


def _token(app: App) -> str:
    token, good_until = _tokens.get(app, ("", 0.0))
    if token and time.time() < good_until:
        return token
    credentials = {"app_id": app.app_id, "app_secret": app.secret}
    try:
        answer = _answer(*_request(app, "POST", "/auth/v3/tenant_access_token/internal", body=credentials))
    except ServiceError as error:
        retry_after = error.retry_after if isinstance(error, TryLater) else None
        raise TryLater(f"No access token: {error}", error.code, retry_after) from error
    match answer:
        case {"tenant_access_token": str(token), "expire": int(seconds)} if token:
            _tokens[app] = token, time.time() + seconds - TOKEN_MARGIN_SECONDS
            return token
    raise TryLater("No access token: Feishu's answer held none")


@lru_cache(maxsize=1)
def _sdk(base_url: str) -> Any:
    import lark_oapi

    try:
        return lark_oapi.Client.builder().domain(base_url).timeout(TIMEOUT_SECONDS).build()
    except ValueError as error:
        raise TryLater(f"FEISHU_BASE_URL is not usable: {error}") from error


def _request(
    app: App,
    method: str,
    path: str,
    query: dict[str, str] | None = None,
    body: dict[str, Any] | MultipartEncoder | None = None,
    token: str = "",
) -> tuple[int, dict[str, str], bytes]:
    import lark_oapi

    # The SDK's typed calls discard the HTTP status when the body is not JSON, so the request is built by hand.
    request = lark_oapi.BaseRequest()
    request.http_method = lark_oapi.HttpMethod[method]
    request.uri = f"/open-apis{path}"
    request.queries = list((query or {}).items())
    request.body = body
    request.headers = {"Content-Type": getattr(body, "content_type", "application/json; charset=utf-8")}
    if token:
        request.headers["Authorization"] = f"Bearer {token}"
    sdk = _sdk(app.base_url)
    try:
        raw = sdk.request(request).raw
    except UnicodeEncodeError as error:
        raise BadContent("The content is not valid Unicode") from error
    except requests.RequestException as error:
        if never_connected(error):
            raise TryLater(f"Could not connect to {app.base_url}: {error}") from error
        raise MaybeTaken(f"No answer from Feishu: {error}") from error
    except Exception as error:
        # The SDK raises whatever it trips over in a body of the wrong shape.
        raise MaybeTaken(f"Feishu's answer could not be read: {type(error).__name__}") from error
    return raw.status_code, raw.headers, raw.content


def _answer(status: int, headers: dict[str, str], content: bytes) -> dict[str, Any]:
    try:
        answer = json.loads(content)
    except ValueError:
        answer = None
    if not isinstance(answer, dict) or not isinstance(answer.get("code"), int):
        if status == 429:
            raise TryLater("The app is over its request rate (HTTP 429)", retry_after=_retry_after(headers))
        raise MaybeTaken(f"Feishu's answer could not be read: HTTP {status} without a result code")
    if answer["code"] != 0:
        raise refusal(status, answer["code"], str(answer.get("msg", "")), _retry_after(headers))
    return answer


def _file(status: int, headers: dict[str, str], content: bytes) -> bytes:
    # A person's own file may be JSON too, and is then told from a refusal by having a name.
    is_named = any(name.lower() == "content-disposition" for name in headers)
    if status == 200 and (is_named or not content.lstrip().startswith(b"{")):
        return content
    _answer(status, headers, content)
    raise MaybeTaken("Feishu's answer held no file")


def _retry_after(headers: dict[str, str]) -> float | None:
    seconds = {name.lower(): value for name, value in headers.items()}.get("x-ogw-ratelimit-reset", "")
    return float(seconds) if seconds.isdecimal() else None
