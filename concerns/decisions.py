"""The record of why. A reason that has not changed is not written again."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import Max, Q

from concerns.models import Concern, Decision, Intent
from concerns.steps import Plan
from people.models import Person

Action = Decision.Action
GIST = ("action", "reason", "person_id", "until")


def record(
    plan: Plan,
    concern: Concern,
    action: Action,
    reason: str,
    person: Person | None = None,
    until: datetime | None = None,
) -> None:
    new = Decision(item_id=concern.item_id, concern=concern, action=action, reason=reason, person=person, until=until)
    _add(plan, concern, new)


def record_for_intent(plan: Plan, intent: Intent, action: Action, reason: str, until: datetime | None = None) -> None:
    concern = intent.concern
    about = {"item_id": concern and concern.item_id, "concern": concern, "intent": intent}
    _add(plan, intent, Decision(action=action, reason=reason, person=intent.recipient, until=until, **about))


def _add(plan: Plan, subject: Concern | Intent, new: Decision) -> None:
    gist = tuple(getattr(new, name) for name in GIST)
    if plan.on_record.get(id(subject)) != gist:
        plan.on_record[id(subject)] = gist
        new.at = plan.now
        plan.add(new)


def recall(plan: Plan, concerns: Collection[Concern], intents: Collection[Intent]) -> None:
    """Load the last reason of each."""
    subjects: dict[tuple[int | None, int | None], Concern | Intent] = {(each.pk, None): each for each in concerns}
    subjects |= {(each.concern_id, each.pk): each for each in intents}
    notices = [each.pk for each in intents if each.concern_id is None]
    theirs = Decision.objects.filter(Q(concern__in=[each.pk for each in concerns]) | Q(intent__in=notices))
    last = theirs.order_by().values("concern", "intent").annotate(last=Max("pk")).values("last")
    for concern_id, intent_id, *gist in Decision.objects.filter(pk__in=last).values_list("concern", "intent", *GIST):
        plan.on_record[id(subjects[concern_id, intent_id])] = tuple(gist)
