from django.utils.translation import gettext as _

from people.times import when
from skills.builtin.memory.rules import to_forget, to_keep
from skills.calls.runs import locked
from skills.models import Run

__all__ = ["forget", "list_memories", "remember"]


def remember(run: Run, text: str) -> str:
    """Keep something in mind for this person."""
    with locked(run):
        if not run.person.memories.filter(text=to_keep(run)).exists():
            run.person.memories.create(text=to_keep(run), request=run.request)
    return _("I will remember: %(text)s\n/memories lists what I keep for you.") % {"text": text.strip()}


def list_memories(run: Run) -> str:
    """All that is kept in mind for this person."""
    lines = [f"{each} · {when(each.created_at, run.person)}" for each in run.person.memories.all()]
    if not lines:
        return _("You have not asked me to remember anything.")
    return "\n".join([_("You asked me to remember these. /forget with a number deletes one."), *lines])


def forget(run: Run, which: str) -> str:
    """Delete one thing that is kept in mind."""
    memory = to_forget(run)
    memory.delete()
    return _("I have forgotten: %(text)s") % {"text": memory.text}
