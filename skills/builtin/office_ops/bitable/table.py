"""A table that this person may use, and a change to one of its rows."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from connectors.feishu import bitable, bitable_rows
from connectors.feishu.bitable import Column
from connectors.feishu.permissions import Right
from skills.builtin.office_ops import access
from skills.builtin.office_ops.bitable.cells import Cell, cell_of, shown, split
from skills.builtin.office_ops.feishu import asking_feishu, check_length
from skills.kit import SkillError
from skills.models import Run

MOST_CHARACTERS = 5000


@dataclass(frozen=True)
class Table:
    base: str
    table_id: str
    title: str
    columns: dict[str, Column]
    is_advanced: bool


def open_table(run: Run, link: str, right: Right) -> Table:
    try:
        address = bitable.table_link(link.strip())
    except ValueError as error:
        raise SkillError(str(error)) from error
    with asking_feishu():
        if (file := access.find_file("bitable", address.token, address.is_wiki)) is None:
            raise SkillError(_("That wiki page is not a Bitable."))
        if is_advanced := bitable_rows.has_advanced_permissions(file.token):
            # Roles hide rows and columns, and the app sees past them. Only those who manage the base see as much.
            right, refusal = Right.MANAGE, _("This Bitable has advanced permissions, so I serve only its managers.")
        elif right == Right.EDIT:
            refusal = _("Feishu does not show that you may edit this.")
        else:
            refusal = _("Feishu does not show that you may read and copy this.")
        access.require(run.person, file, right, refusal)
        columns = bitable.columns(file.token, address.table_id, is_polling=False)
    return Table(file.token, address.table_id, file.title, columns, is_advanced)


def cells_of(run: Run, table: Table, entries: list[str]) -> dict[str, Cell]:
    check_length(_("new content"), "".join(entries), MOST_CHARACTERS, is_required=True)
    cells = {}
    for entry in entries:
        name, _sign, text = split(entry, table.columns, ["="])
        if name in cells:
            raise SkillError(_("%(name)s is given twice.") % {"name": name})
        cells[name] = cell_of(run, name, table.columns[name], text)
    return cells


def describe_addition(table: Table, cells: dict[str, Cell]) -> str:
    lines = [f"{name}: {cell.shown}" for name, cell in cells.items() if cell.shown]
    return "\n".join([_("New row in %(table)s") % {"table": table.title}, *lines])


def describe_change(run: Run, table: Table, record_id: str, cells: dict[str, Cell]) -> str:
    """It holds the present values, so a card no longer matches once someone else has changed them."""
    with asking_feishu():
        record = bitable_rows.find(table.base, table.table_id, record_id)
    if record is None:
        raise SkillError(_("The table has no row %(id)s. Search for the row first.") % {"id": record_id})
    zone, empty = ZoneInfo(run.person.timezone), _("(empty)")
    now = {name: shown(record, name, column, zone) or empty for name, column in table.columns.items()}
    heading = _("Row “%(row)s” of %(table)s") % {"row": next(iter(now.values()))[:100], "table": table.title}
    return "\n".join([heading, *(f"{name}: {now[name]} → {cell.shown or empty}" for name, cell in cells.items())])
