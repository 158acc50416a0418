"""Approved leave, as dates. It is taken back only when Feishu says so, never because a listing lacks it."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from connectors.feishu.approvals import ATTENDANCE_HIDDEN, LEAVE_SCOPE, Absence, Span, leave_spans, read_absences
from facts.log import storable_text
from facts.models import Source
from facts.models.directory import ApprovedLeave, WithdrawnLeave
from facts.sources.health import SourceError
from facts.sources.org_chart import bound_people
from facts.sources.refusals import needing
from facts.sources.upkeep import naming, poll_soon, remark, writing_for
from people.directory import resolve_person_by_channel
from people.models import Leave, Person
from people.models.layers import Channel

Origin = ApprovedLeave.Origin

PEOPLE_A_CALL = 50
DAYS_BACK = 28
# More than this is a wrong data range, and finding them all would spend the budget.
MOST_HIDDEN = 5


def poll(source: Source) -> None:
    today, active = timezone.localdate(), Person.objects.filter(status=Person.Status.ACTIVE).in_bulk()
    days = today - timedelta(days=DAYS_BACK), today + timedelta(days=1)
    people = {open_id: active[person_id] for open_id, person_id in bound_people().items() if person_id in active}
    # Taken before reading, so that an event which arrives meanwhile is not judged by an older listing.
    open_ids = {person.pk: open_id for open_id, person in people.items()}
    held = {entry: open_ids[entry.person_id] for entry in _during(*days) if entry.person_id in open_ids}
    with needing(LEAVE_SCOPE):
        approved, hidden = _read_approved(sorted(people), days, source.cursor.get("hidden", []))
        unlisted = {entry: who for entry, who in held.items() if who not in hidden and not _meets(entry, who, approved)}
        withdrawn = {
            absence
            for batch in _batches(sorted(set(unlisted.values())))
            for absence in read_absences(batch, *days, withdrawn=True)
        }
    with writing_for(source):
        for entry, who in held.items():
            if (entry in unlisted and _meets(entry, who, withdrawn)) or _has_new_dates(entry, who, approved):
                _withdraw(entry)
        for absence in sorted(approved, key=lambda absence: absence.span):
            if (person := people.get(absence.open_id)) and not _covering(person, absence.span).exists():
                _add(person, absence.span, Origin.POLL, absence.approval_id)
    source.cursor["hidden"] = hidden
    remark(source, naming(_("Feishu does not show the leave of:"), [str(people[open_id]) for open_id in hidden]))


def approved(source: Source, open_id: str, code: str, event: Mapping[str, Any]) -> None:
    """One approval sends two events. The one that lists each stretch wins, whichever comes first."""
    if not (person := resolve_person_by_channel(Channel.FEISHU, open_id)):
        return
    spans = leave_spans(event, ZoneInfo(person.timezone))
    origin = Origin.DETAILED_EVENT if event.get("leave_range") else Origin.EVENT
    with writing_for(source):
        told = ApprovedLeave.objects.filter(approval=code)
        is_repeat = told.filter(origin__in=[origin, Origin.DETAILED_EVENT]).exists()
        if is_repeat or WithdrawnLeave.objects.filter(pk=code).exists():
            return
        polled = ApprovedLeave.objects.filter(person=person, origin=Origin.POLL)
        for span in spans:
            told |= polled.filter(starts_at__gte=span.starts_at, ends_at__lte=span.ends_at)
        if not all(map(_is_untouched, told)):
            return
        for entry in told:
            _remove(entry)
        for span in spans:
            _add(person, span, origin, code)


def reverted(source: Source, code: str) -> None:
    with writing_for(source):
        WithdrawnLeave.objects.get_or_create(pk=code)
        for entry in ApprovedLeave.objects.filter(approval=code):
            _remove(entry)
    # The event names nobody, so what a poll found of this leave only a poll can take back.
    poll_soon(source)


def _read_approved(
    open_ids: Sequence[str], days: tuple[date, date], hidden_before: Collection[str]
) -> tuple[set[Absence], list[str]]:
    """One person whom Feishu will not show fails the whole call, so a refused batch is halved until they are found."""
    batches = _batches([open_id for open_id in open_ids if open_id not in hidden_before])
    batches += [[open_id] for open_id in open_ids if open_id in hidden_before]
    absences, hidden = set[Absence](), list[str]()
    while batches:
        batch = batches.pop()
        try:
            absences |= read_absences(batch, *days)
        except ServiceError as error:
            if error.code not in ATTENDANCE_HIDDEN:
                raise
            if half := len(batch) // 2:
                batches += [batch[:half], batch[half:]]
                continue
            hidden += batch
            if len(hidden) > MOST_HIDDEN or len(hidden) == len(open_ids):
                message = _("Feishu does not show people's leave. Check the app's data range in Attendance. %(cause)s")
                raise SourceError(message % {"cause": error}) from error
    return absences, hidden


def _batches(open_ids: Sequence[str]) -> list[Sequence[str]]:
    return [open_ids[start : start + PEOPLE_A_CALL] for start in range(0, len(open_ids), PEOPLE_A_CALL)]


def _during(first: date, last: date) -> QuerySet[ApprovedLeave]:
    start, end = (timezone.make_aware(datetime.combine(day, time())) for day in (first, last + timedelta(days=1)))
    return ApprovedLeave.objects.filter(ends_at__gt=start, starts_at__lt=end)


def _covering(person: Person, span: Span) -> QuerySet[ApprovedLeave]:
    return ApprovedLeave.objects.filter(person=person, starts_at__lte=span.starts_at, ends_at__gte=span.ends_at)


def _meets(entry: ApprovedLeave, open_id: str, absences: Collection[Absence]) -> bool:
    """Whether one of these is the entry's leave. An event's code is not in a listing, so it is known by its dates."""
    return any(
        absence.open_id == open_id
        and (entry.origin != Origin.POLL or absence.approval_id == entry.approval)
        and absence.span.starts_at < entry.ends_at
        and entry.starts_at < absence.span.ends_at
        for absence in absences
    )


def _has_new_dates(entry: ApprovedLeave, open_id: str, absences: Collection[Absence]) -> bool:
    spans = {each.span for each in absences if (each.open_id, each.approval_id) == (open_id, entry.approval)}
    return bool(spans) and Span(entry.starts_at, entry.ends_at) not in spans


def _add(person: Person, span: Span, origin: Origin, approval: str) -> None:
    fields = {"person": person, "starts_at": span.starts_at, "ends_at": span.ends_at}
    leave = Leave.objects.create(**fields)
    ApprovedLeave.objects.create(**fields, leave=leave, origin=origin, approval=storable_text(approval)[:100])


def _withdraw(entry: ApprovedLeave) -> None:
    if entry.origin != Origin.POLL:
        WithdrawnLeave.objects.get_or_create(pk=entry.approval)
    for current in ApprovedLeave.objects.filter(pk=entry.pk):
        _remove(current)


def _remove(entry: ApprovedLeave) -> None:
    """Leave whose dates someone has changed is theirs, and stays."""
    if entry.leave and _is_untouched(entry):
        entry.leave.delete()
    entry.delete()


def _is_untouched(entry: ApprovedLeave) -> bool:
    leave = entry.leave
    return leave is not None and (leave.starts_at, leave.ends_at) == (entry.starts_at, entry.ends_at)
