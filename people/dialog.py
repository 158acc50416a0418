"""What people have told us of their own work. Each statement is an event, so that it can be taken back."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from people.models import PersonEvent, WorkState
from people.writing import add_person_event, lock_work_state

SIGNAL, UNBLOCKED = "dialog_signal", "unblocked"


@dataclass(frozen=True)
class Stated:
    blockers: list[str]
    progress: str


@transaction.atomic
def absorb_dialog_signal(person_id: str, *, source: str, matter: str, blocker: str = "", progress: str = "") -> None:
    """Record what a person stated about one matter, in our words. It replaces their earlier blocker on that matter.

    These two fields of the work state are all that a conversation can write.
    """
    state, before = lock_work_state(person_id), _stated(person_id)
    content = {"matter": matter, "blocker": blocker, "progress": progress}
    if progress:
        if state.recent_progress_summary != before.progress:
            content["replaced"] = state.recent_progress_summary
        state.recent_progress_summary = progress
    add_person_event(person_id, SIGNAL, source=source, content=content)
    _save(state, before, _stated(person_id))


@transaction.atomic
def lift_blocker(person_id: str, *, source: str, matter: str) -> None:
    """The matter is over, or whoever it waited for has finished."""
    state, before = lock_work_state(person_id), _stated(person_id)
    if before.blockers and _blockers(person_id).get(matter):
        add_person_event(person_id, UNBLOCKED, source=source, content={"matter": matter})
        _save(state, before, _stated(person_id))


@transaction.atomic
def withdraw_dialog_signals(person_id: str, *, source: str = "", matter: str = "") -> None:
    """Undo what came from that source, or all that was stated about that matter."""
    state, before = lock_work_state(person_id), _stated(person_id)
    events = PersonEvent.objects.filter(Q(source=source) | Q(content__matter=matter), person=person_id)
    by_hand = [
        each["replaced"] for each in events.order_by("pk").values_list("content", flat=True) if "replaced" in each
    ]
    events.delete()
    after = _stated(person_id)
    if state.recent_progress_summary == before.progress != after.progress:
        state.recent_progress_summary = by_hand[-1] if by_hand else after.progress
    _save(state, before, after)


def _blockers(person_id: str) -> dict[str, str]:
    events = PersonEvent.objects.filter(person=person_id, kind__in=(SIGNAL, UNBLOCKED)).order_by("pk")
    return {each["matter"]: each.get("blocker", "") for each in events.values_list("content", flat=True)}


def _stated(person_id: str) -> Stated:
    signals = PersonEvent.objects.filter(person=person_id, kind=SIGNAL)
    latest = signals.exclude(content__progress="").order_by("pk").last()
    return Stated(
        [line for line in _blockers(person_id).values() if line], latest.content["progress"] if latest else ""
    )


def _save(state: WorkState, before: Stated, after: Stated) -> None:
    """Only the difference is applied, so a blocker that someone added or removed by hand stays so."""
    kept = [line for line in state.blockers if line in after.blockers or line not in before.blockers]
    blockers = kept + [line for line in after.blockers if line not in before.blockers]
    # Not `save`, which would list it among the edits that people made.
    row = WorkState.objects.filter(pk=state.pk)
    row.update(blockers=blockers, recent_progress_summary=state.recent_progress_summary)
