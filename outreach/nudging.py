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
from outreach.overview.holds import Holds, hold_line
from outreach.policy import is_draft_for, is_emergency, why_approval_is_needed, why_unreachable
from outreach.snapshot import deciding
from people.company import Company, link, load_company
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
        if asker == matter.turn.person:
            raise Refused(_("That is with you at the moment, so there is nobody for me to ask."))
        is_to_be_asked = is_new or _may_be_asked(matter)
        if is_to_be_asked:
            _check_reachable(matter.turn.person, matter.company)
        if asker not in [each.person for each in matter.nudges]:
            asked = Answer(concern=matter.concern, turn=matter.turn, person=asker, fact=fact)
            asked.meaning = Answer.Meaning.NUDGE
            matter.all_answers.append(matter.plan.add(asked))
        said = _("I am already following up “%(title)s”, and will tell you what I hear.") % {"title": matter.item.title}
        if is_to_be_asked:
            said = _ask(matter, is_new)
        held = [hold_line(each, asker) for each in Holds().on(matter.concern)[:1]]
        wake_the_workers()
    return "\n".join([" ".join([said, *held]), *status_lines(standing(matter.statuses), asker)])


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
    if item.concerns.filter(reason=Reason.SAID_DONE, closed_revision=item.revision).exists():
        raise Refused(_("“%(title)s” has been reported done, so I have not asked again.") % {"title": item.title})
    case = begin_concern(item, Reason.NUDGED, company, Plan(company.now))
    write(case.plan)
    return case.concern.pk


def _check_reachable(person: Person, company: Company) -> None:
    if why_unreachable(person, company, in_emergency=False):
        raise Refused(_("I cannot reach %(name)s, so I have changed nothing.") % {"name": person})


def _may_be_asked(matter: Matter) -> bool:
    """Nobody is asked twice about one thing, however many colleagues want to know."""
    concern, turn = matter.concern, matter.turn
    if why_approval_is_needed(matter, turn) and not turn.is_approved and concern.state == State.STALLED:
        raise Refused(_("I did not get approval to ask about this, so I have asked nobody."))
    asked = [each.created_at for each in matter.questions(to=turn.person) if each.is_aside]
    is_being_asked = concern.state == State.CONTACTING or (
        concern.state == State.WAITING and concern.holder == turn.person
    )
    is_with_others = turn.blocks or concern.reason == Reason.AWAITING_APPROVAL
    was_just_asked = asked and matter.now - asked[-1] < DAY
    return not (is_being_asked or is_with_others or was_just_asked or is_emergency(matter.item, matter.policy))


def _ask(matter: Matter, is_new: bool) -> str:
    turn = matter.turn
    matter.plan.set(matter.concern, bookmark=bookmarks.resting() if is_new else bookmarks.place(matter))
    moves.put_forward(matter, intend(matter, turn, Intent.Kind.ASK, turn.person, Reason.NUDGED, is_aside=True))
    said = _("I will ask %(name)s about “%(title)s” in their working hours, in your name, and tell you what I hear.")
    return said % {"name": turn.person, "title": matter.item.title}
