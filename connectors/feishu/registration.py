"""Creating the Feishu app, or adding to it, by a QR code that its owner scans."""

import queue
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import requests
from django.conf import settings

from connectors.errors import TryLater
from connectors.feishu.scopes import Feature

PRESET = {"name": "清海", "desc": "留意停滞的工作，在合适的时间问合适的人。"}
FEISHU_ACCOUNTS = "https://accounts.feishu.cn"
LARK = {"FEISHU_BASE_URL": "https://open.larksuite.com", "FEISHU_ACCOUNTS_URL": "https://accounts.larksuite.com"}
ANSWER_SECONDS = 30
REFUSALS = {"access_denied": "It was declined in Feishu.", "expired_token": "The code was not scanned in time."}


@dataclass(frozen=True)
class Registered:
    # The variables that make Qinghai this app.
    settings: dict[str, str] = field(repr=False)
    # The open_id of whoever scanned the code, if Feishu gave it.
    owner: str


def register(features: Collection[Feature], show: Callable[[str], None], app_id: str = "") -> Registered:
    """Gives `show` the link, and waits until it has been followed. With an `app_id`, that app gains the features."""
    news: queue.SimpleQueue[Any] = queue.SimpleQueue()
    # The SDK's requests have no time-out, so they run on a thread that can be left behind.
    threading.Thread(target=_ask_feishu, args=(features, app_id, news.put), daemon=True).start()
    seconds = ANSWER_SECONDS
    while True:
        try:
            latest = news.get(timeout=seconds)
        except queue.Empty:
            raise TryLater(f"{settings.FEISHU_ACCOUNTS_URL} stopped answering.") from None
        match latest:
            case {"url": link, "expire_in": lasts}:
                show(link)
                seconds += lasts
            case {"client_id": str(new_id), "client_secret": str(secret)}:
                user = latest.get("user_info") or {}
                hosts = LARK if user.get("tenant_brand") == "lark" and _is_feishu() else {}
                return Registered(
                    {"FEISHU_APP_ID": new_id, "FEISHU_APP_SECRET": secret, **hosts}, user.get("open_id", "")
                )
            case _:
                raise TryLater(_in_words(latest))


def _ask_feishu(features: Collection[Feature], app_id: str, tell: Callable[[Any], None]) -> None:
    import lark_oapi

    def every(kind: str) -> list[str]:
        return sorted({name for feature in features for name in getattr(feature, kind)})

    addons = {
        # Or Feishu adds its default template's scopes to these.
        "preset": False,
        "scopes": {"tenant": every("scopes")},
        "events": {"items": {"tenant": every("events")}},
        "callbacks": {"items": every("callbacks")},
    }
    which = {"app_id": app_id} if app_id else {"app_preset": PRESET, "create_only": True}
    host = settings.FEISHU_ACCOUNTS_URL
    hosts = {"domain": host, "lark_domain": LARK["FEISHU_ACCOUNTS_URL"] if _is_feishu() else host}
    try:
        tell(lark_oapi.register_app(on_qr_code=tell, source="qinghai", addons=addons, **which, **hosts))
    except Exception as error:
        tell(error)


def _is_feishu() -> bool:
    """Only Feishu's own host hands a Lark user on to Lark's."""
    return bool(settings.FEISHU_ACCOUNTS_URL == FEISHU_ACCOUNTS)


def _in_words(failure: object) -> str:
    if isinstance(failure, requests.ConnectionError):
        return f"Could not connect to {settings.FEISHU_ACCOUNTS_URL}."
    if code := getattr(failure, "code", ""):
        return REFUSALS.get(code) or f"Feishu refused it: {failure}"
    return f"The answer of {settings.FEISHU_ACCOUNTS_URL} could not be read."
