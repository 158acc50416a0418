"""Keeping a person's work state in step with their answers. See concerns.work_state for what it may name."""

from django.utils import translation
from django.utils.translation import gettext as _

from concerns.titles import headline
from concerns.work_state import may_be_named
from outreach.models import Answer
from outreach.wording.statements import conclusion
from people.dialog import absorb_dialog_signal, lift_blocker, withdraw_dialog_signals
from people.models import Policy

Meaning = Answer.Meaning


def note_answer(answer: Answer) -> None:
    """Only the one whose turn it is speaks of their own work. A manager's decision says nothing of theirs."""
    turn, item, source = answer.turn, answer.concern.item, f"answer:{answer.pk}"
    if answer.person_id != turn.person_id or answer.is_delicate or not may_be_named(item, Policy.current()):
        return
    with translation.override(answer.person.language):
        line = _("“%(title)s”: %(because)s") % {
            "title": headline(item.title),
            "because": conclusion(answer, answer.person),
        }
    absorb_dialog_signal(
        answer.person_id,
        source=source,
        matter=item.pk,
        blocker=line if answer.meaning == Meaning.BLOCKED else "",
        progress=line if answer.meaning in (Meaning.DONE, Meaning.LATER) else "",
    )
    if answer.meaning == Meaning.DONE and turn.blocks_id:
        lift_blocker(turn.blocks_id, source=source, matter=item.pk)


def forget_answer(answer: Answer) -> None:
    for person_id in sorted(filter(None, {answer.person_id, answer.turn.blocks_id})):
        withdraw_dialog_signals(person_id, source=f"answer:{answer.pk}")
