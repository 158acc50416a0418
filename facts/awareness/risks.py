"""A remark that plainly puts a known item at risk becomes a flag on it. Who said it, and how, is not kept."""

from datetime import date, datetime, timedelta

from django.utils import translation
from django.utils.translation import gettext as _

from facts.awareness.rules import Worry, worries
from facts.awareness.tiers import is_sensitive
from facts.items import put_item
from facts.matching import holds, is_quoted, name_of, nameable
from facts.models import Fact, Source, WorkItem
from facts.models.awareness import Remark
from facts.models.writes import day_of
from people.deadlines import resolve_deadline
from people.models import Person, Policy
from people.worktime import working_time
from people.writing import lock_work_state, update_work_state

# A group that goes on about one risk flags it once.
SAME_TALK = timedelta(days=1)
IN_THE_GROUP = timedelta(days=30)
MOST_FLAGS = 5


def note_risks(remark: Remark, chat: Source) -> None:
    if not (found := worries(remark.text)):
        return
    policy = Policy.current()
    if is_sensitive(remark.text, policy):
        return
    for worry in found:
        if item := _item_meant(worry, remark, chat, policy):
            _flag(item, remark, chat)


def _item_meant(worry: Worry, remark: Remark, chat: Source, policy: Policy) -> WorkItem | None:
    """The one that it names, or else the one of this group's that it points at by a word and its date: 周五上线."""
    said, subject = name_of(worry.clause), name_of(worry.subject)
    # Managers read the owner's risk flags, so what colleagues may not hear of is never flagged.
    items = nameable().filter(kind__in=(WorkItem.Kind.TASK, WorkItem.Kind.COMMITMENT)).exclude(owner=None)
    titles = {pk: name_of(title) for pk, title in items.values_list("pk", "title")}
    meant = list(items.filter(pk__in=[pk for pk, title in titles.items() if is_quoted(title, said)]))
    due = resolve_deadline(worry.when, remark.said_at, working_time(remark.speaker, policy)) if worry.when else None
    if not meant and due and len("".join(subject)) >= 2:
        alike = items.filter(pk__in=[pk for pk, title in titles.items() if holds(title, subject)])
        meant = [item for item in alike if _is_due_on(item, day_of(due)) and _belongs_here(item, remark, chat)]
    return meant[0] if len(meant) == 1 else None


def _is_due_on(item: WorkItem, day: date) -> bool:
    return item.due is not None and day_of(item.due) == day


def _belongs_here(item: WorkItem, remark: Remark, chat: Source) -> bool:
    if holds(name_of(f"{chat.name} {remark.text}"), name_of(item.project)):
        return True
    spoken = Fact.objects.filter(fact_type=Fact.Type.ACTIVITY, source=chat.label, person=item.owner)
    return spoken.filter(occurred_at__gte=remark.said_at - IN_THE_GROUP).exists()


def _flag(item: WorkItem, remark: Remark, chat: Source) -> None:
    if not item.owner or (item.flagged_at and remark.said_at - item.flagged_at < SAME_TALK):
        return
    put_item(item.pk, {"flagged_at": remark.said_at, "flagged_in": chat.name}, source=chat.label)
    line = _line(item, item.owner, chat, remark.said_at)
    earlier = lock_work_state(item.owner.pk).recent_risk_flags
    update_work_state(item.owner.pk, source=chat.label, recent_risk_flags=[*earlier, line][-MOST_FLAGS:])


def withdraw(said_at: datetime, chat: Source) -> None:
    """The remark was recalled. A flag keeps no speaker, so it is known by its moment and its group."""
    for item in WorkItem.objects.filter(flagged_at=said_at, flagged_in=chat.name):
        put_item(item.pk, {"flagged_at": None, "flagged_in": ""}, source=chat.label)
        if item.owner:
            line, lines = _line(item, item.owner, chat, said_at), lock_work_state(item.owner.pk).recent_risk_flags
            left = [each for each in lines if each != line]
            update_work_state(item.owner.pk, source=chat.label, recent_risk_flags=left)


def _line(item: WorkItem, owner: Person, chat: Source, said_at: datetime) -> str:
    names = {"title": item.title, "group": chat.name, "day": day_of(said_at).isoformat()}
    with translation.override(owner.language):
        return _("“%(title)s” was said to be at risk in %(group)s on %(day)s") % names
