"""Keeping each person's work state in step with their work.

Managers read it, so it never names an unconfirmed promise, or sensitive or confidential work.
"""

from django.db.models import Exists, OuterRef, QuerySet

from concerns.models import Concern, Turn
from concerns.titles import headline, sensitive_topic_in
from facts.models import Fact, WorkItem
from people.dialog import lift_blocker, withdraw_dialog_signals
from people.models import Policy
from people.writing import add_person_event, list_active_items, note_progress

State = WorkItem.State

MOST_ACTIVE_ITEMS = 10


def note_facts(facts: list[Fact]) -> None:
    # By person, which is the order in which work states are locked.
    for fact in sorted(facts, key=lambda each: each.person_id or ""):
        if fact.fact_type == Fact.Type.ACTIVITY and fact.person_id:
            note_progress(fact.person_id, fact.occurred_at)
        elif fact.fact_type == Fact.Type.ITEM and fact.content.keys() & {"title", "owner", "state"} and fact.item:
            _note_item(fact, fact.item)


def _note_item(fact: Fact, item: WorkItem) -> None:
    source, policy, state = f"fact:{fact.pk}", Policy.current(), fact.content.get("state", State.OPEN)
    if not may_be_named(item, policy):
        forget_item(item)
        return
    # A source's first word on an item has every field, and tells of no change.
    is_a_change = item.facts.filter(fact_type=Fact.Type.ITEM, pk__lt=fact.pk).exists()
    for person_id in _involved(item) if is_a_change else filter(None, [fact.person_id]):
        if is_a_change and (state != State.OPEN or "owner" in fact.content):
            lift_blocker(person_id, source=source, matter=item.pk)
        _list_work(person_id, policy)
    if fact.person_id and fact.content.keys() & {"owner", "state"}:
        add_person_event(fact.person_id, f"item_{state}", source=source, content={"matter": item.pk})
        if state == State.DONE and is_a_change:
            note_progress(fact.person_id, fact.occurred_at)


def forget_item(item: WorkItem) -> None:
    """For work that has turned out to be something a work state must not name."""
    policy = Policy.current()
    for person_id in _involved(item):
        withdraw_dialog_signals(person_id, matter=item.pk)
        _list_work(person_id, policy)


def _involved(item: WorkItem) -> list[str]:
    """Everyone who has owned it or had a turn with it, in the order in which their work states are locked."""
    owners = item.facts.filter(fact_type=Fact.Type.ITEM).order_by().values_list("person", flat=True)
    others = Turn.objects.filter(concern__item=item).order_by().values_list("person", flat=True)
    return sorted(filter(None, {item.owner_id, *owners.union(others)}))


def _ordinary(items: QuerySet[WorkItem]) -> QuerySet[WorkItem]:
    sensitive = Concern.objects.filter(item=OuterRef("pk")).exclude(sensitive_topic="")
    return items.filter(private_title="", is_confirmed=True).exclude(Exists(sensitive))


def may_be_named(item: WorkItem, policy: Policy) -> bool:
    return not sensitive_topic_in(item.title, policy) and _ordinary(WorkItem.objects.filter(pk=item.pk)).exists()


def _list_work(person_id: str, policy: Policy) -> None:
    newest = _ordinary(WorkItem.objects.filter(owner=person_id, state=State.OPEN)).order_by("-waiting_since", "pk")
    titles = newest.values_list("title", flat=True)[:MOST_ACTIVE_ITEMS]
    shown = [headline(title) for title in titles if not sensitive_topic_in(title, policy)]
    list_active_items(person_id, shown)
