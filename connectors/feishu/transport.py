"""One authorised REST call through the SDK, with every failure turned into a ServiceError."""

import json
import time
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias, TypeVar

import requests
from django.utils import timezone
from django.utils.translation import gettext_noop as _
from requests_toolbelt import MultipartEncoder

from connectors import clock
from connectors.errors import BadContent, MaybeTaken, ServiceError, TryLater, cause_of, never_connected
from connectors.feishu import credentials, usage
from connectors.feishu.app import App, configured_app
from connectors.feishu.calls import noted
from connectors.feishu.errors import refusal

T = TypeVar("T")
Body: TypeAlias = dict[str, Any] | MultipartEncoder | None
TIMEOUT_SECONDS = 10
TOKEN = "/auth/v3/tenant_access_token/internal"
TOKEN_MARGIN_SECONDS = 600
TOKEN_REFUSED = {99991663, 99991665}


# The SDK's own cache ignores host and secret, and keeps a token that Feishu has refused.
_tokens: dict[App, tuple[str, float]] = {}


class Response(NamedTuple):
    status: int
    # Their names are in lower case.
    headers: dict[str, str]
    content: bytes


def call(
    method: str,
    path: str,
    *,
    query: dict[str, str] | None = None,
    body: dict[str, Any] | None = None,
    is_polling: bool = False,
) -> Any:
    """The `data` of Feishu's answer."""
    return _authorised(method, path, query, lambda: body, _answer, is_polling).get("data")


def call_bare(method: str, path: str) -> dict[str, Any]:
    """For the few calls whose answer is not inside `data`."""
    return _authorised(method, path, None, lambda: None, _answer, is_polling=False)


def upload(path: str, form: Mapping[str, Any]) -> Any:
    return _authorised("POST", path, None, lambda: MultipartEncoder(form), _answer, is_polling=False).get("data")


def download(path: str, query: dict[str, str], is_polling: bool = True) -> bytes:
    return _authorised("GET", path, query, lambda: None, _file, is_polling)


def _authorised(
    method: str,
    path: str,
    query: dict[str, str] | None,
    body: Callable[[], Body],
    read: Callable[[Response], T],
    is_polling: bool,
) -> T:
    """The body is made for each attempt, since a form can be read only once."""
    app = configured_app()
    if is_polling and usage.is_metered(path):
        usage.check_budget()

    def attempt() -> T:
        is_counted = False
        try:
            response = _request(app, method, path, query, body(), _token(app))
            # Feishu does not meter what it answers with 4xx or 5xx.
            is_counted = response.status < 400
        except MaybeTaken:
            is_counted = True
            raise
        finally:
            usage.record_call(is_counted and usage.is_metered(path), is_polling)
        return read(response)

    with noted(method, path):
        try:
            return attempt()
        except TryLater as error:
            if error.code not in TOKEN_REFUSED:
                raise
        _tokens.pop(app, None)
        return attempt()


def _token(app: App) -> str:
    token, good_until = _tokens.get(app, ("", 0.0))
    if token and time.time() < good_until:
        return token
    secrets = {"app_id": app.app_id, "app_secret": app.secret}
    try:
        with noted("POST", TOKEN):
            answer = _answer(_request(app, "POST", TOKEN, body=secrets))
    except ServiceError as error:
        retry_after = error.retry_after if isinstance(error, TryLater) else None
        if error.code in credentials.WRONG:
            credentials.note(app, is_accepted=False)
        raise TryLater(_("No access token: %(cause)s") % {"cause": error}, error.code, retry_after) from error
    match answer:
        case {"tenant_access_token": str(token), "expire": int(seconds)} if token:
            _tokens[app] = token, time.time() + seconds - TOKEN_MARGIN_SECONDS
            credentials.note(app, is_accepted=True)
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
    app: App, method: str, path: str, query: dict[str, str] | None = None, body: Body = None, token: str = ""
) -> Response:
    import lark_oapi
    from lark_oapi.core.http import Transport

    # The SDK's client drops the HTTP status when a body is not JSON, and fails on a downloaded file that is.
    # So the request is built by hand, and given to the transport beneath it.
    request = lark_oapi.BaseRequest()
    request.http_method = lark_oapi.HttpMethod[method]
    request.uri = f"/open-apis{path}"
    request.queries = list((query or {}).items())
    request.body = body
    request.headers = {"Content-Type": getattr(body, "content_type", "application/json; charset=utf-8")}
    if token:
        request.headers["Authorization"] = f"Bearer {token}"
    config, asked_at = _sdk(app.base_url).config, timezone.now()
    try:
        raw = Transport.execute(config, request)
    except UnicodeEncodeError as error:
        raise BadContent(_("The content is not valid Unicode")) from error
    except requests.RequestException as error:
        if never_connected(error):
            raise TryLater(
                _("Could not connect to %(host)s: %(cause)s") % {"host": app.base_url, "cause": cause_of(error)}
            ) from error
        raise MaybeTaken(_("No answer from Feishu: %(cause)s") % {"cause": cause_of(error)}) from error
    headers = {name.lower(): value for name, value in raw.headers.items()}
    clock.compare(app.base_url, headers.get("date", ""), asked_at)
    return Response(raw.status_code, headers, raw.content)


def _answer(response: Response) -> dict[str, Any]:
    if (answer := _envelope(response)) is None:
        if response.status == 429:
            raise TryLater("The app is over its request rate (HTTP 429)", retry_after=_retry_after(response))
        if response.status == 413:
            raise BadContent("The content is too large (HTTP 413)")
        raise MaybeTaken(
            _("Feishu's answer could not be read: HTTP %(status)s without a result code") % {"status": response.status}
        )
    if answer["code"] != 0:
        raise refusal(response.status, answer["code"], str(answer.get("msg", "")), _retry_after(response))
    return answer


def _envelope(response: Response) -> dict[str, Any] | None:
    try:
        answer = json.loads(response.content)
    except (ValueError, RecursionError):
        return None
    return answer if isinstance(answer, dict) and isinstance(answer.get("code"), int) else None


def _file(response: Response) -> bytes:
    # A person's own file may look like a refusal, and is then told from one by having a name.
    if response.status == 200 and ("content-disposition" in response.headers or _envelope(response) is None):
        return response.content
    _answer(response)
    raise MaybeTaken(_("Feishu's answer held no file"))


def _retry_after(response: Response) -> float | None:
    seconds = response.headers.get("x-ogw-ratelimit-reset", "")
    return float(seconds) if seconds.isdecimal() else None
