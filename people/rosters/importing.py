"""Storing a roster, whole or not at all."""

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from simple_history.utils import bulk_create_with_history, get_history_manager_for_model

from people.models import Change, ChannelBinding, Department, Person, Policy
from people.models.layers import Channel
from people.models.person import stranger_id
from people.rosters.columns import RosterError, key
from people.rosters.planning import Entry, Plan, plan_import

FIELDS = [
    "display_name",
    "external_ids",
    "department",
    "team",
    "title",
    "org_level",
    "report_to",
    "status",
    "skill_role",
]


class PlanChanged(RosterError):
    pass


def import_roster(data: bytes, by: User | None = None, expected: str | None = None) -> Plan:
    """`expected` is the digest of the plan that was previewed."""
    try:
        with transaction.atomic():
            # Two imports at once would each add the same newcomers.
            Policy.objects.select_for_update(no_key=True).get(pk=Policy.current().pk)
            plan = plan_import(data)
            if plan.added or plan.updated:
                if expected and expected != plan.digest:
                    raise PlanChanged(_("People's records have changed since that preview. Check this one."))
                _store(plan, by)
            return plan
    except IntegrityError as error:
        raise RosterError(_("Their records clash, and nothing was changed: %(error)s") % {"error": error}) from error


def _store(plan: Plan, by: User | None) -> None:
    entries = [*plan.added, *plan.updated]
    departments = _departments(entries)
    on_record = Person.objects.in_bulk([entry.after["person_id"] for entry in plan.updated])
    added = [_filled(Person(pk=entry.after["person_id"]), entry, departments) for entry in plan.added]
    updated = [_filled(on_record[entry.after["person_id"]], entry, departments) for entry in plan.updated]
    bulk_create_with_history(added, Person, batch_size=500, default_user=by)
    # bulk_update builds an expression for every cell, which takes far longer than this.
    Person.objects.bulk_create(updated, 500, update_conflicts=True, update_fields=FIELDS, unique_fields=["person_id"])
    get_history_manager_for_model(Person).bulk_history_create(updated, batch_size=500, update=True, default_user=by)
    _bind([entry for entry in entries if "open_id" in entry.changed], by)
    Change.objects.create()


def _departments(entries: list[Entry]) -> dict[str, int]:
    """The id for each name in the roster. Those not yet known are added."""
    exact = dict(Department.objects.values_list("name", "pk"))
    alike = {key(name): pk for name, pk in exact.items()}
    for name in dict.fromkeys(entry.after["department"] for entry in entries):
        if name and name not in exact:
            exact[name] = alike[key(name)] = alike.get(key(name)) or Department.objects.create(name=name).pk
    return exact


def _filled(person: Person, entry: Entry, departments: dict[str, int]) -> Person:
    cells = entry.after
    person.display_name, person.team, person.title = cells["name"], cells["team"], cells["title"]
    person.org_level, person.status, person.skill_role = cells["org_level"], cells["status"], cells["skill_role"]
    person.department_id, person.report_to_id = departments.get(cells["department"]), cells["manager"] or None
    person.external_ids |= {column: cells[column] for column in ("staff_number", "email") if cells[column]}
    return person


def _bind(entries: list[Entry], by: User | None) -> None:
    """A replaced account is rare, and a stranger's is too. Those go through `save`, and the rest in bulk."""
    strangers = set(Person.objects.filter(status=Person.Status.PENDING).values_list("pk", flat=True))
    new = []
    for entry in entries:
        person_id, open_id = entry.after["person_id"], entry.after["open_id"]
        if (entry.before and entry.before["open_id"]) or stranger_id(Channel.FEISHU, open_id) in strangers:
            account = {"channel_id": open_id, "chat_id": ""}
            ChannelBinding.objects.update_or_create(person_id=person_id, channel=Channel.FEISHU, defaults=account)
        else:
            new.append(ChannelBinding(person_id=person_id, channel=Channel.FEISHU, channel_id=open_id))
    bulk_create_with_history(new, ChannelBinding, batch_size=500, default_user=by)
