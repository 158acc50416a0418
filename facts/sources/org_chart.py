"""Writing the directory's word into the org chart, around whatever people wrote there. Call these in a transaction."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import count
from typing import Any

from django.db.models import Manager

from connectors.feishu.directory import Member, Unit
from facts.log import storable_text
from facts.models.directory import DepartmentEntry, PersonEntry
from people.models import Change, ChannelBinding, Department, Person
from people.models.layers import Channel

Entry = PersonEntry | DepartmentEntry

# Of someone who was here before the directory, it may fill in only what nobody has.
UNWRITTEN = {"display_name": "", "title": "", "status": Person.Status.ACTIVE}


def bound_people() -> dict[str, str]:
    """Person ids by open_id."""
    return dict(ChannelBinding.objects.filter(channel=Channel.FEISHU).values_list("channel_id", "person"))


def linked_departments() -> dict[str, int]:
    return dict(DepartmentEntry.objects.values_list("feishu_id", "department"))


def follow(entry: Entry, **news: Any) -> None:
    """Change each field only if it still holds what the directory last said, even if it is being edited right now."""
    changed = {name: value for name, value in news.items() if value != entry.said.get(name)}
    row = _table(entry).filter(pk=entry.pk)
    if sum(row.filter(**{name: entry.said.get(name)}).update(**{name: value}) for name, value in changed.items()):
        Change.objects.create(person_id=entry.pk if row.model is Person else "")
        row.model.history.bulk_history_create(row, update=True)
    if changed:
        entry.said |= changed
        entry.save(update_fields=["said"])


def relink(link: str, wishes: Mapping[Any, Any]) -> list[Any]:
    """Put the row of each entry under the row it wishes for. Returns the ids of those that would close a circle."""
    if not wishes:
        return []
    above = dict(_table(next(iter(wishes))).values_list("pk", link))
    moving = [entry for entry, wish in wishes.items() if above[entry.pk] == entry.said.get(link) != wish]
    # All let go first, or two who swap places would look like a circle.
    above |= {entry.pk: None for entry in moving}
    granted, followers = dict(wishes), Counter(wishes.values())
    # A circle is cut at its last link, so above whoever has the most people.
    for entry in sorted(moving, key=lambda entry: followers[entry.pk]):
        choices = wishes[entry], entry.said.get(link), None
        granted[entry] = above[entry.pk] = next(each for each in choices if entry.pk not in climb(above, each))
    for entry, target in granted.items():
        follow(entry, **{link: target})
    return [entry.pk for entry in moving if granted[entry] != wishes[entry]]


def climb(above: Mapping[Any, Any], start: Any) -> Iterator[Any]:
    seen = set()
    while start is not None and start not in seen:
        seen.add(start)
        yield start
        start = above.get(start)


def put_departments(units: Sequence[Unit]) -> None:
    """Departments that Feishu has deleted stay, since history and a pilot's settings may point at them."""
    names, entries = _distinct_names(units), DepartmentEntry.objects.in_bulk(field_name="feishu_id")
    for unit in units:
        if unit.id not in entries:
            entries[unit.id] = _link_department(unit, names)
        follow(entries[unit.id], name=_free_name(names[unit.id], entries[unit.id].pk))
    ids = linked_departments()
    relink("parent_id", {entries[unit.id]: ids.get(unit.parent_id) for unit in units})


def put_person(member: Member, departments: Mapping[str, int], as_of: datetime) -> None:
    binding = ChannelBinding.objects.filter(channel=Channel.FEISHU, channel_id=member.open_id).first()
    if member.has_left:
        if binding:
            mark_as_left(binding.person_id, as_of)
        return
    fields = {
        "display_name": _fitted(member.name),
        "title": _fitted(member.title),
        "department_id": departments.get(member.unit_id),
        "status": Person.Status.ACTIVE,
    }
    if binding and (entry := _entry(binding.person_id, as_of)):
        follow(entry, **fields)
    elif not binding and member.has_joined:
        person = Person.objects.create(**fields)
        person.channel_bindings.create(channel=Channel.FEISHU, channel_id=member.open_id)
        PersonEntry.objects.create(person=person, as_of=as_of, said={**fields, "org_level": person.org_level})


def mark_as_left(person_id: str, as_of: datetime) -> bool:
    """False if something newer is known."""
    if entry := _entry(person_id, as_of):
        follow(entry, status=Person.Status.LEFT)
    return entry is not None


def put_managers(members: Sequence[Member], as_of: datetime) -> list[str]:
    """Returns the ids of the people whose manager would close a circle."""
    people = bound_people()
    entries = PersonEntry.objects.filter(as_of=as_of).in_bulk([people.get(member.open_id) for member in members])
    wishes = {
        entry: people.get(member.leader_id)
        for member in members
        if not member.has_left and (entry := entries.get(people.get(member.open_id)))
    }
    return relink("report_to_id", wishes)


def put_levels(units: Sequence[Unit]) -> None:
    """Feishu has no levels, so ours are a guess, made only for people whom the directory added."""
    active, people = Person.objects.filter(status=Person.Status.ACTIVE), bound_people()
    above = dict(active.values_list("pk", "report_to"))
    levels = dict.fromkeys([*above.values(), *(people.get(unit.leader_id) for unit in units)], "team_lead")
    listed = {unit.id for unit in units}
    levels |= {people.get(unit.leader_id): "department_head" for unit in units if unit.parent_id not in listed}
    # The boss hears of dismissals and pay, so having no manager is not enough: most of the company must be below.
    for top, size in Counter([*climb(above, person)][-1] for person in above).most_common(1):
        if size > max(len(above) / 2, 1) and not active.filter(org_level="boss").exclude(pk=top).exists():
            levels[top] = "boss"
    for entry in PersonEntry.objects.filter(person__in=active, said__has_key="org_level"):
        follow(entry, org_level=levels.get(entry.pk, "employee"))


def _entry(person_id: str, as_of: datetime) -> PersonEntry | None:
    entry, _ = PersonEntry.objects.get_or_create(person_id=person_id, defaults={"said": {**UNWRITTEN}, "as_of": as_of})
    return entry if PersonEntry.objects.filter(pk=person_id, as_of__lte=as_of).update(as_of=as_of) else None


def _table(entry: Entry) -> Manager[Any]:
    return Person.objects if isinstance(entry, PersonEntry) else Department.objects


def _distinct_names(units: Sequence[Unit]) -> dict[str, str]:
    """People pick our departments by name, so namesakes are told apart by their parents."""
    names, uses = {unit.id: unit.name for unit in units}, Counter(unit.name for unit in units)
    return names | {
        unit.id: f"{names[unit.parent_id]}/{unit.name}"
        for unit in units
        if uses[unit.name] > 1 and unit.parent_id in names
    }


def _link_department(unit: Unit, names: Mapping[str, str]) -> DepartmentEntry:
    """A department of that name which stands for no other in Feishu is taken to be this one."""
    others = DepartmentEntry.objects.filter(feishu_id__in=names).values("department")
    department = Department.objects.filter(name=_fitted(names[unit.id])).exclude(pk__in=others).first()
    department = department or Department.objects.create(name=_free_name(names[unit.id]))
    fields = {"feishu_id": unit.id, "said": {"name": department.name}}
    return DepartmentEntry.objects.update_or_create(department=department, defaults=fields)[0]


def _free_name(name: str, own_id: int | None = None) -> str:
    others = Department.objects.exclude(pk=own_id) if own_id else Department.objects.all()
    choices = (_fitted(name) if number == 1 else f"{_fitted(name)[:90]} {number}" for number in count(1))
    return next(choice for choice in choices if not others.filter(name=choice).exists())


def _fitted(text: str) -> str:
    return storable_text(text)[:100]
