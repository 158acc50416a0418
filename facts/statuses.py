"""Finding and showing where work stands. Every card, page and list goes by this (S2)."""

from collections.abc import Iterable, Sequence

from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _

from facts.models import WorkItem, WorkStatus
from people.company import grouped
from people.models import Person
from people.times import when

# Sent with a `status` that is withdrawn because its remark was recalled. The cards that showed it are in a layer above.
recalled = Signal()


def standing(statuses: Iterable[WorkStatus]) -> list[WorkStatus]:
    """Of one item's statuses, oldest first: the newest, and before it the last with words if that is only a date."""
    shown = [each for each in statuses if not each.is_withdrawn and (each.words or each.expected_at)]
    with_words = [each for each in shown if each.words]
    return shown[-1:] if shown[-1:] == with_words[-1:] else with_words[-1:] + shown[-1:]


def standing_statuses(items: Iterable[str] | QuerySet[WorkItem]) -> dict[str, list[WorkStatus]]:
    """By item id, in one query. An item with none is left out."""
    rows = WorkStatus.objects.filter(item__in=items, is_withdrawn=False).select_related("person")
    return {
        item: shown
        for item, all_ in grouped((each.item_id, each) for each in rows).items()
        if (shown := standing(all_))
    }


def gist(status: WorkStatus, reader: Person) -> str:
    expected = _("expected by %(when)s") % {"when": when(status.expected_at, reader)} if status.expected_at else ""
    return _("; ").join(filter(None, [status.words, expected]))


def status_lines(statuses: Sequence[WorkStatus], reader: Person) -> list[str]:
    """Each with who said so and when."""
    return [
        _("%(name)s, %(when)s: %(status)s")
        % {"name": each.person, "when": when(each.said_at, reader), "status": gist(each, reader)}
        for each in statuses
    ]
