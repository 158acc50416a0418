"""The Feishu app that Qinghai acts as."""

from dataclasses import dataclass, field

from django.conf import settings
from django.utils.translation import gettext_noop as _

from connectors.errors import TryLater


@dataclass(frozen=True)
class App:
    base_url: str
    app_id: str
    secret: str = field(repr=False)


def configured_app() -> App:
    if not (settings.FEISHU_APP_ID and settings.FEISHU_APP_SECRET):
        raise TryLater(_("Feishu is not configured: set FEISHU_APP_ID and FEISHU_APP_SECRET"))
    return App(settings.FEISHU_BASE_URL, settings.FEISHU_APP_ID, settings.FEISHU_APP_SECRET)
