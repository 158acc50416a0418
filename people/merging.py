"""Making one record of two that stand for the same person."""

from collections.abc import Iterable
from typing import Any

from django.db import IntegrityError, models, transaction
from django.utils.translation import gettext as _

from people.models import ChannelBinding, EscalationStop, ManagerNotes, Person, WorkState
from people.models.layers import Channel
from people.models.org import upwards
from people.writing import WORK_STATE_FIELDS, add_person_event, fill_gaps

NOTES = ("summary", "long_term_observations", "collaboration_guidance")
# Here a blank means that nothing is known. Anywhere else it is a choice: no skill role, or the company's hours.
FILLED_IF_BLANK = (
    *("user_id", "department_id", "team", "title", "company_role", "tone_hint"),
    *("work_style", "communication_style", "preferences", "strengths", "risks"),
    *("responsibilities", "owned_projects", "decision_scope"),
)


class CannotMerge(Exception):
    """The message says why, and what to do first."""


def check_merge(kept: Person, duplicate: Person) -> None:
    if kept == duplicate:
        raise CannotMerge(_("Choose two different records."))
    if kept.status == Person.Status.PENDING or (kept.has_left and duplicate.status == Person.Status.ACTIVE):
        raise CannotMerge(_("The record to keep is not active. Keep the other one, or change its status first."))
    ours, theirs = _accounts(kept), _accounts(duplicate)
    if clash := next((channel for channel in ours if theirs.get(channel, ours[channel]) != ours[channel]), None):
        message = _("They have different %(channel)s accounts. If they are one person, remove the wrong account first.")
        raise CannotMerge(message % {"channel": Channel(clash).label})
    if kept.user_id and duplicate.user_id:
        raise CannotMerge(_("Each has a console login. Take one of them off its record first."))
    if {kept, duplicate} & set(upwards(_outsider("report_to", kept, duplicate), "report_to")):
        message = _("This would make a circle: %(name)s would end up reporting to themselves.")
        raise CannotMerge(message % {"name": kept})
    locked = ManagerNotes.objects.filter(person=kept, do_not_overwrite=True).first()
    other = ManagerNotes.objects.filter(person=duplicate).first()
    if locked and other and any(getattr(other, name) not in getattr(locked, name) for name in NOTES):
        raise CannotMerge(_("Only people may edit the notes on the record to keep. Copy the other's notes in first."))


def merge_people(kept_id: str, duplicate_id: str, *, by: str) -> Person:
    """Everything that pointed at the duplicate points at the kept record, whose own values win. It cannot be undone."""
    try:
        with transaction.atomic():
            # A full lock also holds back new rows that would point at the duplicate.
            both = Person.objects.select_for_update().order_by("pk").in_bulk([kept_id, duplicate_id])
            if kept_id not in both or duplicate_id not in both:
                raise CannotMerge(_("One of the records no longer exists."))
            return _merge(both[kept_id], both[duplicate_id], by)
    except IntegrityError as error:
        raise CannotMerge(_("Their records clash, and nothing was changed: %(error)s") % {"error": error}) from error


def _merge(kept: Person, duplicate: Person, by: str) -> Person:
    check_merge(kept, duplicate)
    accounts = _accounts(duplicate)
    merged = {"person_id": duplicate.pk, "display_name": duplicate.display_name}
    if duplicate.status != Person.Status.PENDING:
        _merge_columns(kept, duplicate)
    _merge_notes(kept, duplicate, by)
    _merge_work_state(kept, duplicate)
    _merge_paths(kept, duplicate)
    kept.collaborators.add(*duplicate.collaborators.exclude(pk=kept.pk))
    _repoint(kept, duplicate)
    duplicate.delete()
    kept.save()
    for channel, channel_id in accounts.items():
        if not ChannelBinding.objects.filter(channel=channel, channel_id=channel_id).exists():
            kept.channel_bindings.create(channel=channel, channel_id=channel_id)
    add_person_event(kept.pk, "merged", source=by, content=merged)
    return kept


def _accounts(person: Person) -> dict[str, str]:
    """A stranger's record names its account without being bound to it."""
    named = person.external_ids if person.status == Person.Status.PENDING else {}
    bound = dict(person.channel_bindings.values_list("channel", "channel_id"))
    return {channel: named[channel] for channel in Channel.values if channel in named} | bound


def _outsider(link: str, *both: Person) -> Person | None:
    """The first manager, or delegate, who is neither of the two."""
    return next((other for each in both if (other := getattr(each, link)) and other not in both), None)


def _merge_columns(kept: Person, duplicate: Person) -> None:
    fill_gaps(kept, {name: getattr(duplicate, name) for name in FILLED_IF_BLANK})
    kept.report_to, kept.delegate = _outsider("report_to", kept, duplicate), _outsider("delegate", kept, duplicate)
    names = [*kept.aliases.splitlines(), duplicate.display_name, *duplicate.aliases.splitlines()]
    kept.aliases = _joined(name for name in names if name != kept.display_name)
    kept.external_ids = duplicate.external_ids | kept.external_ids


def _joined(texts: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, texts)))


def _merge_notes(kept: Person, duplicate: Person, by: str) -> None:
    ours, theirs = (ManagerNotes.objects.filter(person=each).first() for each in (kept, duplicate))
    if ours and theirs and not ours.do_not_overwrite:
        for name in NOTES:
            setattr(ours, name, _joined([getattr(ours, name), getattr(theirs, name)]))
        ours.updated_by, ours.do_not_overwrite = by, theirs.do_not_overwrite
        ours.save()


def _merge_work_state(kept: Person, duplicate: Person) -> None:
    ours, theirs = (WorkState.objects.filter(person=each).first() for each in (kept, duplicate))
    if ours and theirs:
        fill_gaps(ours, {name: getattr(theirs, name) for name in WORK_STATE_FIELDS})
        for name in ("active_items", "blockers", "recent_risk_flags"):
            setattr(ours, name, list(dict.fromkeys(getattr(ours, name) + getattr(theirs, name))))
        ours.last_progress_at = max(filter(None, [ours.last_progress_at, theirs.last_progress_at]), default=None)
        ours.save()


def _merge_paths(kept: Person, duplicate: Person) -> None:
    """Nobody may be in their own path, or twice in another's."""
    stops, both = EscalationStop.objects, [kept, duplicate]
    stops.filter(person__in=both, contact__in=both).delete()
    if kept.escalation_path.exists():
        duplicate.escalation_path.all().delete()
    stops.filter(contact=duplicate, person__in=stops.filter(contact=kept).values("person")).delete()


def _repoint(kept: Person, duplicate: Person) -> None:
    """The tables are found by their keys, as most belong to packages that this one may not import."""
    for relation in Person._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel):
            table: Any = relation.related_model
            rows, link = table._base_manager, relation.field.name
            is_taken = relation.one_to_one and rows.filter(**{link: kept}).exists()
            if not (is_taken or table._meta.auto_created):
                rows.filter(**{link: duplicate}).update(**{link: kept})
