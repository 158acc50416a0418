from django.db import transaction
from django.utils.translation import gettext as _

from facts.items import put_item
from facts.matching import open_item_named
from facts.models import WorkItem, WorkStatus
from outreach.answers import Refused
from outreach.nudging import nudge
from outreach.policy import is_draft_for
from people.company import load_company
from people.models import Person
from people.times import when
from skills import requests
from skills.builtin.follow_up.rules import asked_for_by, due_time
from skills.calls.runs import locked
from skills.contacts.search import label
from skills.kit import ContactId, SkillError
from skills.models import Run

__all__ = ["follow_up", "stop_following"]

SOURCE = "request"


def follow_up(run: Run, contact_id: ContactId, deadline: str, title: str) -> str:
    """Make a work item of a colleague's, to be asked about once it is overdue."""
    owner, title = Person.objects.get(pk=contact_id), " ".join(title.split())
    fields = {"title": title, "owner": owner, "due_at": due_time(run)}
    # Asking again moves the date, so that nobody is asked twice about one thing.
    same = asked_for_by(run.person).filter(owner=owner, title=title).first()
    if not same and (known := open_item_named(owner, title)):
        return _follow_what_is_there(run, known)
    put_item(same.pk if same else f"{SOURCE}:{run.key}", fields | {"requested_in": run.request.fact}, source=SOURCE)
    told = {"title": title, "name": label(owner), "when": when(due_time(run), run.person)}
    if is_draft_for(owner, load_company([owner.pk])):
        return (
            _("I have noted “%(title)s” for %(name)s, due %(when)s, but I am not yet switched on to ask them.") % told
        )
    return _("I will follow up “%(title)s” with %(name)s if it is not done by %(when)s, and say that you asked.") % told


def _follow_what_is_there(run: Run, item: WorkItem) -> str:
    """N13: one piece of work is one matter."""
    wish = _("would like it by %(when)s") % {"when": when(due_time(run), run.person)}
    try:
        with transaction.atomic():
            WorkStatus.objects.create(item=item, person=run.person, fact=run.request.fact, progress=wish)
            said = nudge(item.pk, run.person, run.request.fact)
    except Refused as refusal:
        raise SkillError(str(refusal)) from None
    return "\n".join([_("That is on record already, so I have added no second item."), said])


def stop_following(run: Run, title: str) -> str:
    """Withdraw something that this person asked to have followed up."""
    with locked(run):
        # The answer may list all that they have asked for.
        requests.keep_private(run.request)
    theirs = asked_for_by(run.person)
    found = list(theirs.filter(title=title.strip()) or theirs.filter(title__icontains=title.strip()))
    found = found or [item for item in theirs if f"{item.owner}的{item.title}" == title.strip()]
    if len(found) != 1:
        listed = "、".join(f"{item.owner}的{item.title}" for item in found or theirs) or "-"
        raise SkillError(
            _("That is not exactly one of the things you asked me to follow up: %(list)s") % {"list": listed}
        )
    put_item(found[0].pk, {"state": WorkItem.State.CANCELLED}, source=SOURCE)
    return _("I have stopped following up “%(title)s”.") % {"title": found[0].title}
