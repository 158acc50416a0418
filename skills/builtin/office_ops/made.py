"""The files that a skill has just sent to a person, for sending on."""

from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.feishu import files
from outreach.models import Attachment
from people.models import Person
from skills import attachments
from skills.builtin.office_ops.feishu import asking_feishu
from skills.kit import SkillError
from skills.models import Request, Run
from skills.trust import CONVERSATION


def latest(person: Person, name: str = "") -> list[Attachment]:
    """Those of their last run within the hour that gave any, or any with these words in its name."""
    runs = person.runs.filter(status=Run.Status.DONE, ended_at__gte=timezone.now() - CONVERSATION)
    for run in runs.exclude(file_names=[]).order_by("-ended_at", "-pk"):
        if names := [each for each in run.file_names if name.strip().lower() in each.lower()]:
            theirs = Attachment.objects.filter(message__recipient=person, message__sender=None)
            sent = theirs.filter(name__in=names, message__created_at__gte=run.ended_at)
            # A later run may have failed, and still have sent a file of the same name.
            first = {each.name: each for each in sent.select_related("message").order_by("-pk")}
            return [first[each] for each in names if each in first]
    return []


def newer_than_theirs(request: Request) -> tuple[str, bytes] | None:
    """The name and content of the one to attach, unless they point to a file of their own or have sent one since."""
    asked = request.asked_in
    if attachments.of(asked) or (asked and request.person.facts.filter(key=f"feishu:{asked.content.get('parent_id')}")):
        return None
    # A report comes with a chart of it.
    found = sorted(latest(request.person), key=lambda each: each.is_image)
    if not found or attachments.recently_sent(request.person).filter(recorded_at__gte=found[0].message.created_at):
        return None
    return found[0].name, content(found[0])


def content(made: Attachment) -> bytes:
    """Once a file has gone, only Feishu has it."""
    made.refresh_from_db()
    if made.data:
        return bytes(made.data)
    if not made.file_key:
        raise SkillError(_("I no longer have %(name)s. Please ask for it again.") % {"name": made.name})
    with asking_feishu():
        return files.download_own(made.file_key, made.is_image)
