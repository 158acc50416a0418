from django.utils import timezone
from django.utils.translation import gettext as _

from outreach import chat
from people.models import Person, Policy
from people.speaking import as_for
from people.worktime import working_time
from skills import sending
from skills.builtin.office_ops import made, times
from skills.builtin.office_ops.feishu import listed
from skills.builtin.office_ops.pass_file.rules import files_for
from skills.calls.runs import locked
from skills.contacts.search import label
from skills.kit import ContactId, SkillError
from skills.models import Run


def send_file_on(run: Run, contact_id: ContactId, note: str = "", name: str = "") -> str:
    """Send a colleague the files that were just made for the person, saying who they are from."""
    recipient, now = Person.objects.get(pk=contact_id), timezone.now()
    files = {each.name: made.content(each) for each in files_for(run)}
    with as_for(recipient):
        lead = _("%(sender)s asked me to send you %(files)s. To answer, please write to them directly.")
        lead %= {"sender": label(run.person), "files": listed(files)}
    with locked(run):
        if run.is_told_to_stop:
            raise SkillError(_("I have stopped."))
        chat.relay(run.request.fact, recipient, f"{lead}\n\n{note}".strip())
        for file_name, data in files.items():
            sending.relay_file(run.request.fact, recipient, file_name, data)
    arrives = working_time(recipient, Policy.current()).next_working(now).astimezone(times.hours_of(run).zone)
    told = {"name": label(recipient), "files": listed(files), "when": times.moment_words(arrives)}
    if arrives > now:
        return _("%(name)s is not at work now, so I will send %(files)s at %(when)s.") % told
    return _("I am sending %(files)s to %(name)s.") % told
