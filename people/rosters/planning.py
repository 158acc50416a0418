"""Working out what a roster would change. Nothing is written here."""

import hashlib
import json
import re
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from people.models.person import new_person_id
from people.rosters.columns import CHOICES, HEADERS, RosterError, choice_named, key, on_row, tidy
from people.rosters.matching import IDS, Cells, cells_on_record, describe, match, references
from people.rosters.reading import Row, read_roster

LONGEST_CELL = 100
# An empty cell in any other column leaves what is on record.
CLEARED_BY_EMPTY = ("department", "team", "title", "manager")
SHAPES = {"person_id": r"[\w.-]{1,64}", "open_id": r"ou_[\w-]+", "staff_number": r"(?!\d\.\d+[eE]\+\d+\Z).+"}
NEWCOMER = dict.fromkeys(HEADERS, "") | {"org_level": "employee", "status": "active"}


@dataclass(frozen=True)
class Entry:
    row: int
    before: Cells | None
    after: Cells

    @property
    def changed(self) -> list[str]:
        return [column for column in HEADERS if self.after[column] != (self.before or NEWCOMER)[column]]


@dataclass(frozen=True)
class Plan:
    added: list[Entry]
    updated: list[Entry]
    unchanged: int
    ignored_columns: list[str]
    # Everyone's name afterwards, by person_id.
    names: dict[str, str]

    @property
    def digest(self) -> str:
        """Of what it would replace. A newcomer's id is drawn afresh for each plan."""
        replaced = [[entry.row, [(entry.before or {}).get(each) for each in entry.changed]] for entry in self.updated]
        return hashlib.sha256(json.dumps([[entry.row for entry in self.added], replaced]).encode()).hexdigest()

    def __str__(self) -> str:
        counts = {"added": len(self.added), "updated": len(self.updated), "unchanged": self.unchanged}
        return _("%(added)d added, %(updated)d changed, %(unchanged)d unchanged.") % counts


def plan_import(data: bytes) -> Plan:
    roster = read_roster(data)
    if problems := [on_row(row.number, problem) for row in roster.rows for problem in _problems(row)]:
        raise RosterError(*problems)
    people = cells_on_record()
    matched = match(roster.rows, people)
    entries = [_entry(row, people.get(matched.get(row.number, ""))) for row in roster.rows]
    people |= {entry.after["person_id"]: entry.after for entry in entries}
    if problems := _link_managers(roster.rows, entries, people) or _circles(entries, people):
        raise RosterError(*problems)
    added = [entry for entry in entries if entry.before is None]
    updated = [entry for entry in entries if entry.before and entry.changed]
    names = {person_id: cells["name"] for person_id, cells in people.items()}
    return Plan(added, updated, len(entries) - len(added) - len(updated), roster.ignored_columns, names)


def _problems(row: Row) -> list[str]:
    problems = [] if row.cells["name"] else [_("The name is missing.")]
    for column, text in row.cells.items():
        if len(text) > LONGEST_CELL:
            problems.append(_("“%(text)s…” is over %(most)d characters.") % {"text": text[:20], "most": LONGEST_CELL})
        elif not text:
            continue
        elif column in CHOICES and choice_named(column, text) is None:
            choices = ", ".join("/".join(each.split("|")[:2]) for each in CHOICES[column].values())
            problems.append(_("“%(text)s” is not one of %(choices)s.") % {"text": text, "choices": choices})
        elif not _is_well_formed(column, text):
            problems.append(_("“%(text)s” is not a valid %(column)s.") % {"text": text, "column": column})
    return problems


def _is_well_formed(column: str, text: str) -> bool:
    if column == "email":
        try:
            validate_email(text)
        except ValidationError:
            return False
    return column not in SHAPES or re.fullmatch(SHAPES[column], text) is not None


def _entry(row: Row, before: Cells | None) -> Entry:
    after = dict(before or NEWCOMER | {"person_id": row.cells.get("person_id") or new_person_id()})
    for column, text in row.cells.items():
        if column in ("manager", "person_id") or not (text or column in CLEARED_BY_EMPTY):
            continue
        plain = key if column in (*IDS, "department") else tidy
        if column in CHOICES:
            after[column] = str(choice_named(column, text))
        elif plain(text) != plain(after[column]):
            after[column] = text
    return Entry(row.number, before, after)


def _link_managers(rows: list[Row], entries: list[Entry], people: dict[str, Cells]) -> list[str]:
    known, problems = references(people.values()), []
    for row, entry in zip(rows, entries, strict=True):
        if (text := row.cells.get("manager")) is None:
            continue
        found = [people[text]] if text in people else known.get(key(text), [])
        found = [cells for cells in found if cells["status"] == "active"] or found
        if len(found) > 1:
            message = _("The manager “%(text)s” could be any of %(people)s. Give a staff number or e-mail instead.")
            problems.append(on_row(row.number, message % {"text": text, "people": describe(found)}))
        elif found or not text:
            entry.after["manager"] = found[0]["person_id"] if found else ""
        else:
            message = _("The manager “%(text)s” is neither in the file nor on record.")
            problems.append(on_row(row.number, message % {"text": text}))
    return problems


def _circles(entries: list[Entry], people: dict[str, Cells]) -> list[str]:
    rows = {entry.after["person_id"]: entry.row for entry in entries}
    reached_from: dict[str, str] = {}
    problems = []
    for start in rows:
        path, person_id = [], start
        while person_id in people and person_id not in reached_from:
            reached_from[person_id] = start
            path.append(person_id)
            person_id = people[person_id]["manager"]
        if reached_from.get(person_id) == start and person_id in path:
            circle = path[path.index(person_id) :]
            names = " → ".join(people[each]["name"] for each in [*circle, person_id])
            row = min((rows[each] for each in circle if each in rows), default=rows[start])
            problems.append(on_row(row, _("These report to each other in a circle: %(names)s.") % {"names": names}))
    return problems
