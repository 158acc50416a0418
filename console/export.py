"""The history as a spreadsheet. It holds statuses, and nobody's typed replies."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from io import BytesIO

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from concerns.models import Concern, Intent
from concerns.reasons import Reason
from facts.models import WorkItem, WorkStatus
from facts.statuses import standing_statuses

MOST_ROWS = 10_000
# XML cannot hold these, and one of them would make the whole file unreadable.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Row = list[str | int]


def as_xlsx(concerns: QuerySet[Concern], messages: QuerySet[Intent] | None = None) -> bytes:
    """`messages` are those to list and count, if not all that were sent."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet(_("Outreach history"))
    sheet.freeze_panes = "A2"
    columns = _columns()
    for number, width in enumerate(columns.values(), start=1):
        sheet.column_dimensions[get_column_letter(number)].width = width

    def cell(value: str | int) -> object:
        if isinstance(value, int):
            return value
        text = WriteOnlyCell(sheet, UNWRITABLE.sub("", value))
        # The type keeps "=1+1" from being a formula on opening, and the format when someone edits the cell.
        text.data_type, text.number_format = "s", "@"
        return text

    sheet.append([cell(heading) for heading in columns])
    for row in _rows(concerns, Intent.objects.filter(status=Intent.Status.SENT) if messages is None else messages):
        sheet.append([cell(value) for value in row])
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def _columns() -> dict[str, int]:
    """Each heading, and its width."""
    return {
        _("Item id"): 16,
        _("Title"): 40,
        _("Kind of work"): 14,
        _("Owner"): 14,
        _("Department"): 18,
        _("State"): 20,
        _("Reason"): 40,
        _("Noticed"): 18,
        _("Ended"): 18,
        _("Messages sent"): 14,
        _("Authorization level"): 18,
        _("Who was contacted"): 60,
        _("Current holder"): 14,
        _("The source still says open"): 24,
        _("Latest status"): 60,
    }


def _rows(concerns: QuerySet[Concern], messages: QuerySet[Intent]) -> Iterator[Row]:
    kinds, states, reasons, steps = (
        {value: str(label) for value, label in each.choices}
        for each in (WorkItem.Kind, Concern.State, Reason, Intent.Kind)
    )
    contacts: defaultdict[int, list[str]] = defaultdict(list)
    levels: defaultdict[int, int] = defaultdict(int)
    for pk, kind, level, name, at in messages.filter(concern__in=concerns).values_list(
        "concern", "kind", "authorization_level", "recipient__display_name", "sent_at"
    ):
        levels[pk] = max(levels[pk], level)
        contacts[pk].append(f"{_minute(at)} {steps[kind]} → {name}")
    statuses, yes = standing_statuses(WorkItem.objects.filter(pk__in=concerns.values("item"))), _("Yes")
    for row in concerns.order_by("-pk").values_list(
        *("pk", "item", "item__title", "item__kind", "item__state", "owner__display_name", "owner__department__name"),
        *("holder__display_name", "state", "reason", "opened_at", "closed_at"),
        named=True,
    ):
        is_disputed = row.reason == Reason.SAID_DONE and row.item__state == WorkItem.State.OPEN
        yield [
            *(row.item, row.item__title, kinds[row.item__kind], row.owner__display_name),
            *(row.owner__department__name or "", states[row.state], reasons.get(row.reason, row.reason)),
            *(_minute(row.opened_at), _minute(row.closed_at)),
            *(len(contacts[row.pk]), levels[row.pk] or "", "; ".join(contacts[row.pk])),
            "" if row.closed_at else row.holder__display_name,
            yes if is_disputed else "",
            "\n".join(map(_status, statuses.get(row.item, []))),
        ]


def _status(status: WorkStatus) -> str:
    expected = _("expected by %(when)s") % {"when": _minute(status.expected_at)} if status.expected_at else ""
    return f"{_minute(status.said_at)} {status.person}: " + _("; ").join(filter(None, [status.words, expected]))


def _minute(moment: datetime | None) -> str:
    return f"{moment.astimezone(timezone.get_default_timezone()):%Y-%m-%d %H:%M}" if moment else ""
