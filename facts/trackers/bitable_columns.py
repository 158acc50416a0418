"""What the cells of a Bitable row mean, by the admin's mapping."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.feishu import bitable
from connectors.feishu.bitable import Column, Record, Type
from facts.models import TrackerColumns, WorkItem
from facts.sources.health import SourceError

State, Priority = WorkItem.State, WorkItem.Priority

SUITABLE = {
    "title": bitable.WORDS,
    "owner": bitable.PEOPLE,
    "due": bitable.DATES,
    "status": {*bitable.WORDS, Type.CHECKBOX},
    "priority": bitable.WORDS,
    "progress": bitable.WORDS,
    "project": bitable.WORDS,
    "note": bitable.WORDS,
    "depends_on": bitable.LINKS,
}
PRIORITY_WORDS = {
    Priority.CRITICAL: "p0 紧急 非常紧急 特急 最高 极高 重要紧急 重要且紧急 紧急且重要 critical urgent highest blocker",
    Priority.HIGH: "p1 高 较高 高优 重要 重要不紧急 high important",
    Priority.LOW: "p3 p4 低 较低 最低 低优 不重要不紧急 不紧急不重要 low lowest minor trivial",
}
PRIORITIES = {word: priority for priority, words in PRIORITY_WORDS.items() for word in words.split()}


def mapped(mapping: TrackerColumns) -> dict[str, str]:
    """The name of the column for each role that has one."""
    return {role: name for role in SUITABLE if (name := getattr(mapping, role))}


def check_columns(mapping: TrackerColumns, columns: dict[str, Column]) -> None:
    names = mapped(mapping)
    if missing := [name for name in names.values() if name not in columns]:
        message = _("The table has no column %(missing)s. Those that the app can see are: %(found)s.")
        raise SourceError(message % {"missing": _quoted(missing), "found": _quoted(columns)})
    for role, name in names.items():
        if columns[name].type not in SUITABLE[role]:
            wanted = TrackerColumns._meta.get_field(role).verbose_name  # type: ignore[union-attr]
            raise SourceError(_("“%(name)s” is of the wrong type for the %(role)s.") % {"name": name, "role": wanted})
    # Were "done" renamed in the table, every finished row would come back as overdue.
    choices = columns[mapping.status].choices
    closing = f"{mapping.done_values}\n{mapping.cancelled_values}".splitlines()
    if choices and (gone := [each for each in closing if _plain([each]) - _plain(choices)]):
        message = _("The column “%(name)s” has no choice %(missing)s. Its choices are: %(found)s.")
        raise SourceError(message % {"name": mapping.status, "missing": _quoted(gone), "found": _quoted(choices)})


def state_of(row: Record, mapping: TrackerColumns) -> WorkItem.State:
    said = _status(row, mapping)
    if row.is_ticked(mapping.status) or said & _plain(mapping.done_values.splitlines()):
        return State.DONE
    return State.CANCELLED if said & _plain(mapping.cancelled_values.splitlines()) else State.OPEN


def fields_of(row: Record, mapping: TrackerColumns) -> dict[str, Any]:
    due = row.moment(mapping.due)
    local = due and timezone.localtime(due, timezone.get_default_timezone())
    # A row whose time was never set holds midnight, which nobody means as a deadline.
    has_time = mapping.due_has_time and local and (local.hour or local.minute)
    return {
        "title": " ".join(row.text(mapping.title).split()),
        "due_at": due if has_time else None,
        "due_on": local.date() if local and not has_time else None,
        "priority": _priority(row.words(mapping.priority)),
        "project": " ".join(row.text(mapping.project).split()),
        "note": row.text(mapping.note),
        "stage": _stage(_status(row, mapping), mapping),
    }


def done_choice(mapping: TrackerColumns, column: Column) -> str:
    """The first status that means done, as the table spells it: any other spelling would add a choice."""
    word = next(each.strip() for each in mapping.done_values.splitlines() if each.strip())
    return next((choice for choice in column.choices if bare(choice) == bare(word)), word)


def _status(row: Record, mapping: TrackerColumns) -> set[str]:
    """A lookup over several rows gives a text for each, which run together would match nothing."""
    texts = _plain(str(each.get("text", "")) for each in row.values(mapping.status) if isinstance(each, dict))
    repeated = texts - {",", "、"}
    return _plain(row.words(mapping.status)) | (repeated if len(repeated) == 1 else set())


def _stage(said: set[str], mapping: TrackerColumns) -> str:
    stages = {WorkItem.Stage.WAITING: mapping.waiting_values, WorkItem.Stage.NOT_STARTED: mapping.not_started_values}
    return next((stage for stage, words in stages.items() if said & _plain(words.splitlines())), "")


def _priority(labels: list[str]) -> WorkItem.Priority:
    """Whole words only, since 不紧急 holds 紧急. In a label such as "P1-紧急" the number decides."""
    for each in map(bare, labels):
        word = re.sub("优先级|priority", "", each)
        if priority := PRIORITIES.get(word[:2] if re.match(r"p\d(?!\d)", word) else word):
            return priority
    return Priority.NORMAL


def _plain(labels: Iterable[str]) -> set[str]:
    return set(filter(None, map(bare, labels)))


def bare(text: str) -> str:
    """Without the case, spaces and emoji that people dress a label in, unless that is all there is."""
    text = unicodedata.normalize("NFKC", text).casefold().strip()
    return re.sub(r"[\W_]", "", text) or text


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)
