"""Which person each row stands for, and whom a manager's cell means."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice

from django.utils.translation import gettext as _

from people.models import ChannelBinding, Person
from people.models.layers import Channel
from people.rosters.columns import RosterError, key, on_row
from people.rosters.reading import Row

IDS = ("person_id", "staff_number", "open_id", "email")

Cells = dict[str, str]


def cells_on_record() -> dict[str, Cells]:
    """Everyone but strangers as a roster would show them, by person_id. The manager is a person_id too."""
    open_ids = dict(ChannelBinding.objects.filter(channel=Channel.FEISHU).values_list("person", "channel_id"))
    people = Person.objects.exclude(status=Person.Status.PENDING).values(
        *("pk", "display_name", "external_ids", "department__name", "team", "title"),
        *("org_level", "report_to", "status", "skill_role"),
    )
    return {
        person["pk"]: {
            "staff_number": str(person["external_ids"].get("staff_number", "")),
            "name": person["display_name"],
            "department": person["department__name"] or "",
            "team": person["team"],
            "title": person["title"],
            "org_level": person["org_level"],
            "manager": person["report_to"] or "",
            "email": str(person["external_ids"].get("email", "")),
            "open_id": open_ids.get(person["pk"], ""),
            "status": person["status"],
            "person_id": person["pk"],
            "skill_role": person["skill_role"],
        }
        for person in people
    }


def index(people: Iterable[Cells], *columns: str) -> dict[str, list[Cells]]:
    found = defaultdict(list)
    for cells in people:
        for value in {key(cells[column]) for column in columns if cells[column]}:
            found[value].append(cells)
    return dict(found)


def references(people: Iterable[Cells]) -> dict[str, list[Cells]]:
    return index(people, "name", "staff_number", "email", "open_id")


def describe(people: Iterable[Cells]) -> str:
    def marks(cells: Cells) -> str:
        return f"{cells['department']} {cells['staff_number'] or cells['email'] or cells['person_id']}".strip()

    return ", ".join(f"{cells['name']} ({marks(cells)})" for cells in islice(people, 10))


def match(rows: list[Row], people: dict[str, Cells]) -> dict[int, str]:
    """The person_id for the number of each row that stands for someone on record."""
    matched, problems = _match_by_ids(rows, people)
    taken = set(matched.values())
    unclaimed = index((cells for person_id, cells in people.items() if person_id not in taken), "name")
    rest = [row for row in rows if row.number not in matched]
    namesakes = Counter(key(row.cells["name"]) for row in rest)
    for row in rest:
        name = key(row.cells["name"])
        found = _likely(row, unclaimed.get(name, []), is_alone=namesakes[name] == 1)
        if len(found) > 1:
            message = _("It could be any of %(people)s. Add a staff number, e-mail or person_id that is on record.")
            problems.append(on_row(row.number, message % {"people": describe(found)}))
        elif found:
            matched[row.number] = found[0]["person_id"]
    if problems := problems or _repeats(rows, matched):
        raise RosterError(*problems)
    return matched


def _match_by_ids(rows: list[Row], people: dict[str, Cells]) -> tuple[dict[int, str], list[str]]:
    indexes = {column: index(people.values(), column) for column in IDS}
    matched, problems = {}, []
    for row in rows:
        given = [(column, key(row.cells[column])) for column in IDS if row.cells.get(column)]
        found = {cells["person_id"]: cells for column, value in given for cells in indexes[column].get(value, [])}
        if len(found) > 1:
            message = _("Its ids belong to different people: %(people)s. Correct the row, or merge them first.")
            problems.append(on_row(row.number, message % {"people": describe(found.values())}))
        elif found and _is_someone_else(row, person := next(iter(found.values()))):
            message = _(
                "Its id is on record for %(people)s. To rename them, add their person_id or open_id to the row."
            )
            problems.append(on_row(row.number, message % {"people": describe([person])}))
        elif found:
            matched[row.number] = next(iter(found))
    return matched, problems


def _is_someone_else(row: Row, person: Cells) -> bool:
    """Staff numbers and addresses are reused and mistyped, and a record carries a login and a manager's notes."""
    proofs = (column for column in ("name", "person_id", "open_id") if person[column])
    return not any(key(row.cells.get(column, "")) == key(person[column]) for column in proofs)


def _likely(row: Row, namesakes: list[Cells], is_alone: bool) -> list[Cells]:
    """A name is weak evidence: no id may differ, and only a row that is a name and no more may change department."""
    ids = [column for column in IDS if row.cells.get(column)]
    possible = [cells for cells in namesakes if not any(cells[column] for column in ids)]
    department = key(row.cells.get("department", ""))
    near = [cells for cells in possible if key(cells["department"]) == department]
    if near or not is_alone:
        return near
    return [cells for cells in possible if not (ids and department and cells["department"])]


def _repeats(rows: list[Row], matched: dict[int, str]) -> list[str]:
    seen: dict[tuple[str, ...], int] = {}
    problems = []
    for row in rows:
        marks: list[tuple[str, ...]] = [(column, key(row.cells[column])) for column in IDS if row.cells.get(column)]
        marks = marks or [("name", key(row.cells["name"]), key(row.cells.get("department", "")))]
        if row.number in matched:
            marks.append(("matched", matched[row.number]))
        if (first := min(seen.setdefault(mark, row.number) for mark in marks)) != row.number:
            message = _("%(name)s cannot be told from row %(first)d. Give each their own staff number, e-mail and ids.")
            problems.append(on_row(row.number, message % {"name": row.cells["name"], "first": first}))
    return problems
