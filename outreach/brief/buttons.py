"""The buttons of a brief's matters that have no concern. A press opens one, and the usual rules go on from there."""

from datetime import datetime

from django.utils.translation import gettext as _

from concerns import lifecycle
from concerns.core import begin_concern, lock_items
from concerns.danger import live_work
from concerns.models import Intent
from concerns.reasons import Reason
from concerns.steps import Plan, write
from facts.models import Fact
from outreach.answers import Refused
from outreach.answers.questions import AHEAD_OF_TIME
from outreach.answers.taking import FURTHEST_DATE
from outreach.ladder.once import LIVES
from outreach.models import Answer, Message
from outreach.nudging import nudge
from people.company import link, load_company


def prepare_press(message: Message, fact: Fact) -> str | None:
    """Returns the toast, or None if the press is yet to be acted on."""
    do, wanted = (fact.content["value"].get(name) for name in ("do", "matter"))
    if do not in (*AHEAD_OF_TIME, Answer.Meaning.NUDGE) or not isinstance(wanted, int):
        return None
    listings = Intent.objects.filter(sections__message=message, kind=Intent.Kind.BRIEF, concern=None)
    if not ((listing := listings.filter(pk=wanted).first()) and listing.item_id):
        return None
    lock_items([listing.item_id])
    company = load_company([listing.about_id, listing.recipient_id])
    owner, reader = company.people[listing.about_id], company.people[listing.recipient_id]
    item = live_work().filter(pk=listing.item_id, owner=owner).first()
    if item is None or not (company.manages(reader, owner) if do == Answer.Meaning.NUDGE else reader == owner):
        raise Refused(_("This no longer needs an answer from you."))
    if do == Answer.Meaning.NUDGE:
        return nudge(item.pk, reader, fact).splitlines()[0]
    if lifecycle.open_concerns().filter(item=item).exists():
        raise Refused(_("I am following this up already. Please answer on the card that asks about it."))
    if do == Answer.Meaning.LATER and not _has_a_usable_date(fact):
        # Before a concern is opened, whose closing would take the buttons off the card.
        raise Refused(_("Please choose a time in the future, within a year."))
    link([item], company.people, "owner")
    case = begin_concern(item, Reason.DUE_SOON, company, Plan(company.now))
    lifecycle.rest(case, company.now + LIVES[Reason.DUE_SOON])
    write(case.plan)
    listings.filter(pk=listing.pk).update(concern=case.concern, turn=case.turn)
    return None


def _has_a_usable_date(fact: Fact) -> bool:
    if picked := fact.content["until"]:
        return fact.occurred_at < datetime.fromisoformat(picked) <= fact.occurred_at + FURTHEST_DATE
    return "days" in fact.content["value"]
