import re
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from people.directory import get_person_channel
from people.models import Person, Policy
from skills import trust
from skills.contacts import resolved
from skills.contacts.search import split_name
from skills.hooks import Review
from skills.kit import SkillError
from skills.models import Run

LONGEST_MESSAGE = 2000
BEFORE_A_MESSAGE = r"^|[\s:：,，“\"「]|说|发个?条?消息"
PLEASE = r"(?:请|麻烦)?你?(?:帮我|帮忙|替我)?"
WITH_A_VERB = re.compile(
    PLEASE + r"(?:给|跟|和)(?P<name>\S{1,20}?)(?:发[个条]?消息说?|说一[声下]|说)[\s:：,，]+(?P<text>.+)", re.S
)
NAME_THEN_TEXT = re.compile(PLEASE + r"(?:告诉|转告|通知|提醒)(?:一下)?\s*(?P<rest>.+)", re.S)


def review(run: Run) -> Review:
    require_sendable(run)
    recipient = Person.objects.get(pk=run.args["contact_id"])
    sent = Run.objects.filter(request__in=trust.conversation(run.request), shortcut=run.shortcut, status="done")
    is_a_repeat = not run.request.command and any(each.args == run.args for each in sent)
    is_plainly_wanted = resolved.is_certain(run.request, recipient.pk) and _is_whole_and_theirs(run, recipient)
    return Review(needs_confirmation=is_a_repeat or trust.is_steered(run) or not is_plainly_wanted)


def require_sendable(run: Run) -> None:
    recipient, limit = Person.objects.get(pk=run.args["contact_id"]), Policy.current().daily_relay_limit
    if not 0 < len(run.args["text"].strip()) <= LONGEST_MESSAGE:
        raise SkillError(
            _("A message needs some words, and at most %(limit)d characters.") % {"limit": LONGEST_MESSAGE}
        )
    if recipient.has_left or get_person_channel(recipient) is None:
        raise SkillError(_("I have no way to reach %(name)s.") % {"name": recipient})
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    if run.person.relays.filter(created_at__gte=midnight).count() >= limit:
        raise SkillError(
            _("I can pass on %(limit)d messages a day for you, and today's are used up.") % {"limit": limit}
        )


def _is_whole_and_theirs(run: Run, recipient: Person) -> bool:
    """加班 out of 今天不用加班 is their word but not their message, so it must run from a clear start to the end."""
    start = BEFORE_A_MESSAGE
    # With no model, nothing has understood 告诉王五之前先问我, so there the name alone is no clear start.
    if not run.request.command:
        start += "|" + re.escape(recipient.display_name)
    whole = re.compile(rf"(?:{start}){re.escape(run.args['text'].strip())}[\s。.!！”\"」]*$")
    return any(whole.search(said) for said in trust.own_words(run))


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    if match := WITH_A_VERB.fullmatch(text):
        return "send_im_message", {"contact_id": match["name"], "text": match["text"]}
    if match := NAME_THEN_TEXT.fullmatch(text):
        name, rest = split_name(match["rest"])
        if name and not rest.startswith(("的", "了", "和", "跟", "、")) and (said := rest.lstrip(" :：,，")):
            return "send_im_message", {"contact_id": name, "text": said}
    return None
