from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from connectors.feishu import bitable_rows
from connectors.feishu.bitable import Record
from connectors.feishu.permissions import Right
from skills.builtin.office_ops.bitable.cells import shown
from skills.builtin.office_ops.bitable.filters import conditions_of
from skills.builtin.office_ops.bitable.table import Table, cells_of, describe_addition, describe_change, open_table
from skills.builtin.office_ops.feishu import asking_feishu, writing_to_feishu
from skills.kit import ContactId, Result, SkillError
from skills.models import Run

MOST_ROWS = 50


def search_records(
    run: Run, link: str, where: list[str] | None = None, limit: int = 20, colleagues: list[ContactId] | None = None
) -> Result:
    """Find rows of a table, and learn its columns and their choices."""
    if not 1 <= limit <= MOST_ROWS:
        raise SkillError(_("I can show from 1 to %(most)d rows.") % {"most": MOST_ROWS})
    table = open_table(run, link, Right.VIEW)
    conditions = [each for entry in where or [] for each in conditions_of(run, entry, table.columns)]
    with asking_feishu():
        records, total = bitable_rows.search(table.base, table.table_id, conditions, limit)
    counts = {"table": table.title, "total": total, "shown": len(records)}
    if total > len(records):
        lines = [_("%(table)s: %(total)d rows match, and these are the first %(shown)d.") % counts]
    else:
        lines = [_("%(table)s: %(total)d rows match.") % counts]
    if table.is_advanced and not records:
        lines.append(_("With advanced permissions on, I see every row only if I may manage the Bitable."))
    lines += [_line(table, record, ZoneInfo(run.person.timezone)) for record in records]
    columns = {name: list(column.choices) for name, column in table.columns.items()}
    return Result("\n".join(lines), data={"columns_and_choices": columns})


def add_record(run: Run, link: str, cells: list[str], colleagues: list[ContactId] | None = None) -> str:
    """Add a row to a table."""
    table = open_table(run, link, Right.EDIT)
    new = cells_of(run, table, cells)
    values = {name: cell.value for name, cell in new.items() if cell.value is not None}
    with writing_to_feishu():
        record_id = bitable_rows.add(table.base, table.table_id, run.key, values)
    return _("Added as %(id)s.") % {"id": record_id} + f"\n{describe_addition(table, new)}"


def update_record(
    run: Run, link: str, record_id: str, cells: list[str], colleagues: list[ContactId] | None = None
) -> str:
    """Overwrite some cells of one row."""
    table = open_table(run, link, Right.EDIT)
    new = cells_of(run, table, cells)
    change = describe_change(run, table, record_id, new)
    values = {name: cell.value for name, cell in new.items()}
    with writing_to_feishu():
        bitable_rows.change(table.base, table.table_id, record_id, run.key, values)
    return _("Changed.") + f"\n{change}"


def _line(table: Table, record: Record, zone: ZoneInfo) -> str:
    cells = {name: shown(record, name, column, zone) for name, column in table.columns.items()}
    return " | ".join([record.id, *(f"{name}: {text}" for name, text in cells.items() if text)])
