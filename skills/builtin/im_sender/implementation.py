from django.utils import timezone, translation
from django.utils.translation import gettext as _

from outreach import chat
from people.models import Person, Policy
from people.times import when
from people.worktime import working_time
from skills.builtin.im_sender.rules import require_sendable
from skills.calls.runs import locked
from skills.contacts.search import label
from skills.kit import ContactId, SkillError
from skills.models import Run


def send_im_message(run: Run, contact_id: ContactId, text: str) -> str:
    """Pass a message on to a colleague, saying who it is from."""
    recipient, now = Person.objects.get(pk=contact_id), timezone.now()
    with translation.override(recipient.language):
        lead = _("%(sender)s asked me to pass this on. You can write to them directly, or reply to this message.")
        relayed = f"{lead % {'sender': label(run.person)}}\n\n{text}"
    with locked(run):
        if run.is_told_to_stop:
            raise SkillError(_("I have stopped."))
        require_sendable(run)
        chat.relay(run.request.fact, recipient, relayed)
    arrives = working_time(recipient, Policy.current()).next_working(now)
    told = {"name": label(recipient), "text": text, "when": when(arrives, run.person)}
    if arrives > now:
        return _("%(name)s is not at work now, so I will pass it on at %(when)s: %(text)s") % told
    return _("I am passing it on to %(name)s: %(text)s") % told
