import re
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from outreach.models import Attachment
from people.models import Person
from skills.builtin.im_sender.rules import require_reachable
from skills.builtin.office_ops import made, times
from skills.builtin.office_ops.feishu import check_length, open_id_of
from skills.hooks import Review
from skills.kit import SkillError
from skills.models import Run

ASKING = re.compile(
    r"(?:请|帮我)?把?(?:刚才|刚刚|这个|这份)(?:的|那个|那份|生成的)*(?:文件|报表|截图)?也?(?:转发|转|发)给(?!我)(?P<name>\S{1,20}?)[吧。]?"
)


def review(run: Run) -> Review:
    recipient = Person.objects.get(pk=run.args["contact_id"])
    open_id_of(recipient)
    require_reachable(run.person, recipient)
    check_length(pgettext("file", "note"), run.args["note"], 1000)
    # With its time, a newer file of the same name cannot take the place of the one on the card.
    lines = [
        _("File: %(name)s, made at %(time)s")
        % {"name": each.name, "time": f"{each.message.created_at.astimezone(times.hours_of(run).zone):%H:%M:%S}"}
        for each in files_for(run)
    ]
    return Review(True, "\n".join(lines))


def files_for(run: Run) -> list[Attachment]:
    if found := made.latest(run.person, run.args["name"]):
        return found
    raise SkillError(_("I have made no such file for you in the last hour. Ask me for it first."))


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    match = ASKING.fullmatch(text.strip())
    return ("send_file_on", {"contact_id": match["name"]}) if match else None
