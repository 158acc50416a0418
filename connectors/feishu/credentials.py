"""Whether Feishu takes the app's id and secret, as the last request for a token showed."""

from contextlib import suppress

from django.utils.crypto import salted_hmac

from connectors.feishu.app import App
from stages.heartbeats import beat
from stages.models import Heartbeat

NAME = "feishu_credentials"
# The token service's codes for an id or a secret that it does not accept.
WRONG = {10003, 10014}

_unstored: dict[App, bool] = {}


def note(app: App, is_accepted: bool) -> None:
    """From any thread. It needs no database until `store`."""
    _unstored[app] = is_accepted


def store() -> None:
    with suppress(KeyError):
        app, is_accepted = _unstored.popitem()
        beat(NAME, is_accepted, _mark(app))


def are_accepted(app: App) -> bool | None:
    """None until these very credentials have been tried."""
    return Heartbeat.objects.filter(name=NAME, detail=_mark(app)).values_list("is_up", flat=True).first()


def _mark(app: App) -> str:
    return salted_hmac(NAME, f"{app.base_url} {app.app_id} {app.secret}", algorithm="sha256").hexdigest()[:12]
