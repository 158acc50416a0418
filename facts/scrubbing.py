from collections.abc import Iterator
from datetime import datetime

from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext as _

from facts.models import Fact, InboxEntry, WorkItem, WorkStatus
from facts.models.awareness import Errand, MeetingNote
from facts.models.gitlab import GitLabUser
from people.models import Person
from people.models.layers import Channel
from people.privacy import REMOVED, Expiry, Leaver, Scrubber, forget_edits

BLANK_MESSAGE = {"open_id": "", "chat_id": "", "parent_id": "", "mentions": {}, "text": REMOVED}
BLANK_STATUS = {"progress": "", "cause": "", "help_wanted": "", "note": ""}


def old_facts(fact_type: Fact.Type, before: datetime) -> QuerySet[Fact]:
    return Fact.objects.filter(fact_type=fact_type, recorded_at__lt=before)


def promises_of(person: Person) -> QuerySet[WorkItem]:
    """The title of an overheard promise is their own words. Other work belongs to the company."""
    return WorkItem.objects.filter(owner=person).exclude(said_in="")


def _old_events(before: datetime) -> QuerySet[Fact]:
    return old_facts(Fact.Type.EVENT, before).exclude(content={})


def _old_typed(before: datetime) -> QuerySet[Fact]:
    # Of a stranger we hold only the id, by which an admin adds them.
    typed = old_facts(Fact.Type.MESSAGE, before).exclude(person=None)
    return typed.exclude(content__text=REMOVED, content__has_key="text")


def _old_notes(before: datetime) -> QuerySet[MeetingNote]:
    unread = MeetingNote.objects.filter(held_at__lt=before, status=MeetingNote.Status.FAILED)
    return unread.exclude(text__in=["", REMOVED])


def _old_statuses(before: datetime) -> QuerySet[WorkStatus]:
    """That of open work is still wanted, however old."""
    old = WorkStatus.objects.filter(said_at__lt=before).exclude(item__state=WorkItem.State.OPEN, is_withdrawn=False)
    return old.exclude(**BLANK_STATUS)


def _old_errands(before: datetime) -> QuerySet[Errand]:
    """A group's poll removes them after a day, but it may have been switched off."""
    return Errand.objects.filter(said_at__lt=before)


def _delete(rows: QuerySet[Errand]) -> None:
    rows.delete()


def _scrub_typed(facts: QuerySet[Fact]) -> None:
    InboxEntry.objects.filter(fact__in=facts).delete()
    facts.update(content=BLANK_MESSAGE)


def _old_card_notes(before: datetime) -> QuerySet[Fact]:
    return old_facts(Fact.Type.PRESS, before).filter(content__has_key="note").exclude(content__note=REMOVED)


def _scrub_card_notes(presses: QuerySet[Fact]) -> None:
    for pk, content in list(presses.values_list("pk", "content")):
        Fact.objects.filter(pk=pk).update(content=content | {"note": REMOVED})


def _scrub_events(facts: QuerySet[Fact]) -> None:
    InboxEntry.objects.filter(fact__in=facts).delete()
    facts.update(content={})


def _in_use() -> Iterator[tuple[type[Model], Q]]:
    """One that we have given up on counts as read, or its text would stay for good."""
    yield Fact, Q(pk__in=InboxEntry.objects.filter(due_at__isnull=False).values("fact"))


def _objection(person: Person) -> str | None:
    if WorkItem.objects.filter(owner=person, state=WorkItem.State.OPEN).exists():
        return _("They still own open work. Hand it over or close it first.")
    return None


def _erase(leaver: Leaver) -> None:
    person, typed = leaver.person, Fact.objects.filter(fact_type=Fact.Type.MESSAGE)
    presses = Fact.objects.filter(fact_type=Fact.Type.PRESS)
    for open_id in leaver.open_ids:
        # From before their account was bound.
        typed.filter(person=None, content__open_id=open_id).update(person=person)
        _scrub_events(Fact.objects.filter(fact_type=Fact.Type.EVENT, content__icontains=f'"{open_id}"'))
        for pk, content in list(typed.filter(content__mentions__icontains=open_id).values_list("pk", "content")):
            typed.filter(pk=pk).update(content=content | {"mentions": leaver.cut_from(content["mentions"])})
        # A colleague chose them from a card's list.
        for pk, content in list(presses.filter(content__colleague=open_id).values_list("pk", "content")):
            presses.filter(pk=pk).update(content=content | {"colleague": ""})
    _scrub_typed(typed.filter(person=person))
    InboxEntry.objects.filter(fact__person=person, fact__fact_type=Fact.Type.PRESS).delete()
    # These keys hold the account's id. A repeat from an account that is no longer bound is ignored anyway.
    person.facts.filter(source=Channel.TELEGRAM).update(key=None)
    for fact in list(Fact.objects.filter(item__in=promises_of(person), content__has_key="title")):
        Fact.objects.filter(pk=fact.pk).update(content=fact.content | {"title": REMOVED})
    promises_of(person).update(title=REMOVED)
    person.statuses.update(**BLANK_STATUS)
    _scrub_card_notes(person.facts.filter(fact_type=Fact.Type.PRESS, content__has_key="note"))
    forget_edits(GitLabUser, person.accounts.values_list("pk", flat=True))
    person.accounts.update(username="", name="", is_erased=True)


SCRUBBER = Scrubber(
    covers=[
        "Fact",
        "InboxEntry",
        "WorkItem",
        "ItemEvent",
        "MeetingNote",
        "Remark",
        "Errand",
        "PersonEntry",
        "ApprovedLeave",
        "Account",
        "Write",
        "WorkStatus",
    ],
    harmless={
        **dict.fromkeys(["Source", "TrackerColumns", "DepartmentEntry"], "The company's settings."),
        **dict.fromkeys(["WithdrawnLeave", "SeenSignature", "GitLabRecord"], "Ids of things, and not of people."),
    },
    expiries=[
        Expiry("raw events", _old_events, _scrub_events, "QINGHAI_KEEP_EVENTS_DAYS"),
        Expiry("messages received", _old_typed, _scrub_typed),
        Expiry("statuses", _old_statuses, lambda statuses: statuses.update(**BLANK_STATUS)),
        Expiry("notes on cards", _old_card_notes, _scrub_card_notes),
        Expiry("unanswered requests in groups", _old_errands, _delete),
        Expiry("unread meeting notes", _old_notes, lambda notes: notes.update(text=REMOVED)),
    ],
    in_use=_in_use,
    objection=_objection,
    erase=_erase,
)
