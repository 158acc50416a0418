from connectors.feishu.permissions import Right
from skills.builtin.office_ops.bitable.table import cells_of, describe_addition, describe_change, open_table
from skills.hooks import Review
from skills.models import Run
from skills.trust import is_steered


def review(run: Run) -> Review:
    if run.shortcut == "search_records":
        return Review()
    table = open_table(run, run.args["link"], Right.EDIT)
    cells = cells_of(run, table, run.args["cells"])
    if run.shortcut == "update_record":
        return Review(True, describe_change(run, table, run.args["record_id"], cells))
    # A table may notify whoever is named in a row.
    names_others = any(person != run.person for cell in cells.values() for person in cell.people)
    return Review(names_others or is_steered(run), describe_addition(table, cells))
