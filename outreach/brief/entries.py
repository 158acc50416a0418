"""What qualifies for whose brief (B1)."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256

from django.db.models import Exists, OuterRef, Q, QuerySet

from concerns.danger import Danger, Outlook, live_work, load_outlook
from concerns.detectors.due_soon import is_due_soon
from concerns.detectors.overdue import due_moment
from concerns.lifecycle import open_concerns
from concerns.models import Concern, Turn
from concerns.titles import is_discreet
from facts.models import WorkItem, WorkStatus
from facts.statuses import standing_statuses
from outreach.overview.sight import only_overheard
from people.company import Company, grouped, link, load_company
from people.models import Person
from people.worktime import DAY


@dataclass(frozen=True)
class Entry:
    item: WorkItem
    due: datetime | None
    concern: Concern | None = None
    danger: Danger | None = None
    statuses: Sequence[WorkStatus] = ()
    # The part of the concern that the reader decides on.
    turn: Turn | None = None

    @property
    def precedence(self) -> tuple[object, ...]:
        priority = WorkItem.RANK[self.item.effective_priority]
        return self.danger is None, -priority, self.due is None, self.due, self.item.pk

    def mark(self, reader: Person) -> str:
        """It changes when the entry is worth listing again (B2). What the reader told us is no news to them."""
        state = (
            str(self.item.due),
            self.item.owner_id,
            self.concern and (self.concern.pk, self.concern.holder_id),
            self.danger
            and sorted((each.item.pk, each.why.value) for each in self.danger.causes if _is_news(each.status, reader)),
            [(each.pk, each.words, str(each.expected_at)) for each in self.statuses if _is_news(each, reader)],
        )
        return sha256(repr([each or None for each in state]).encode()).hexdigest()[:16]


def _is_news(status: WorkStatus | None, reader: Person) -> bool:
    return status is None or status.person_id != reader.pk


def load_entries(
    readers: Collection[Person], around: Company, reported: Mapping[str, set[str]], only: Collection[str] | None = None
) -> dict[str, list[Entry]]:
    """By reader, most pressing first, in a number of queries that does not grow.

    `reported` holds, by reader, the items of the reports whose place the brief takes. `only` narrows the items.
    """
    policy, now = around.policy, around.now
    work = live_work() if only is None else live_work().filter(pk__in=only)
    outlook = load_outlook(policy, now, only=only) if policy.notice_danger else Outlook()
    concerns = {each.item_id: each for each in _followed(work)}
    horizon = max(around.hours(each).after(now, policy.due_soon_hours) for each in readers)
    # A day's margin, because the owner's date can be ahead of ours or behind.
    soon = Q(due_at__range=(now, horizon)) | Q(due_on__range=(now.date() - DAY, horizon.date() + DAY))
    wanted = work.filter((soon & Q(owner__in=readers)) | Q(pk__in=[*concerns, *outlook.dangers]))
    items = [each for each in wanted if each.owner_id and is_discreet(policy, each.title, each.project)]
    turns = Turn.objects.filter(concern__in=_followed(work), is_over=False)
    by_concern, statuses = grouped((each.concern_id, each) for each in turns), standing_statuses(wanted)
    holders = (each.holder_id for each in concerns.values())
    company = load_company({*(each.owner_id for each in items), *holders, *(each.person_id for each in turns)})
    link(turns, company.people, "person")
    link(items, company.people, "owner")
    link(concerns.values(), company.people, "holder")
    by_id = {each.pk: each for each in readers}

    def listed(item: WorkItem) -> Iterator[tuple[str, Entry]]:
        assert item.owner
        hours, concern = company.hours(item.owner), concerns.get(item.pk)
        entry = Entry(item, due_moment(item, hours), concern, outlook.dangers.get(item.pk), statuses.get(item.pk, ()))
        # A matter that a colleague has taken over, or holds up, is also their manager's.
        live = by_concern.get(concern.pk, []) if concern else []
        acting = [each.person for each in live if concern and each.person == concern.holder]
        told = {reader for reader, theirs in reported.items() if concern and item.pk in theirs}
        for pk in ({*_managers(entry, [item.owner, *acting], company)} | told) - {item.owner.pk}:
            if reader := by_id.get(pk):
                theirs = [each for each in live if company.manages(reader, each.person)]
                yield pk, replace(entry, turn=next(iter(theirs or live), None))
        if is_due_soon(item, policy, hours, now):
            yield item.owner.pk, replace(entry, concern=None)

    found = grouped(pair for item in items for pair in listed(item))
    return {each.pk: sorted(found.get(each.pk, []), key=lambda entry: entry.precedence) for each in readers}


def _followed(work: QuerySet[WorkItem]) -> QuerySet[Concern]:
    """Not the backlog, which nobody is chasing, nor an overheard promise that its maker has yet to stand by."""
    concerns = open_concerns().filter(~Exists(only_overheard(None).filter(pk=OuterRef("item"))), item__in=work)
    return concerns.exclude(state=Concern.State.BACKLOG)


def _managers(entry: Entry, people: list[Person], company: Company) -> Iterator[str]:
    if not (entry.concern or entry.danger):
        return
    goes_up = entry.item.is_important or (entry.concern and entry.concern.state == Concern.State.STALLED)
    for person in people:
        for line in (company.managers_of(person), [seat.person for seat in company.chain_of(person)]):
            yield from (each.pk for each in (line if goes_up else line[:1]))
