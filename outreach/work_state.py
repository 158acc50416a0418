"""Keeping each person's work state in step with their work and their answers.

Managers read it, so it never names silence, an unconfirmed promise, or sensitive or confidential work.
"""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from concerns.models import Concern
from facts.models import Fact, WorkItem
from outreach.models import Answer
from outreach.policy import sensitive_topic_in
from outreach.statements import conclusion, headline
from people.dialog import absorb_dialog_signal, lift_blocker, withdraw_dialog_signals
from people.models import Policy
from people.writing import add_person_event, list_active_items, note_progress

Meaning, State = Answer.Meaning, WorkItem.State

MOST_ACTIVE_ITEMS = 10


def note_fact(fact: Fact) -> None:
    if fact.fact_type == Fact.Type.ACTIVITY and fact.person_id:
        note_progress(fact.person_id, fact.occurred_at)
    elif fact.fact_type == Fact.Type.ITEM and fact.item and fact.content.keys() & {"title", "owner", "state"}:
        _note_item(fact, fact.item)


def _note_item(fact: Fact, item: WorkItem) -> None:
    source, policy, state = f"fact:{fact.pk}", Policy.current(), fact.content.get("state", State.OPEN)
    if not _may_be_named(item, policy):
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


def note_answer(answer: Answer) -> None:
    """Only the one whose turn it is speaks of their own work. A manager's decision says nothing of theirs."""
    turn, item, source = answer.turn, answer.concern.item, f"answer:{answer.pk}"
    if answer.person_id != turn.person_id or answer.is_delicate or not _may_be_named(item, Policy.current()):
        return
    with translation.override(answer.person.language):
        line = _("“%(title)s”: %(because)s") % {
            "title": headline(item.title),
            "because": conclusion(answer, answer.person),
        }
    absorb_dialog_signal(
        answer.person_id,
        source=source,
        matter=item.pk,
        blocker=line if answer.meaning == Meaning.BLOCKED else "",
        progress=line if answer.meaning in (Meaning.DONE, Meaning.LATER) else "",
    )
    if answer.meaning == Meaning.DONE and turn.blocks_id:
        lift_blocker(turn.blocks_id, source=source, matter=item.pk)


def forget_answer(answer: Answer) -> None:
    for person_id in sorted(filter(None, {answer.person_id, answer.turn.blocks_id})):
        withdraw_dialog_signals(person_id, source=f"answer:{answer.pk}")


def forget_item(item: WorkItem) -> None:
    """For work that has turned out to be something a work state must not name."""
    policy = Policy.current()
    for person_id in _involved(item):
        withdraw_dialog_signals(person_id, matter=item.pk)
        _list_work(person_id, policy)


def _involved(item: WorkItem) -> list[str]:
    """Everyone who has owned it or answered for it, in the order in which their work states are locked."""
    owners = item.facts.filter(fact_type=Fact.Type.ITEM).order_by().values_list("person", flat=True)
    answerers = Answer.objects.filter(concern__item=item).order_by().values_list("person", flat=True)
    return sorted(filter(None, {item.owner_id, *owners.union(answerers)}))


def _ordinary(items: QuerySet[WorkItem]) -> QuerySet[WorkItem]:
    sensitive = Concern.objects.filter(item=OuterRef("pk")).exclude(sensitive_topic="")
    return items.filter(private_title="", is_confirmed=True).exclude(Exists(sensitive))


def _may_be_named(item: WorkItem, policy: Policy) -> bool:
    return not sensitive_topic_in(item.title, policy) and _ordinary(WorkItem.objects.work().filter(pk=item.pk)).exists()


def _list_work(person_id: str, policy: Policy) -> None:
    newest = _ordinary(WorkItem.objects.work().filter(owner=person_id, state=State.OPEN)).order_by(
        "-waiting_since", "pk"
    )
    titles = newest.values_list("title", flat=True)[:MOST_ACTIVE_ITEMS]
    shown = [headline(title) for title in titles if not sensitive_topic_in(title, policy)]
    list_active_items(person_id, shown)
