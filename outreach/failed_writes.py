"""S4: telling someone that what they said did not reach the tracker."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from concerns.intents import give_notice
from concerns.models import Intent
from concerns.reasons import Reason
from concerns.steps import Plan, write
from concerns.titles import headline
from facts import inbox
from facts.models import InboxEntry, WorkItem, Write
from outreach.notices import notice
from outreach.wording.words import Words
from people.company import Company


@transaction.atomic
def tell_of(entries: list[InboxEntry]) -> None:
    plan = Plan(timezone.now())
    for fact in inbox.take_all(entries):
        # Not as the notice's own item, or it would wait for as long as that source fails.
        content = {"item": fact.item_id, "reason": fact.content["reason"]}
        if fact.person:
            give_notice(plan, Intent.Kind.UPDATE, fact.person, Reason.WRITE_FAILED, content=content)
    write(plan)


@notice(Reason.WRITE_FAILED, is_verbatim=True)
def _not_written(notices: list[Intent], company: Company) -> list[Words | Reason]:
    items = WorkItem.objects.in_bulk([each.content["item"] for each in notices])
    sentence = _("I could not write what you told me to the tracker. %(why)s Please update it there yourself.")
    return [
        Words(
            headline(items[each.content["item"]].title), sentence % {"why": Write.Reason(each.content["reason"]).label}
        )
        for each in notices
    ]
