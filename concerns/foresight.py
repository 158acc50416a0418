"""Acting on danger: the warnings of N11, and the priority that N12 lends to what holds a task up."""

from collections.abc import Collection, Iterator
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from concerns.assessment import urgency_of
from concerns.danger import Cause, Danger, Outlook, foresee, load_work
from concerns.intents import give_notice
from concerns.lifecycle import open_concerns
from concerns.models import Intent
from concerns.reasons import Reason
from concerns.sources import Sources
from concerns.steps import Plan, write
from concerns.titles import headline
from concerns.waking import look_again
from facts.models import WorkItem
from people.company import Company, load_company
from people.models import Person, Policy
from people.worktime import Timetable
from stages.nudges import nudge


def lenders() -> QuerySet[WorkItem]:
    """The items that hold another up, as of the last look ahead."""
    return WorkItem.objects.filter(lent_priority__gt="").order_by()


def look_ahead(policy: Policy, timetable: Timetable, now: datetime) -> None:
    """It takes the same few queries however much is in danger."""
    lent = {each.pk: each for each in lenders()}
    # What held a task up is no less pressing once that task's date has gone by.
    held_up = {each["id"] for item in lent.values() for each in item.holds_up}
    outlook = foresee(load_work(policy, timetable.of), policy, now, even_if_late=held_up)
    _lend_priority(outlook, lent, now)
    if dangers := [each for each in outlook.dangers.values() if now < each.due and each.item.owner_id]:
        _warn(dangers, outlook)


def heed_news(item_ids: Collection[str | None]) -> None:
    """So that no card says that an item holds up work which has ended meanwhile. New danger waits for the scan."""
    held_up = {each["id"] for holds_up in lenders().values_list("holds_up", flat=True) for each in holds_up}
    if not held_up.isdisjoint(item_ids) and (policy := Policy.current()).notice_danger:
        look_ahead(policy, Timetable(policy), timezone.now())


def heed_policy() -> None:
    """With the rule switched off, every item has its own priority again."""
    if not Policy.current().notice_danger:
        _lend_priority(Outlook(), {each.pk: each for each in lenders()}, timezone.now())


def _lend_priority(outlook: Outlook, lent: dict[str, WorkItem], now: datetime) -> None:
    blockers = {blocker.pk: blocker for each in outlook.dangers.values() for blocker in each.blockers}
    plan, changed = Plan(now), []
    for pk, item in (lent | blockers).items():
        held_up = outlook.held_up.get(pk, [])
        holds_up = [{"id": each.pk, "title": headline(each.title)} for each in held_up]
        priority = held_up[0].priority if held_up else ""
        if (item.holds_up, item.lent_priority) != (holds_up, priority):
            plan.set(item, holds_up=holds_up, lent_priority=priority)
            changed.append(pk)
    if changed:
        with transaction.atomic():
            _lock(changed)
            write(plan)
            look_again(open_concerns().filter(item__in=changed))
            nudge()


def _warn(dangers: list[Danger], outlook: Outlook) -> None:
    company, sources = load_company(each.item.owner_id for each in dangers), Sources.load()
    owed = {
        (each.item.pk, each.item.owner_id, reader.pk == each.item.owner_id, str(each.item.due)): (each.item, reader)
        for each in dangers
        for reader in readers_of(each, outlook, company)
        if causes_for(reader, each, sources)
    }
    if not (items := {pk for pk, *_rest in owed.keys() - _given({item.pk for item, _reader in owed.values()})}):
        return
    with transaction.atomic():
        _lock(list(items))
        # Another scan may have warned them meanwhile.
        plan, given = Plan(company.now), _given(items)
        for key, (item, reader) in owed.items():
            if item.pk in items and key not in given:
                about = {"item": item, "about": item.owner, "urgency": urgency_of(item), "content": {"due": key[-1]}}
                give_notice(plan, Intent.Kind.HEADS_UP, reader, Reason.IN_DANGER, **about)
        write(plan)
        nudge()


def _given(item_ids: set[str]) -> set[tuple[str, str | None, bool, str]]:
    """For each due date, one to the owner and one to whoever was their manager then."""
    warnings = Intent.objects.filter(kind=Intent.Kind.HEADS_UP, item__in=item_ids).exclude(status=Intent.Status.DROPPED)
    rows = warnings.values_list("item", "about", "recipient", "content")
    return {(item, owner, reader == owner, content["due"]) for item, owner, reader, content in rows}


def _lock(item_ids: list[str]) -> None:
    list(WorkItem.objects.select_for_update(no_key=True).filter(pk__in=item_ids).order_by("pk").values_list("pk"))


def readers_of(danger: Danger, outlook: Outlook, company: Company) -> Iterator[Person]:
    """Low priority disturbs nobody (N6), and nobody's manager hears of less than high."""
    owner, priority = company.people.get(danger.item.owner_id or ""), outlook.priority_of(danger.item)
    if owner and priority != WorkItem.Priority.LOW:
        yield owner
        if priority in WorkItem.IMPORTANT and (manager := company.manager_of(owner)):
            yield manager


def causes_for(reader: Person, danger: Danger, sources: Sources) -> list[Cause]:
    """Not what they told us themselves, and nothing on the word of a source that is failing."""
    return [
        cause
        for cause in danger.causes
        if not (cause.status and cause.status.person_id == reader.pk) and not sources.is_failing(cause.item)
    ]
