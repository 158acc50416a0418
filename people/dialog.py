"""What people have told us of their own work. Each statement is an event, so that it can be taken back."""

from typing import Any

from django.db import transaction
from django.db.models import Q

from people.models import Person, PersonEvent, WorkState
from people.writing import add_person_event, lock_work_state

SIGNAL, UNBLOCKED = "dialog_signal", "unblocked"
# All that a conversation can write: the newest statement of these, and a line a matter of those.
LATEST = {"progress": "recent_progress_summary", "focus": "current_focus"}
BY_MATTER = {"blocker": "blockers", "risk": "recent_risk_flags"}
# Under these keys an event keeps what someone had entered by hand.
REPLACED = {"progress": "replaced", "focus": "replaced_focus"}
MOST_PREFERENCES = 10

Stated = dict[str, Any]


@transaction.atomic
def absorb_dialog_signal(
    person_id: str, *, source: str, matter: str, blocker: str = "", progress: str = "", focus: str = "", risk: str = ""
) -> None:
    """Record what a person stated about one matter, in our words. It replaces their earlier blocker and risk on it."""
    state, before = lock_work_state(person_id), _stated(person_id)
    content = {"matter": matter, "blocker": blocker, "progress": progress, "focus": focus, "risk": risk}
    for name, field in LATEST.items():
        if content[name]:
            if getattr(state, field) != before[name]:
                content[REPLACED[name]] = getattr(state, field)
            setattr(state, field, content[name])
    add_person_event(person_id, SIGNAL, source=source, content=content)
    _save(state, before, _stated(person_id))


@transaction.atomic
def lift_blocker(person_id: str, *, source: str, matter: str) -> None:
    """The matter is over, or whoever it waited for has finished."""
    state, before = lock_work_state(person_id), _stated(person_id)
    if any(before[name].get(matter) for name in BY_MATTER):
        add_person_event(person_id, UNBLOCKED, source=source, content={"matter": matter})
        _save(state, before, _stated(person_id))


@transaction.atomic
def withdraw_dialog_signals(person_id: str, *, source: str = "", matter: str | None = None) -> None:
    """Undo what came from that source, or all that was stated about that matter."""
    state, before = lock_work_state(person_id), _stated(person_id)
    events = PersonEvent.objects.filter(Q(content__matter=matter) if matter else Q(source=source), person=person_id)
    withdrawn = list(events.order_by("pk").values_list("content", flat=True))
    events.delete()
    after = _stated(person_id)
    for name, field in LATEST.items():
        if getattr(state, field) == before[name] != after[name]:
            by_hand = [each[REPLACED[name]] for each in withdrawn if REPLACED[name] in each]
            setattr(state, field, by_hand[-1] if by_hand else after[name])
    _save(state, before, after)


@transaction.atomic
def add_preference(person_id: str, wish: str) -> None:
    """A lasting wish belongs to the profile. It guides wording, and changes no limit."""
    person = Person.objects.select_for_update(no_key=True).get(pk=person_id)
    lines = person.preferences.splitlines()
    if wish not in lines and len(lines) < MOST_PREFERENCES:
        person.preferences = "\n".join([*lines, wish])
        person.save(update_fields=["preferences"])


def _stated(person_id: str) -> Stated:
    events = PersonEvent.objects.filter(person=person_id, kind__in=(SIGNAL, UNBLOCKED)).order_by("pk")
    said = list(events.values_list("content", flat=True))
    latest = {name: next((each[name] for each in reversed(said) if each.get(name)), "") for name in LATEST}
    return latest | {name: {each["matter"]: each.get(name, "") for each in said} for name in BY_MATTER}


def _save(state: WorkState, before: Stated, after: Stated) -> None:
    """Only the difference is applied, so a line that someone added or removed by hand stays so."""
    fields = {field: getattr(state, field) for field in LATEST.values()}
    for name, field in BY_MATTER.items():
        was, now = ([line for line in each[name].values() if line] for each in (before, after))
        kept = [line for line in getattr(state, field) if line in now or line not in was]
        fields[field] = kept + [line for line in now if line not in was]
    # Not `save`, which would list it among the edits that people made.
    WorkState.objects.filter(pk=state.pk).update(**fields)
