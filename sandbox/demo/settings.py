"""The product's settings in a new, empty data folder, with the chat page added."""

import os
import tempfile
from pathlib import Path
from typing import Any

from sandbox.isolation import isolated_environment

os.environ.update(
    isolated_environment(Path(tempfile.mkdtemp(prefix="qinghai-demo-"))),
    DJANGO_SETTINGS_MODULE=__name__,
    FEISHU_EVENTS="websocket",
    QINGHAI_SECRET_KEY="",
)

from qinghai.settings import *  # noqa: F403
from qinghai.settings import MIDDLEWARE, TEMPLATES, UNFOLD

ROOT_URLCONF = "sandbox.demo.urls"
# Cookies ignore the port, so the usual name would log the visitor out of a real install on the same machine.
SESSION_COOKIE_NAME = "demo_sessionid"

_authentication = MIDDLEWARE.index("django.contrib.auth.middleware.AuthenticationMiddleware")
MIDDLEWARE.insert(_authentication + 1, "sandbox.demo.seats.in_the_chosen_seat")

_templates: dict[str, Any] = TEMPLATES[0]
_templates["DIRS"].insert(0, Path(__file__).with_name("templates"))
_templates["OPTIONS"]["context_processors"].append("sandbox.demo.navigation.frame")
UNFOLD["SIDEBAR"] = {"navigation": "sandbox.demo.navigation.sidebar"}
