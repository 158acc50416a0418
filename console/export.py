"""The history as a spreadsheet. It holds nobody's typed words."""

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
from facts.models import WorkItem

MOST_ROWS = 10_000
# XML cannot hold these, and one of them would make the whole file unreadable.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Row = list[str | int]


def as_xlsx(concerns: QuerySet[Concern]) -> bytes:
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
    for row in _rows(concerns):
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
    }


def _rows(concerns: QuerySet[Concern]) -> Iterator[Row]:
    kinds, states, reasons, steps = (
        {value: str(label) for value, label in each.choices}
        for each in (WorkItem.Kind, Concern.State, Reason, Intent.Kind)
    )
    contacts: defaultdict[int, list[str]] = defaultdict(list)
    levels: defaultdict[int, int] = defaultdict(int)
    for pk, kind, level, status, name, at in Intent.objects.filter(concern__in=concerns).values_list(
        "concern", "kind", "authorization_level", "status", "recipient__display_name", "sent_at"
    ):
        levels[pk] = max(levels[pk], level)
        if status == Intent.Status.SENT:
            contacts[pk].append(f"{_minute(at)} {steps[kind]} → {name}")
    for pk, item, title, kind, owner, department, state, reason, opened, closed in concerns.order_by("-pk").values_list(
        *("pk", "item", "item__title", "item__kind", "owner__display_name", "owner__department__name"),
        *("state", "reason", "opened_at", "closed_at"),
    ):
        yield [
            *(item, title, kinds[kind], owner, department or "", states[state], reasons[reason]),
            *(_minute(opened), _minute(closed), len(contacts[pk]), levels[pk] or "", "; ".join(contacts[pk])),
        ]


def _minute(moment: datetime | None) -> str:
    return f"{moment.astimezone(timezone.get_default_timezone()):%Y-%m-%d %H:%M}" if moment else ""
