from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from people.directory import get_person_channel
from people.models import Person, Policy
from skills import trust
from skills.builtin.im_sender import wording
from skills.commands.reading import SLASH
from skills.contacts import resolved
from skills.hooks import Review
from skills.kit import SkillError
from skills.models import Run

LONGEST_MESSAGE = 2000


def review(run: Run) -> Review:
    require_sendable(run)
    recipient = Person.objects.get(pk=run.args["contact_id"])
    sent = Run.objects.filter(request__in=trust.conversation(run.request), shortcut=run.shortcut, status="done")
    is_a_repeat = not run.request.command and any(each.args == run.args for each in sent)
    is_plainly_wanted = resolved.is_certain(run.request, recipient.pk) and _is_whole_and_theirs(run, recipient)
    return Review(needs_confirmation=is_a_repeat or trust.is_steered(run) or not is_plainly_wanted)


def require_sendable(run: Run) -> None:
    if not 0 < len(run.args["text"].strip()) <= LONGEST_MESSAGE:
        raise SkillError(
            _("A message needs some words, and at most %(limit)d characters.") % {"limit": LONGEST_MESSAGE}
        )
    require_reachable(run.person, Person.objects.get(pk=run.args["contact_id"]))


def require_reachable(sender: Person, recipient: Person) -> None:
    limit = Policy.current().daily_relay_limit
    if recipient.has_left or get_person_channel(recipient) is None:
        raise SkillError(_("I have no way to reach %(name)s.") % {"name": recipient})
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    # Notices to a team, which have a button, have a limit of their own.
    if sender.relays.filter(created_at__gte=midnight, buttons=[], attachment=None).count() >= limit:
        raise SkillError(
            _("I can pass on %(limit)d messages a day for you, and today's are used up.") % {"limit": limit}
        )


def _is_whole_and_theirs(run: Run, recipient: Person) -> bool:
    request, text = run.request, run.args["text"].strip()
    if SLASH.fullmatch(request.text):
        return True
    names = [
        recipient.display_name,
        *(search.args["query"] for search in request.runs.filter(shortcut="search_contacts")),
    ]
    return wording.is_all_of_it(request.text, names, text, was_understood=not request.command)


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    found = wording.read(text)
    return found and ("send_im_message", {"contact_id": found[0], "text": found[1]})
