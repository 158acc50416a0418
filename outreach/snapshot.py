"""The load in load, decide, write: all that the rules need for a batch, in a number of queries that does not grow.

Locks are taken in one order everywhere: people, items, concerns, messages, each by id.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.db import connection, transaction
from django.db.models import F, Q, QuerySet

from concerns import decisions
from concerns.models import Concern, Intent, Turn
from concerns.past import shelves
from concerns.reasons import Reason
from concerns.sources import Sources
from concerns.steps import Plan, write
from facts.inbox import unread_answers
from facts.models import WorkItem, WorkStatus
from outreach.matter import Matter
from outreach.models import Answer, Message, Section
from outreach.notices import kind_of, read_notices
from outreach.wording.words import Words
from people.company import Company, grouped, link, load_company
from people.models import Person


@dataclass
class Snapshot:
    company: Company
    plan: Plan
    sources: Sources = field(default_factory=Sources)
    matters: dict[int, Matter] = field(default_factory=dict)
    notices: list[Intent] = field(default_factory=list)
    # What each unsent notice has to say now, or why it no longer has anything.
    notice_words: dict[int, Words | Reason] = field(default_factory=dict)
    messages: list[Message] = field(default_factory=list)
    # By the message's key, which a message has before it is stored.
    sections: dict[str, list[Section]] = field(default_factory=dict)

    @property
    def intents(self) -> list[Intent]:
        return [*(intent for matter in self.matters.values() for intent in matter.intents), *self.notices]

    def intent(self, intent_id: int) -> Intent:
        return next(each for each in self.intents if each.pk == intent_id)

    def matter_of(self, intent: Intent) -> Matter | None:
        """None for a notice."""
        return self.matters[intent.concern_id] if intent.concern_id else None

    def sections_of(self, message: Message) -> list[Section]:
        return self.sections.setdefault(message.key, [])

    def said_by(self, message: Message) -> list[Intent]:
        """What an unprompted message says. A reply only repeats earlier questions."""
        return [] if message.lane == Message.Lane.REPLY else [each.intent for each in self.sections_of(message)]


@contextmanager
def deciding(**what: Any) -> Iterator[Snapshot]:
    """Load under the lock, let the block decide, and write its steps, in one transaction. It takes what `load` does."""
    with transaction.atomic():
        snapshot = load(lock=True, **what)
        yield snapshot
        write(snapshot.plan)


def lock_recipient(person_id: str) -> Person:
    """All that decides or records a person's messages holds this lock, so their limits hold with many workers."""
    return Person.objects.select_for_update(no_key=True).get(pk=person_id)


def load(
    *,
    concerns: Iterable[int] = (),
    messages: Collection[Message] = (),
    waiting_for: Collection[str] = (),
    intents: QuerySet[Intent] | None = None,
    people: Iterable[str | None] = (),
    lock: bool = False,
) -> Snapshot:
    """These concerns; these messages, read afresh, with their matters; all that waits at the gate for these people;
    and the matters of these intents. `people` are any others whom a decision will name."""
    recipients = {*waiting_for, *(message.recipient_id for message in messages)}
    if lock and connection.features.has_select_for_update:
        list(_locked(Person.objects.filter(pk__in=recipients)).values_list("pk"))
    on_cards = Section.objects.filter(message__in=messages).annotate(concern_id=F("intent__concern"))
    sections: list[Any] = list(on_cards) if messages else []
    wanted = [(each.intent_id, each.concern_id) for each in sections]
    for more in (at_the_gate().filter(recipient__in=waiting_for) if waiting_for else None, intents):
        wanted += [] if more is None else more.values_list("pk", "concern")
    concern_ids = {*concerns, *(concern for _intent, concern in wanted if concern)}
    rows = _read(concern_ids, [intent for intent, concern in wanted if not concern], lock)
    fresh = Message.objects.filter(pk__in=[each.pk for each in messages]).select_related("in_reply_to")
    messages = list(_locked(fresh) if lock else fresh) if messages else []
    company = load_company({*recipients, *people, *(each.sender_id for each in messages), *rows.people()})
    snapshot = _put_together(rows, concern_ids, company)
    snapshot.messages = list(messages)
    link(messages, company.people, "recipient", "sender")
    link(sections, {each.pk: each for each in rows.intents}, "intent")
    link(sections, {each.pk: each for each in messages}, "message")
    snapshot.sections = grouped((each.message.key, each) for each in sections)
    return snapshot


def at_the_gate() -> QuerySet[Intent]:
    """A notice has no concern to look at it again, so a drafted one stays the gate's."""
    return Intent.objects.filter(Q(status=Intent.Status.WAITING) | Q(status=Intent.Status.DRAFTED, concern=None))


def _locked(rows: QuerySet[Any]) -> QuerySet[Any]:
    return rows.select_for_update(no_key=True, of=["self"]).order_by("pk")


PEOPLE_IN = {
    "items": ("owner",),
    "concerns": ("owner", "holder"),
    "turns": ("person", "blocks"),
    "intents": ("recipient", "about", "seat"),
    "answers": ("person", "colleague"),
    "statuses": ("person",),
    "requests": ("person",),
}


@dataclass
class Rows:
    items: list[WorkItem] = field(default_factory=list)
    concerns: list[Concern] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    intents: list[Intent] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    statuses: list[WorkStatus] = field(default_factory=list)

    @property
    def requests(self) -> list[Any]:
        return [item.requested_in for item in self.items if item.requested_in]

    def people(self) -> Iterator[str]:
        for table, names in PEOPLE_IN.items():
            yield from (getattr(row, f"{name}_id") for row in getattr(self, table) for name in names)


def _read(concern_ids: Collection[int], notice_ids: Collection[int], lock: bool) -> Rows:
    rows = Rows()
    if concern_ids:
        theirs = Concern.objects.filter(pk__in=concern_ids).values("item")
        items = WorkItem.objects.filter(pk__in=theirs).select_related("requested_in")
        rows.items = list(_locked(items) if lock else items)
        concerns = Concern.objects.filter(item__in=[item.pk for item in rows.items])
        rows.concerns = list(_locked(concerns) if lock else concerns)
        rows.turns = list(Turn.objects.filter(concern__in=concern_ids))
        rows.intents = list(Intent.objects.filter(concern__in=concern_ids))
        rows.answers = list(Answer.objects.filter(concern__in=[each.pk for each in rows.concerns]))
        rows.statuses = list(WorkStatus.objects.filter(item__in=[item.pk for item in rows.items]))
    if notice_ids:
        rows.intents += Intent.objects.filter(pk__in=notice_ids).select_related("item")
    return rows


def _put_together(rows: Rows, concern_ids: Collection[int], company: Company) -> Snapshot:
    snapshot = Snapshot(company, Plan(company.now))
    if not (rows.concerns or rows.intents):
        return snapshot
    for table, names in PEOPLE_IN.items():
        link(getattr(rows, table), company.people, *names)
    link(rows.concerns, {each.pk: each for each in rows.items}, "item")
    link([*rows.turns, *rows.intents, *rows.answers], {each.pk: each for each in rows.concerns}, "concern")
    link([*rows.intents, *rows.answers], {each.pk: each for each in rows.turns}, "turn")
    link(rows.answers, {each.pk: each for each in rows.intents}, "question")
    link(rows.answers, {each.pk: each for each in rows.statuses}, "status")
    snapshot.sources = Sources.load()
    link(rows.items, snapshot.sources.by_id, "origin")
    snapshot.matters = _matters(rows, concern_ids, snapshot)
    snapshot.notices = [each for each in rows.intents if each.concern_id is None]
    snapshot.notice_words = read_notices(
        [each for each in rows.intents if each.status in Intent.UNSENT and kind_of(each)], company
    )
    decisions.recall(snapshot.plan, [each.concern for each in snapshot.matters.values()], rows.intents)
    return snapshot


def _matters(rows: Rows, concern_ids: Collection[int], snapshot: Snapshot) -> dict[int, Matter]:
    turns, intents = (grouped((each.concern_id, each) for each in table) for table in (rows.turns, rows.intents))
    concerns = grouped((each.item_id, each) for each in rows.concerns)
    answers = grouped((each.concern.item_id, each) for each in rows.answers)
    statuses = grouped((each.item_id, each) for each in rows.statuses)
    asked = {each.recipient_id for each in rows.intents if each.is_standing}
    unread = frozenset(filter(None, unread_answers(asked).values_list("fact__person", flat=True)) if asked else ())
    matters = {
        each.pk: Matter(
            company=snapshot.company,
            plan=snapshot.plan,
            concern=each,
            turns=turns.get(each.pk, []),
            intents=intents.get(each.pk, []),
            sources=snapshot.sources,
            concerns=concerns[each.item_id],
            all_answers=answers.get(each.item_id, []),
            statuses=statuses.get(each.item_id, []),
            unread=unread,
        )
        for each in rows.concerns
        if each.pk in concern_ids
    }
    # Only going live asks about the backlog again.
    if drafted := [m for m in matters.values() if any(each.status == Intent.Status.DRAFTED for each in m.intents)]:
        shelved = shelves([matter.item.pk for matter in drafted])
        for matter in drafted:
            matter.shelf = shelved[matter.item.pk]
    return matters
