"""Departments, people, managers and leavers from Feishu's directory."""

from collections.abc import Sequence
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.feishu.directory import ROOT, SCOPE, Member, Unit, read_directory, read_member
from facts.models import Source
from facts.sources import org_chart
from facts.sources.health import SourceError
from facts.sources.refusals import lacking, needing
from facts.sources.upkeep import naming, poll_soon, remark, writing_for
from people.directory import resolve_person_by_channel
from people.models import Person
from people.models.layers import Channel

# People a transaction. On SQLite, button presses wait for it.
BATCH = 50


def poll(source: Source) -> None:
    as_of = timezone.now()
    with needing(SCOPE):
        units, listed = read_directory()
        if not listed:
            raise SourceError(_("The directory lists nobody. Check the contact data range of the Feishu app."))
        if missing := _lacked_by_all(units) | _lacked_by_all(listed):
            raise lacking(*sorted(missing))
        members = [member for member in [*listed, *_unlisted(listed)] if _is_usable(member)]
    units = [unit for unit in units if not unit.missing_scopes]
    with writing_for(source):
        org_chart.put_departments(units)
    for start in range(0, len(members), BATCH):
        with writing_for(source):
            departments = org_chart.linked_departments()
            for member in members[start : start + BATCH]:
                org_chart.put_person(member, departments, as_of)
    with writing_for(source):
        in_circles = org_chart.put_managers(members, as_of)
        org_chart.put_levels(units)
    remark(source, *_findings(members, in_circles))


def person_changed(source: Source, open_id: str) -> None:
    """The event is only a hint to read them again, so the order of events does not matter."""
    as_of = timezone.now()
    if not (member := read_member(open_id)):
        return
    with writing_for(source):
        departments = org_chart.linked_departments()
        has_place = member.unit_id in {ROOT, *departments} and member.leader_id in {"", *org_chart.bound_people()}
        if not (member.has_left or (has_place and _is_usable(member))):
            poll_soon(source)
            return
        org_chart.put_person(member, departments, as_of)
        if org_chart.put_managers([member], as_of):
            poll_soon(source)


def person_left(source: Source, open_id: str, at: datetime) -> None:
    """Believed without asking, since a leaver may drop out of the app's data range."""
    if not (person := resolve_person_by_channel(Channel.FEISHU, open_id)):
        return
    with writing_for(source):
        is_news = org_chart.mark_as_left(person.pk, min(at, timezone.now()))
    if not is_news:
        person_changed(source, open_id)


def _lacked_by_all(rows: Sequence[Unit | Member]) -> frozenset[str]:
    """A field that only some lack is a fault of those records."""
    return frozenset.intersection(*(row.missing_scopes for row in rows)) if rows else frozenset()


def _is_usable(member: Member) -> bool:
    return member.has_left or not member.missing_scopes


def _unlisted(listed: Sequence[Member]) -> list[Member]:
    """Someone whom the listing lacks may have left, or moved while we read, or be out of range. Only Feishu knows."""
    active = set(Person.objects.filter(status=Person.Status.ACTIVE).values_list("pk", flat=True))
    ours = {open_id for open_id, person_id in org_chart.bound_people().items() if person_id in active}
    return [member for open_id in sorted(ours - {each.open_id for each in listed}) if (member := read_member(open_id))]


def _findings(members: Sequence[Member], in_circles: Sequence[str]) -> list[str]:
    people, active = org_chart.bound_people(), list(Person.objects.filter(status=Person.Status.ACTIVE))
    bound, read = set(people.values()), {people.get(member.open_id) for member in members}
    names = {member.name for member in members}
    below_boss = [person for person in active if person.pk in read and person.org_level != Person.OrgLevel.BOSS]
    findings = {
        _("Their manager in Feishu would make a circle, and was not taken over:"): [
            person for person in active if person.pk in in_circles
        ],
        _("No manager is known for:"): [person for person in below_boss if not person.report_to_id],
        _("Feishu's record is incomplete or out of the app's range, so nothing was changed for:"): [
            person for person in active if person.pk in bound and person.pk not in read
        ],
        _("Not bound to Feishu, where someone has the same name, and so perhaps here twice:"): [
            person for person in active if person.pk not in bound and person.display_name in names
        ],
    }
    return [naming(finding, [str(person) for person in found]) for finding, found in findings.items()]
