"""Keeping a person's work state in step with their answers. See concerns.work_state for what it may name."""

from django.utils import translation
from django.utils.translation import gettext as _

from concerns.detectors.overdue import due_moment
from concerns.titles import headline
from concerns.work_state import may_be_named
from facts.models import Fact
from outreach.models import Answer
from outreach.wording.answers import conclusion
from people.dialog import absorb_dialog_signal, add_preference, lift_blocker, withdraw_dialog_signals
from people.models import Policy
from people.worktime import working_time

Meaning = Answer.Meaning


def note_answer(answer: Answer) -> None:
    """Only the one whose turn it is speaks of their own work. A manager's decision says nothing of theirs."""
    turn, item, source = answer.turn, answer.concern.item, f"answer:{answer.pk}"
    if answer.person_id != turn.person_id or answer.is_delicate or not may_be_named(item, Policy.current()):
        return
    with translation.override(answer.person.language):
        title, status = headline(item.title), answer.status
        said = _("; ").join(filter(None, [conclusion(answer, answer.person), answer.words]))
        line = _("“%(title)s”: %(because)s") % {"title": title, "because": said}
    is_held_up = answer.meaning in (Meaning.BLOCKED, Meaning.WAITING) or bool(status and status.cause)
    due = due_moment(item, working_time(answer.person, Policy.current()))
    absorb_dialog_signal(
        answer.person_id,
        source=source,
        matter=item.pk,
        blocker=line if is_held_up else "",
        progress=line if answer.meaning in (Meaning.DONE, Meaning.LATER) or answer.words else "",
        focus=title if answer.meaning == Meaning.ON_IT else "",
        risk=line if due and answer.until and answer.until > due else "",
    )
    if answer.meaning == Meaning.DONE and turn.blocks_id:
        lift_blocker(turn.blocks_id, source=source, matter=item.pk)


def note_reading(fact: Fact, focus: str, preference: str) -> None:
    """What a reply said of its speaker, and not of any one matter."""
    assert fact.person_id
    if focus:
        absorb_dialog_signal(fact.person_id, source=f"fact:{fact.pk}", matter="", focus=focus)
    if preference:
        add_preference(fact.person_id, preference)


def forget_answer(answer: Answer) -> None:
    for person_id in sorted(filter(None, {answer.person_id, answer.turn.blocks_id})):
        withdraw_dialog_signals(person_id, source=f"answer:{answer.pk}")
    if answer.fact_id:
        withdraw_dialog_signals(answer.person_id, source=f"fact:{answer.fact_id}")
