"""What has been decided about an item before, as far as it bears on raising it now."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Subquery, When

from concerns.detectors import Signal
from concerns.lifecycle import open_concerns
from concerns.models import Concern, Decision
from concerns.reasons import Reason
from facts.models import WorkItem
from people.models import Policy

SETTLED_UNTIL_IT_CHANGES = (Reason.SAID_DONE, Reason.DISMISSED, Reason.BACKLOG_IGNORED, Reason.LEFT_AT_THAT)


@dataclass(frozen=True)
class Past:
    # The reason, if the last decision was to leave it alone.
    left_alone_for: str | None = None
    is_settled: bool = False
    was_raised_since_flag: bool = False

    @classmethod
    def of(cls, item: Any) -> "Past":
        """For an item from `unwatched`."""
        return cls(item.left_alone_for, item.is_settled, item.was_raised_since_flag)


def unwatched(items: QuerySet[WorkItem]) -> QuerySet[WorkItem]:
    """Those with no open concern, each with its past."""
    it = OuterRef("pk")
    left_alone = Case(When(action=Decision.Action.LEFT_ALONE, then="reason"))
    last = Decision.objects.filter(item=it).order_by("-pk").values(left_alone_for=left_alone)[:1]
    settlements = Concern.objects.filter(
        Q(reason__in=SETTLED_UNTIL_IT_CHANGES, closed_revision=OuterRef("revision"))
        | Q(reason=Reason.SENSITIVE, owner=OuterRef("owner")),
        item=it,
    )
    items = items.exclude(Exists(open_concerns().filter(item=it)))
    since_flag = Concern.objects.filter(item=it, owner=OuterRef("owner"), opened_at__gte=OuterRef("flagged_at"))
    return items.annotate(
        left_alone_for=Subquery(last), is_settled=Exists(settlements), was_raised_since_flag=Exists(since_flag)
    )


@dataclass(frozen=True)
class Shelf:
    """An item's dealings with the backlog."""

    shelved_at: datetime | None = None
    was_followed: bool = False

    def holds(self, signal: Signal, policy: Policy, as_of: datetime) -> bool:
        """N8: too long late to chase without a manager's word. It stays so until they give it, and then never again."""
        is_old = max(as_of, self.shelved_at or as_of) - signal.late_since > timedelta(days=policy.backlog_days)
        return is_old and not self.was_followed


def shelves(item_ids: Collection[str]) -> dict[str, Shelf]:
    found = dict.fromkeys(item_ids, Shelf())
    record = Decision.objects.filter(item__in=item_ids, reason__in=(Reason.BACKLOG, Reason.BACKLOG_FOLLOWED))
    for item, reason, at in record.values_list("item", "reason", "at"):
        found[item] = Shelf(at, found[item].was_followed or reason == Reason.BACKLOG_FOLLOWED)
    return found
