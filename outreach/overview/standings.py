"""All that is known of where an item stands, loaded for many items in a fixed number of queries."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property

from django.db.models import QuerySet
from django.utils import timezone

from concerns.danger import RANK, Danger, Outlook, load_outlook
from concerns.detectors.overdue import due_moment
from concerns.models import Concern, Intent, Turn
from concerns.titles import is_discreet
from facts.models import WorkItem, WorkStatus
from facts.statuses import standing_statuses
from outreach.models import TeamHold
from outreach.overview.holding import current_concerns
from outreach.overview.holds import Holds
from people.company import grouped
from people.models import Person, Policy
from people.worktime import Timetable

# After this long, a remark in a group says nothing about today.
FLAG_LASTS = timedelta(days=7)
# SQLite takes only so many parameters in a query.
MOST_IDS = 10_000
NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass
class Standing:
    item: WorkItem
    now: datetime
    due: datetime | None
    # Open, or closed on someone's word while the source says open.
    concern: Concern | None = None
    turns: list[Turn] = field(default_factory=list)
    escalation: Intent | None = None
    statuses: list[WorkStatus] = field(default_factory=list)
    danger: Danger | None = None
    holds_up: list[WorkItem] = field(default_factory=list)
    holds: list[TeamHold] = field(default_factory=list)

    @property
    def holder(self) -> Person | None:
        return next((turn.person for turn in reversed(self.turns) if turn.blocks_id is None), self.item.owner)

    @property
    def is_reported_done(self) -> bool:
        return self.concern is not None and not self.concern.is_open

    @property
    def is_open(self) -> bool:
        return self.item.state == WorkItem.State.OPEN and not self.is_reported_done

    @property
    def is_overdue(self) -> bool:
        return self.is_open and self.due is not None and self.due < self.now

    @property
    def is_stuck(self) -> bool:
        return self.is_open and self.concern is not None

    @property
    def is_flagged(self) -> bool:
        """A group said that it is at risk, and nobody has said where it stands since."""
        at = self.item.flagged_at
        is_recent = at is not None and self.now - at < FLAG_LASTS and all(each.said_at < at for each in self.statuses)
        return self.is_open and is_recent

    @property
    def may_slip(self) -> bool:
        return bool(self.danger) or (self.is_flagged and not self.is_overdue)

    @property
    def is_at_risk(self) -> bool:
        return self.may_slip or self.is_overdue or self.is_stuck

    @property
    def expected_at(self) -> datetime | None:
        return next((each.expected_at for each in reversed(self.statuses) if each.expected_at), None)

    @property
    def urgency(self) -> tuple[object, ...]:
        """Sorts the most pressing first. What holds up other work takes that work's priority (N12)."""
        priority = max(RANK[each.priority] for each in (self.item, *self.holds_up))
        in_a_chain = bool(self.danger or self.holds_up)
        return not self.is_open, not self.is_at_risk, -priority, not in_a_chain, self.due or NEVER, self.item.pk


class Survey:
    """One look at the company's work. What several lists need is read once."""

    def __init__(self, focus: Collection[str] | None = None) -> None:
        """Danger is worked out for the items whose ids are in `focus`, or for the whole company's."""
        self._focus = focus
        self.now, self.policy, self.holds = timezone.now(), Policy.current(), Holds()
        self._timetable = Timetable(self.policy)

    @cached_property
    def outlook(self) -> Outlook:
        if self._focus is not None and not self._focus:
            return Outlook()
        return load_outlook(self.policy, self.now, self._timetable.of, self._focus)

    def of(self, items: QuerySet[WorkItem]) -> list[Standing]:
        """The most pressing first, and none with a sensitive title or project."""
        found = [each for each in self.of_own(items) if is_discreet(self.policy, each.item.title, each.item.project)]
        return sorted(found, key=lambda each: each.urgency)

    def of_own(self, items: QuerySet[WorkItem]) -> list[Standing]:
        """For a caller that has chosen what to show, in its order."""
        rows = list(items.select_related("owner").prefetch_related("origin"))
        ids = [item.pk for item in rows] if len(rows) <= MOST_IDS else items
        current = current_concerns().filter(item__in=ids)
        concerns = {each.item_id: each for each in current.select_related("holder")}
        live = Turn.objects.filter(concern__in=current, is_over=False)
        turns = grouped((turn.concern_id, turn) for turn in live.select_related("person"))
        sent = Intent.objects.filter(turn__in=live, kind=Intent.Kind.ESCALATE, status=Intent.Status.SENT)
        # The first of them says why the matter went up.
        escalations = {each.concern_id: each for each in sent.only("concern", "reason").reverse()}
        statuses = standing_statuses(ids)
        standings = []
        for item in rows:
            standing = Standing(item, self.now, due_moment(item, self._timetable.of(item.owner_id)))
            standing.statuses = statuses.get(item.pk, [])
            standing.danger = self.outlook.dangers.get(item.pk)
            standing.holds_up = self.outlook.held_up.get(item.pk, [])
            if concern := concerns.get(item.pk):
                concern.item = item
                standing.concern = concern
                standing.turns, standing.escalation = turns.get(concern.pk, []), escalations.get(concern.pk)
                standing.holds = self.holds.on(concern, *(turn.person_id for turn in standing.turns[-1:]))
            standings.append(standing)
        return standings
