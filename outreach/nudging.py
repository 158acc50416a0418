"""S3: asking about an item now, because a colleague wants to know."""

from django.db import transaction
from django.utils.translation import gettext as _

from concerns.core import begin_concern, lock_items
from concerns.intents import intend
from concerns.lifecycle import open_concerns
from concerns.models import Concern, Intent
from concerns.reasons import Reason
from concerns.steps import Plan, write
from facts.models import Fact, WorkItem
from facts.statuses import standing, status_lines
from outreach.answers import Refused
from outreach.ladder import bookmarks, moves
from outreach.ladder.review import review
from outreach.matter import Matter
from outreach.models import Answer
from outreach.policy import is_draft_for, is_emergency, why_unreachable
from outreach.snapshot import deciding
from people.company import link, load_company
from people.models import Person
from people.worktime import DAY
from stages.nudges import nudge as wake_the_workers

State = Concern.State


@transaction.atomic
def nudge(item_id: str, asker: Person, fact: Fact | None) -> str:
    """Returns what to tell the asker. They hear each new status for as long as the matter is open."""
    lock_items([item_id])
    with deciding(concerns=[_concern_on(item_id)], people=[asker.pk]) as snapshot:
        (matter,) = snapshot.matters.values()
        asker, is_new = snapshot.company.people[asker.pk], not matter.intents and matter.concern.topic == Reason.NUDGED
        if not is_new:
            review(matter)
        if not matter.concern.is_open:
            raise Refused(_("That has just been settled or has changed hands. Please ask again if it still matters."))
        if asker not in matter.askers:
            asked = Answer(concern=matter.concern, turn=matter.turn, person=asker, fact=fact)
            asked.meaning = Answer.Meaning.NUDGE
            matter.all_answers.append(matter.plan.add(asked))
        said = _ask_if_due(matter, is_new)
        wake_the_workers()
    return "\n".join([said, *status_lines(standing(matter.statuses), asker)])


def _concern_on(item_id: str) -> int:
    item = WorkItem.objects.get(pk=item_id)
    company = load_company([item.owner_id])
    link([item], company.people, "owner")
    if item.state != WorkItem.State.OPEN or item.owner is None:
        raise Refused(_("This is no longer open, or has another owner by now."))
    if is_draft_for(item.owner, company):
        raise Refused(_("I am not yet switched on to ask %(name)s.") % {"name": item.owner})
    if concern := open_concerns().filter(item=item).first():
        return concern.pk
    if why_unreachable(item.owner, company, in_emergency=False):
        raise Refused(_("I cannot reach %(name)s, so I have changed nothing.") % {"name": item.owner})
    case = begin_concern(item, Reason.NUDGED, company, Plan(company.now))
    write(case.plan)
    return case.concern.pk


def _ask_if_due(matter: Matter, is_new: bool) -> str:
    """Nobody is asked twice about one thing, however many colleagues want to know."""
    concern, turn = matter.concern, matter.turn
    told = {"name": turn.person, "title": matter.item.title}
    asked = [each.created_at for each in matter.questions(to=turn.person) if each.is_aside]
    is_being_asked = concern.state == State.CONTACTING or (
        concern.state == State.WAITING and concern.holder == turn.person
    )
    is_with_others = (
        turn.blocks or concern.reason == Reason.AWAITING_APPROVAL or is_emergency(matter.item, matter.policy)
    )
    if not is_new and (is_being_asked or is_with_others or (asked and matter.now - asked[-1] < DAY)):
        told["name"] = concern.holder
        return _("I am already following up “%(title)s” with %(name)s, and will tell you what I hear.") % told
    matter.plan.set(concern, bookmark=bookmarks.resting() if is_new else bookmarks.place(matter))
    moves.put_forward(matter, intend(matter, turn, Intent.Kind.ASK, turn.person, Reason.NUDGED, is_aside=True))
    return (
        _("I will ask %(name)s about “%(title)s” in their working hours, in your name, and tell you what I hear.")
        % told
    )
