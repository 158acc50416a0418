import re
from typing import Any

from django.utils.translation import gettext as _

from people.models import Person
from skills.builtin.system_ops.sentences import is_just
from skills.hooks import Review
from skills.kit import SkillError
from skills.machines import fleet
from skills.models import Run

MENTION = re.compile("截|屏幕|桌面|screen", re.I)
CAPTURE = r"(?:屏幕|桌面)?截一?[个张下]?(?:图|屏幕?)|(?:屏幕|桌面)(?:截图)?|(?:take)?a?screenshot|(?:capture)?screen"


def review(run: Run) -> Review:
    if not fleet.find(run.machine).may_capture_screen:
        text = _(
            "Screen capture is off on machine %(name)s. "
            "An admin can turn it on in the console, under Skills > Machines > Allow screen capture."
        )
        raise SkillError(text % {"name": run.machine})
    return Review()


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    return ("screen_capture", {}) if MENTION.search(text) and is_just(CAPTURE, text) else None
